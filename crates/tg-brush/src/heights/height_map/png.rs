//! PNG pictures.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Info, Transformations};

use super::{HeightMap, HeightMapError, brightness, check_size};

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(super) fn decode(bytes: &[u8]) -> Result<HeightMap, HeightMapError> {
    let open = |transformations| {
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(transformations);
        decoder.read_info()
    };
    let mut reader = open(Transformations::EXPAND)?;
    check_size(reader.info().width.into(), reader.info().height.into())?;
    if is_false_colour(reader.info()) {
        reader = open(Transformations::IDENTITY)?;
    }
    let mut pixels = vec![0; reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded)?];
    let frame = reader.next_frame(&mut pixels)?;

    let is_deep = frame.bit_depth == BitDepth::Sixteen;
    let level = |pixel: &[u8]| {
        let channel =
            |at: usize| if is_deep { u16::from_be_bytes([pixel[2 * at], pixel[2 * at + 1]]) } else { pixel[at].into() };
        if frame.color_type.samples() < 3 { channel(0) } else { brightness([0, 1, 2].map(channel)) }
    };
    let (width, height) = (frame.width as usize, frame.height as usize);
    let rows = pixels[..frame.buffer_size()].chunks(frame.line_size).rev();
    let levels = rows.flat_map(|row| row.chunks(frame.line_size / width).map(level)).collect();
    Ok(HeightMap { width, height, levels, white: if is_deep { u16::MAX } else { 255 } })
}

/// Such a picture is read by index, like a 256-colour BMP. A grey palette is not, since PNG optimisers shuffle it.
fn is_false_colour(info: &Info<'_>) -> bool {
    let has_colour = |palette: &[u8]| palette.chunks(3).any(|entry| entry.iter().any(|&part| part != entry[0]));
    (info.color_type, info.bit_depth) == (ColorType::Indexed, BitDepth::Eight)
        && info.palette.as_deref().is_some_and(has_colour)
}
