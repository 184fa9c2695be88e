//! Saves a height field as a height map.

use std::io::Cursor;
use std::path::Path;

use image::codecs::tga::TgaEncoder;
use tg_core::{FileError, files};
use tiff::encoder::{TiffEncoder, colortype};

use super::{HeightField, vertex};
use crate::Error;
use crate::settings::{Plane, SettingError};

/// Writes one pixel for each vertex, and returns the heights of black and white.
pub(crate) fn write(field: &HeightField, plane: Plane, path: &Path) -> Result<[i32; 2], Error> {
    let [width, height] = field.cells().map(|cells| cells + 1);
    let world = |(i, j)| plane.sign() * field.point(vertex(i, j))[2];
    let heights: Vec<i32> = (0..height).rev().flat_map(|j| (0..width).map(move |i| (i, j))).map(world).collect();
    let mut limits = field.range().map(|limit| plane.sign() * limit);
    limits.sort_unstable();
    let [black, white] = limits;
    let level = |height: i32, top: f64| (f64::from(height - black) * top / f64::from((white - black).max(1))).round();
    let levels = || heights.iter().map(|&height| level(height, u16::MAX.into()) as u16);
    let big_endian = || levels().flat_map(u16::to_be_bytes).collect::<Vec<_>>();

    let (width, height, mut bytes) = (width as u32, height as u32, Vec::new());
    let failed = |error: &dyn std::error::Error| FileError::invalid(path, error);
    match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
        "r16" | "raw" => bytes.extend(levels().flat_map(u16::to_le_bytes)),
        "pgm" => bytes = [format!("P5\n{width} {height}\n{}\n", u16::MAX).into_bytes(), big_endian()].concat(),
        "png" => {
            let mut encoder = png::Encoder::new(&mut bytes, width, height);
            encoder.set_depth(png::BitDepth::Sixteen);
            let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&big_endian()));
            written.map_err(|error| failed(&error))?;
        }
        "tif" | "tiff" => TiffEncoder::new(Cursor::new(&mut bytes))
            .and_then(|mut tiff| tiff.write_image::<colortype::Gray16>(width, height, &levels().collect::<Vec<_>>()))
            .map_err(|error| failed(&error))?,
        "tga" => {
            let greys: Vec<u8> = heights.iter().map(|&height| level(height, u8::MAX.into()) as u8).collect();
            let encoded = TgaEncoder::new(&mut bytes).encode(&greys, width, height, image::ExtendedColorType::L8);
            encoded.map_err(|error| failed(&error))?;
        }
        _ => return Err(SettingError::HeightMapName(path.to_owned()).into()),
    }
    files::write(path, &bytes)?;
    Ok(limits)
}
