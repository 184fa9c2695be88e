//! A table of rules. No folder of one may lie outside the work folder.

#![no_main]

use std::path::Component;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rules = tg_fuzz::with_file("rules.toml", input, tg_vector::read_rules).unwrap_or_default();
    assert!(
        rules.iter().flat_map(|rule| rule.destination().components()).all(|part| matches!(part, Component::Normal(_)))
    );
    let _ = tg_vector::cover::ClassTable::new(&rules).map(|table| table.legends());
});
