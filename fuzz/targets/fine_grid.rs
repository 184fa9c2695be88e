//! A grid and the fine grid beside it, and their fit.

#![no_main]

use tg_core::fit::{self, Goal};
use tg_fuzz::FuzzFolder;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ([grid, fine], folder) = (tg_fuzz::files(input), FuzzFolder::default());
    folder.write("1-fine.gz", fine);
    let _ = fit::fit_file(&folder.write("1.arr.gz", grid), Goal::default());
});
