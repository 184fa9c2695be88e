//! The lists and replies of the download services. Nothing is downloaded.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tg_fetch::fuzzing::read_as_every_list(input));
