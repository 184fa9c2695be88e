//! Files of bare samples from the top row down: RAW, R16, R32 and SRTM's `.hgt`.

use super::error::{HeightMapError, check_size};
use super::raster::{Raster, Scale, elevation};
use crate::settings::Encoding;

pub(super) const EXTENSIONS: [&str; 6] = ["raw", "r8", "r16", "r32", "f32", "hgt"];

pub(super) fn decode(
    bytes: &[u8],
    extension: &str,
    size: Option<[usize; 2]>,
    encoding: Option<Encoding>,
    warn: &dyn Fn(&str),
) -> Result<Raster, HeightMapError> {
    // Twice a square is never a square, so the length tells 8 bits from 16.
    let depths: &[usize] = match extension {
        "r8" => &[1],
        "r16" | "hgt" => &[2],
        "r32" | "f32" => &[4],
        _ => &[1, 2, 4],
    };
    let fitting = |&depth: &usize| {
        let [width, height] = size.unwrap_or([(bytes.len() / depth).isqrt(); 2]);
        (width.checked_mul(height)?.checked_mul(depth)? == bytes.len()).then_some((depth, [width, height]))
    };
    let (depth, size) = depths.iter().find_map(fitting).ok_or(match size {
        Some([width, height]) => HeightMapError::RawSize { bytes: bytes.len(), width, height },
        None => HeightMapError::NotSquare(bytes.len()),
    })?;
    check_size(size[0] as u64, size[1] as u64)?;

    let is_big_endian = encoding == Some(Encoding::BigEndian);
    if is_big_endian && (depth == 1 || extension == "hgt") {
        warn("ignoring --encoding: this file has no choice of byte order");
    }
    Ok(match depth {
        1 => Raster::from_top(size, 1, bytes, Scale::Levels { white: 255 }, f32::from),
        2 if extension == "hgt" => {
            Raster::from_top(size, 1, bytes.as_chunks().0, Scale::Metres, |at| elevation(i16::from_be_bytes(at).into()))
        }
        2 => {
            let (pairs, orders) = (bytes.as_chunks().0, [u16::from_le_bytes, u16::from_be_bytes]);
            let (read, swapped) = (orders[usize::from(is_big_endian)], orders[usize::from(!is_big_endian)]);
            if is_noise(pairs, read) && !is_noise(pairs, swapped) {
                warn("the samples look like noise in this byte order: see --encoding big-endian");
            }
            Raster::from_top(size, 1, pairs, Scale::Levels { white: u16::MAX }, |pair| read(pair).into())
        }
        _ => {
            let read = if is_big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
            Raster::from_top(size, 1, bytes.as_chunks().0, Scale::Real, |sample| elevation(read(sample)))
        }
    })
}

/// Random neighbours differ by a third of the range on average, and terrain by far less.
fn is_noise(samples: &[[u8; 2]], read: fn([u8; 2]) -> u16) -> bool {
    const FEWEST_TO_TELL: usize = 256;
    let steps: u64 = samples.windows(2).map(|pair| u64::from(read(pair[0]).abs_diff(read(pair[1])))).sum();
    samples.len() >= FEWEST_TO_TELL && steps / samples.len() as u64 > u64::from(u16::MAX / 8)
}
