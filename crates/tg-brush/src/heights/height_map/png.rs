//! PNG pictures. The `png` crate is called directly, since `image` hides the palette index.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Info, Transformations};

use super::error::{HeightMapError, check_size};
use super::pixels::{Pixels, Purpose, Unit, index_at};
use crate::settings::Encoding;

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(super) fn decode(bytes: &[u8], reading: Purpose) -> Result<Pixels, HeightMapError> {
    let open = |transformations| {
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(transformations);
        decoder.read_info()
    };
    let mut reader = open(Transformations::EXPAND)?;
    check_size(reader.info().width.into(), reader.info().height.into())?;
    let is_indexed = has_colour_palette(reader.info())
        && match reading {
            Purpose::Heights(Some(Encoding::TerrainRgb | Encoding::Terrarium)) => false,
            Purpose::Heights(_) => reader.info().bit_depth == BitDepth::Eight,
            Purpose::Layers => true,
        };
    if is_indexed {
        reader = open(Transformations::IDENTITY)?;
    }
    let mut pixels = vec![0; reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded)?];
    let frame = reader.next_frame(&mut pixels)?;

    let (size, channels) = ([frame.width as usize, frame.height as usize], frame.color_type.samples());
    let pixels = &pixels[..frame.buffer_size()];
    Ok(if frame.bit_depth == BitDepth::Sixteen {
        let scale = Unit::Levels { white: u16::MAX };
        Pixels::from_top(size, channels, pixels.as_chunks().0, scale, |pair| u16::from_be_bytes(pair).into())
    } else if is_indexed {
        let indices = |row| (0..size[0]).map(move |column| index_at(row, column, frame.bit_depth as usize));
        let indices: Vec<u16> = pixels.chunks(frame.line_size).flat_map(indices).collect();
        Pixels::from_top(size, 1, &indices, Unit::Indices, f32::from)
    } else {
        Pixels::from_top(size, channels, pixels, Unit::Levels { white: 255 }, f32::from)
    })
}

/// Such a picture may be read by index, like a 256-colour BMP. A grey palette is not, since PNG optimisers shuffle it.
fn has_colour_palette(info: &Info<'_>) -> bool {
    let has_colour = |palette: &[u8]| palette.chunks(3).any(|entry| entry.iter().any(|&part| part != entry[0]));
    info.color_type == ColorType::Indexed && info.palette.as_deref().is_some_and(has_colour)
}
