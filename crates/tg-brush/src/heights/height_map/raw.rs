//! Files of bare samples from the top row down: RAW, R16, R32 and SRTM's `.hgt`.

use super::error::{HeightMapError, check_size};
use super::pixels::{Pixels, Unit, elevation};
use crate::settings::Encoding;

pub(super) const EXTENSIONS: [&str; 6] = ["raw", "r8", "r16", "r32", "f32", "hgt"];

pub(super) fn decode(
    bytes: &[u8],
    extension: &str,
    size: Option<[usize; 2]>,
    encoding: Option<Encoding>,
    warn: &dyn Fn(&str),
) -> Result<Pixels, HeightMapError> {
    // Twice a square is never a square, so the length tells 8 bits from 16.
    let depths: &[usize] = match extension {
        "r8" => &[1],
        "r16" | "hgt" => &[2],
        "r32" | "f32" => &[4],
        _ if size.is_none() && holds_floats(bytes) => {
            warn("read as 32-bit floats: name the file .r32 to confirm that, or .r8 for bytes");
            &[4]
        }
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
        1 => {
            if is_noise_as_bytes(bytes) {
                warn("as 8 bits each, the samples look like noise: give --raw-size, or name the file .r16 or .r32");
            }
            Pixels::from_top(size, 1, bytes, Unit::Levels { white: 255 }, f32::from)
        }
        2 if extension == "hgt" => {
            Pixels::from_top(size, 1, bytes.as_chunks().0, Unit::Metres, |at| elevation(i16::from_be_bytes(at).into()))
        }
        2 => {
            let (pairs, orders) = (bytes.as_chunks().0, [u16::from_le_bytes, u16::from_be_bytes]);
            let (read, swapped) = (orders[usize::from(is_big_endian)], orders[usize::from(!is_big_endian)]);
            let samples = |order| pairs.iter().copied().map(order);
            if is_noise(samples(read)) && !is_noise(samples(swapped)) {
                warn("the samples look like noise in this byte order: see --encoding big-endian");
            }
            Pixels::from_top(size, 1, pairs, Unit::Levels { white: u16::MAX }, |pair| read(pair).into())
        }
        _ => {
            let read = if is_big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
            Pixels::from_top(size, 1, bytes.as_chunks().0, Unit::Real, |sample| elevation(read(sample)))
        }
    })
}

/// A square of floats has the length of a square of bytes, so only the values can tell.
fn holds_floats(bytes: &[u8]) -> bool {
    let is_height = |&sample: &[u8; 4]| {
        let size = elevation(f32::from_le_bytes(sample)).abs();
        size == 0.0 || size.is_nan() || (1e-12..1e6).contains(&size)
    };
    let (floats, rest) = bytes.as_chunks();
    let is_square = rest.is_empty() && floats.len().isqrt().pow(2) == floats.len();
    is_square && floats.iter().all(is_height) && is_noise_as_bytes(bytes)
}

fn is_noise_as_bytes(bytes: &[u8]) -> bool {
    is_noise(bytes.iter().map(|&byte| u16::from(byte) << 8))
}

/// Random neighbours differ by a third of the range on average, and terrain by far less.
fn is_noise(samples: impl ExactSizeIterator<Item = u16> + Clone) -> bool {
    const FEWEST_TO_TELL: usize = 256;
    let (count, neighbours) = (samples.len(), samples.clone().zip(samples.skip(1)));
    let steps: u64 = neighbours.map(|(left, right)| u64::from(left.abs_diff(right))).sum();
    count >= FEWEST_TO_TELL && steps / count as u64 > u64::from(u16::MAX / 8)
}
