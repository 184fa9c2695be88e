//! An object list.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for entry in tg_fuzz::with_file("1.stg", input, tg_mesh::stg::read).unwrap_or_default() {
        assert!(entry.model().is_none_or(|model| entry.text.ends_with(model)));
    }
});
