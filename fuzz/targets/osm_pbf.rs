//! OpenStreetMap's PBF.

#![no_main]

use std::panic;

/// The reader turns the panics of the osmpbf crate into errors, so those are no finds.
fn pass_over_osmpbf() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let is_theirs = |place: &panic::Location| ["osmpbf", "protobuf"].iter().any(|name| place.file().contains(name));
        if !panic.location().is_some_and(is_theirs) {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: pass_over_osmpbf(), |input: &[u8]| tg_fuzz::decode_osm(input));
