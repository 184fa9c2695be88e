//! Heights from pictures and elevation grids.

use png::{BitDepth, ColorType};
use tg_core::grid::{Axis, Grid, VOID};

use super::{gensurf, map_in};
use crate::support::Scratch;

/// A picture of 2 by 2 pixels, top row first.
fn png(colour: ColorType, depth: BitDepth, palette: &[u8], pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn heights(picture: &[u8], flags: &str) -> Vec<i64> {
    let scratch = Scratch::new();
    scratch.write("höhe.IMG", picture);
    map_in(&scratch, &format!("--bitmap höhe.IMG --roughness 0 {flags}")).heights()
}

#[test]
fn a_bmp_gives_its_indices_blended_and_truncated_from_the_bottom_row() {
    let header: [u32; 13] = [0, 0, 54 + 1024, 40, 2, 2, 8 << 16 | 1, 0, 0, 0, 0, 0, 0];
    let bmp = [b"BM", header.map(u32::to_le_bytes).as_flattened(), &[77; 1024], &[0, 255, 0, 0, 10, 21, 0, 0]].concat();
    let levels = [0, 5, 10, 127, 71, 15, 255, 138, 21];
    assert_eq!(heights(&bmp, "--divisions 2x2 --black -64 --white 446"), levels.map(|level| 2 * level - 64));
}

#[test]
fn every_kind_of_png_gives_the_same_ground() {
    let greys = [85, 255, 0, 170];
    let false_colours: Vec<u8> = (0..=255).flat_map(|index| [255 - index, 0, 9]).collect();
    for picture in [
        png(ColorType::Grayscale, BitDepth::Eight, &[], &greys),
        png(ColorType::Grayscale, BitDepth::Two, &[], &[0b0111_0000, 0b0010_0000]),
        png(ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[], greys.map(|grey| [grey, grey, 1, 2]).as_flattened()),
        png(ColorType::Rgba, BitDepth::Eight, &[], greys.map(|grey| [grey, grey, grey, 9]).as_flattened()),
        png(ColorType::Indexed, BitDepth::Eight, greys.map(|grey| [grey; 3]).as_flattened(), &[0, 1, 2, 3]),
        png(ColorType::Indexed, BitDepth::Eight, &false_colours, &greys),
    ] {
        assert_eq!(heights(&picture, "--divisions 1x1 --white 300"), [0, 100, 200, 300]);
    }
}

#[test]
fn sixteen_bits_are_all_used() {
    let picture = png(ColorType::Grayscale, BitDepth::Sixteen, &[], &[0, 2, 1, 4, 0, 0, 0, 6]);
    assert_eq!(heights(&picture, "--divisions 1x1 --white 65535"), [0, 2, 6, 260]);
}

#[test]
fn a_grid_is_stretched_from_its_lowest_ground_to_its_highest() {
    let scratch = Scratch::new();
    let axis = |count| Axis { origin: 0, step: 3, count };
    Grid::new(axis(3), axis(2), vec![-20, -19, -18, VOID, -16, -17]).unwrap().write(&scratch.path("1.arr.gz")).unwrap();
    let map = map_in(&scratch, "--bitmap 1.arr.gz --divisions 2x2 --roughness 0 --white 400");
    assert_eq!(map.heights(), [0, 50, 100, 200, 200, 200, 400, 350, 300]);
}

#[test]
fn a_picture_that_cannot_be_used_is_named_with_the_cause() {
    let scratch = Scratch::new();
    scratch.write("cut.png", &png(ColorType::Grayscale, BitDepth::Eight, &[], &[0; 4])[..45]);
    scratch.write("photo.jpg", b"\xFF\xD8\xFF");
    for (name, cause) in [("cut.png", "cut short"), ("photo.jpg", "not a BMP"), ("none.bmp", "cannot read")] {
        gensurf(&scratch, &format!("--bitmap {name}")).fails(1, &[name, cause]);
    }
}
