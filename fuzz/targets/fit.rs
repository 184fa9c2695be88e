//! A `.fit` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(tg_fuzz::with_file("1.fit", input, tg_core::fit::read)));
