//! A file of priorities.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tg_fuzz::with_file("priorities.txt", input, |path| drop(tg_construct::Priorities::read(path, &tg_fuzz::Silence)));
});
