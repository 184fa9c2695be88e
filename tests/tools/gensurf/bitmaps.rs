//! Heights from pictures and elevation grids.

use std::io::{Cursor, Write};

use png::{BitDepth, ColorType};
use tg_core::grid::{Axis, Grid, VOID};

use super::{gensurf, map_in};
use crate::support::Scratch;

/// A picture of 2 by 2 pixels, top row first.
pub(super) fn png(colour: ColorType, depth: BitDepth, palette: &[u8], pixels: &[u8]) -> Vec<u8> {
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
    scratch.write("notes.txt", "hills");
    scratch.write("cut.r16", [0; 12]);
    for (name, cause) in [
        ("cut.png", "cut short"),
        ("photo.jpg", "cut short"),
        ("notes.txt", "not a BMP"),
        ("cut.r16", "--raw-size"),
        ("none.bmp", "cannot read"),
    ] {
        gensurf(&scratch, &format!("--bitmap {name}")).fails(1, &[name, cause]);
    }
}

fn heights_of(name: &str, content: &[u8], flags: &str) -> Vec<i64> {
    let scratch = Scratch::new();
    scratch.write(name, content);
    map_in(&scratch, &format!("--bitmap {name} --roughness 0 --divisions 1x1 --white 300 {flags}")).heights()
}

/// An uncompressed grey TIFF of 2 by 2 pixels. `format` is 1 for unsigned, 2 for signed and 3 for floats.
fn tiff(format: u32, pixels: &[u8]) -> Vec<u8> {
    let length = pixels.len() as u32;
    let tags =
        [(256, 2), (257, 2), (258, 2 * length), (259, 1), (262, 1), (273, 8), (278, 2), (279, length), (339, format)];
    let entries = tags.map(|(tag, value): (u32, u32)| [3 << 16 | tag, 1, value].map(u32::to_le_bytes).concat());
    [b"II*\0", &(8 + length).to_le_bytes()[..], pixels, &[9, 0], &entries.concat(), &[0; 4]].concat()
}

#[test]
fn every_format_gives_the_same_ground() {
    // A third, the top, the bottom and two thirds, from the top left.
    let (greys, wide, metres) = ([85, 255, 0, 170], [21845_u16, 65535, 0, 43690], [100_i16, 700, -200, 400]);
    let (little, big) = (wide.map(u16::to_le_bytes).concat(), wide.map(u16::to_be_bytes).concat());
    let floats =
        |scale: f32, shift: f32| [1.0, 3.0, 0.0, 2.0].map(|third: f32| (third * scale + shift).to_le_bytes()).concat();
    let tga = |origin: u8, pixels: [u8; 4]| {
        [&[0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 8, origin][..], &pixels].concat()
    };
    let colours = |code: fn(i32) -> i32| {
        png(
            ColorType::Rgb,
            BitDepth::Eight,
            &[],
            &metres.map(|at| code(at.into()).to_be_bytes()[1..].to_vec()).concat(),
        )
    };
    let hgt = metres.map(i16::to_be_bytes).concat();
    let mut zipped = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zipped.start_file("N42E010.hgt", zip::write::SimpleFileOptions::default()).unwrap();
    zipped.write_all(&hgt).unwrap();
    for (name, content, flags) in [
        ("top.TGA", tga(0x20, greys), ""),
        ("bottom.tga", tga(0, [0, 170, 85, 255]), ""),
        ("a.pgm", [&b"P5 2 2 255\n"[..], &greys].concat(), ""),
        ("wide.pgm", [&b"P5\n# note\n2 2\n65535\n"[..], &big].concat(), ""),
        ("text.pgm", b"P2 2 2 900 300 900 0 600\n".to_vec(), ""),
        ("a.raw", greys.to_vec(), ""),
        ("wide.raw", little.clone(), ""),
        ("mac.raw", [0x5500_u16, 0xFF00, 0, 0xAA00].map(u16::to_be_bytes).concat(), "--encoding big-endian"),
        ("a.r16", little.clone(), ""),
        ("oblong.r16", [21845, 9, 65535, 0, 9, 43690].map(u16::to_le_bytes).concat(), "--raw-size 3x2"),
        ("a.r32", floats(1.0 / 3.0, 0.0), ""),
        ("a.tif", tiff(1, &greys), ""),
        ("wide.tif", tiff(1, &little), ""),
        ("signed.tif", tiff(2, &metres.map(i16::to_le_bytes).concat()), ""),
        ("float.tif", tiff(3, &floats(0.25, 1200.5)), ""),
        ("N42E010.hgt", hgt.clone(), ""),
        ("N42E010.hgt.zip", zipped.finish().unwrap().into_inner(), ""),
        ("mapbox.png", colours(|metres| (metres + 10000) * 10), "--encoding terrain-rgb"),
        ("mapzen.png", colours(|metres| (metres + 32768) * 256), "--encoding terrarium"),
        ("dim.raw", vec![20, 40, 10, 30], "--stretch"),
        ("clamped.raw", vec![20, 99, 3, 30], "--levels 10,40"),
    ] {
        let found = heights_of(name, &content, flags);
        // Only the Mac's samples do not reach white.
        let right = if name == "mac.raw" { [0, 100, 200, 298] } else { [0, 100, 200, 300] };
        assert_eq!(found, right, "{name}");
    }
}

#[test]
fn floats_in_a_raw_file_are_told_from_bytes() {
    let slope = Vec::from_iter((0..16 * 16).flat_map(|at| (1000.1 + (at % 16) as f32 * 7.3).to_le_bytes()));
    assert_eq!(heights_of("floats.raw", &slope, ""), [0, 0, 300, 300]);
    // Four of these bytes make a float near 3.
    assert_eq!(heights_of("bytes.raw", &[64; 32 * 32], "--black 45"), [110; 4]);
}

#[test]
fn a_tiff_of_several_bands_gives_its_first() {
    let scratch = Scratch::new();
    scratch.write("a.pgm", b"P5 2 2 255\n\x55\xFF\0\xAA");
    for order in ["PIXEL", "BAND"] {
        let bands = "-ot Int16 -b 1 -b mask -b mask -colorinterp gray,undefined,undefined";
        scratch.line(&format!("gdal_translate {bands} -co INTERLEAVE={order} a.pgm a.tif")).succeeds();
        assert_eq!(heights_of("a.tif", &scratch.read("a.tif"), ""), [0, 100, 200, 300]);
    }
}

#[test]
fn a_jpeg_is_read_to_within_its_losses() {
    let pixels: Vec<u8> = (0..16 * 16).map(|at| [85, 255, 0, 170][at / 128 * 2 + at % 16 / 8]).collect();
    let mut jpeg = Vec::new();
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg).encode(&pixels, 16, 16, image::ExtendedColorType::L8).unwrap();
    let found = heights_of("a.jpeg", &jpeg, "");
    assert!(found.iter().zip([0, 100, 200, 300]).all(|(found, right)| (found - right).abs() <= 2), "{found:?}");
}

#[test]
fn a_picture_that_is_likely_misread_earns_a_warning() {
    let scratch = Scratch::new();
    scratch.write("rgb.png", png(ColorType::Rgb, BitDepth::Eight, &[], &[1, 140, 0, 1, 150, 9, 1, 160, 99, 1, 170, 7]));
    scratch.write("metres.r16", [100, 200, 300, 900].map(u16::to_le_bytes).concat());
    scratch.write("void.hgt", [5, i16::MIN, 7, 9].map(i16::to_be_bytes).concat());
    // 32 by 16 samples of 16 bits have the length of 32 by 32 of 8.
    scratch.write("oblong.raw", Vec::from_iter((0..512_u16).flat_map(|at| (at * 37).to_le_bytes())));
    for (name, advice) in [
        ("rgb.png", "terrain-rgb"),
        ("metres.r16", "--stretch"),
        ("void.hgt", "have no height"),
        ("oblong.raw", "--raw-size"),
    ] {
        gensurf(&scratch, &format!("--bitmap {name}")).fails(0, &[advice]);
    }
}

#[test]
fn a_saved_height_map_makes_the_same_surface_again() {
    let scratch = Scratch::new();
    for (name, plane) in [("a.png", 0), ("a.tif", 1), ("a.pgm", 2), ("a.r16", 4), ("a.tga", 0)] {
        let grid = format!("--divisions 5x5 --plane {plane}");
        let stderr = gensurf(&scratch, &format!("{grid} --corners 0,30,-20,9 --amplitude 60 --save-heightmap {name}"))
            .succeeds()
            .stderr;
        let (first, levels) =
            (scratch.read("out.map"), stderr.split_once("with ").unwrap().1.split_once(" to ").unwrap().0);
        gensurf(&scratch, &format!("{grid} --bitmap {name} --roughness 0 {levels}")).succeeds();
        assert!(scratch.read("out.map") == first, "{name}");
    }
}
