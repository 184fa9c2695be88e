//! A polygon file. What was read must be written and read again alike.

#![no_main]

use tg_core::polygon;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tg_fuzz::with_file("1.1", input, |path| {
        let Ok(polygons) = polygon::read(path) else { return };
        if polygon::write(path, &polygons).is_ok() {
            let again = polygon::read(path).expect("what we write, we read");
            assert!(again.iter().map(|polygon| &polygon.rings).eq(polygons.iter().map(|polygon| &polygon.rings)));
        }
    });
});
