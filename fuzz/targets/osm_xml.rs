//! OpenStreetMap's XML.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tg_fuzz::decode_osm(input));
