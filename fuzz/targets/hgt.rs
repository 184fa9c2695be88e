//! An `.hgt` tile, gzipped or in a zip archive, and the heights at its corner.

#![no_main]

use tg_core::grid::{Axis, Grid, HgtTile, Source};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tg_fuzz::with_file("N00E000.hgt.zip", input, |path| {
        for tile in HgtTile::open(path).unwrap_or_default() {
            let bounds = tile.bounds();
            let axis = |degrees: f64| Axis { origin: (degrees * 3600.0) as i32, step: 3, count: 4 };
            let mut grid = Grid::new(axis(bounds.west), axis(bounds.south), vec![i16::MIN; 16]).expect("4 by 4 is 16");
            let _ = tile.reader().fill_voids(&mut grid);
        }
    });
});
