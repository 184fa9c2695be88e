//! A file of banks.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(tg_fuzz::with_file("banks", input, tg_mesh::bank::file::read)));
