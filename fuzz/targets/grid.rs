//! An `.arr` grid, with its voids filled, and its fit.

#![no_main]

use tg_core::fit::{self, Goal};
use tg_core::grid::Ground;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tg_fuzz::with_file("1.arr.gz", input, |path| drop((Ground::read(path), fit::fit_file(path, Goal::default()))));
});
