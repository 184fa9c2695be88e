//! An apt.dat, to the rows of each airport.

#![no_main]

use tg_airport::{AptDat, Selection};
use tg_fuzz::{Silence, with_file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(file) = with_file("apt.dat", input, AptDat::read) else { return };
    let mut selection = Selection::default();
    selection.within = tg_core::bucket::Bounds::new(-180.0, -90.0, 180.0, 90.0).ok();
    for entry in file.select(&selection, &Silence) {
        drop((entry.warnings(), entry.nav_data("")));
    }
});
