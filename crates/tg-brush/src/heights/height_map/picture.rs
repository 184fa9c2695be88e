//! JPEG, PGM and TGA pictures, through the `image` crate.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::error::{HeightMapError, check_size};
use super::pixels::{Pixels, Unit};

pub(super) fn decode(bytes: &[u8], extension: &str) -> Result<Pixels, HeightMapError> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Jpeg | ImageFormat::Pnm)) => format,
        _ if extension == "tga" => ImageFormat::Tga,
        _ => return Err(HeightMapError::UnknownFormat),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    // The JPEG decoder fills what is missing with grey.
    if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
        return Err(image::ImageError::IoError(std::io::ErrorKind::UnexpectedEof.into()).into());
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);

    let (size, colour) = ([picture.width() as usize, picture.height() as usize], picture.color());
    let (channels, pixels) = (colour.channel_count().into(), picture.as_bytes());
    Ok(if colour.bytes_per_pixel() == colour.channel_count() {
        Pixels::from_top(size, channels, pixels, Unit::Levels { white: 255 }, f32::from)
    } else {
        let scale = Unit::Levels { white: u16::MAX };
        Pixels::from_top(size, channels, pixels.as_chunks().0, scale, |pair| u16::from_ne_bytes(pair).into())
    })
}

/// Whether the end-of-image marker follows the last start-of-scan marker.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xFF, marker]);
    last(0xD9) > last(0xDA)
}
