//! TIFF pictures and GeoTIFF elevations. The `image` crate reads neither signed nor floating-point grey.

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::error::{HeightMapError, MAX_PIXELS, check_size};
use super::pixels::{Pixels, Unit, elevation};

pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

pub(super) fn decode(bytes: &[u8]) -> Result<Pixels, HeightMapError> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 8 * MAX_PIXELS as usize;
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = Decoder::new(Cursor::new(bytes))?.with_limits(limits);
    let (width, height) = decoder.dimensions()?;
    check_size(width.into(), height.into())?;
    if let Some(orientation @ 2..) = decoder.find_tag_unsigned(Tag::Orientation)? {
        return Err(HeightMapError::TiffOrientation(orientation));
    }
    let colours = decoder.colortype()?;
    let mut channels = match colours {
        ColorType::Gray(8 | 16 | 32 | 64) => 1,
        ColorType::GrayA(8 | 16 | 32) => 2,
        ColorType::Multiband { bit_depth: 8 | 16 | 32 | 64, num_samples } => usize::from(num_samples).max(1),
        ColorType::RGB(8 | 16 | 32) => 3,
        ColorType::RGBA(8 | 16 | 32) => 4,
        _ => return Err(HeightMapError::TiffColours(colours)),
    };
    let void = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f32>().ok());

    let mut decoded = DecodingResult::U8(Vec::new());
    let planes = decoder.read_image_to_buffer(&mut decoded)?.planes;
    macro_rules! floats {
        ($samples:ident) => {
            $samples.into_iter().map(|sample| elevation(sample as f32)).collect()
        };
    }
    let (mut samples, scale): (Vec<f32>, _) = match decoded {
        DecodingResult::U8(samples) => (floats!(samples), Unit::Levels { white: 255 }),
        DecodingResult::U16(samples) => (floats!(samples), Unit::Levels { white: u16::MAX }),
        DecodingResult::U32(samples) => (floats!(samples), Unit::Real),
        DecodingResult::U64(samples) => (floats!(samples), Unit::Real),
        DecodingResult::I8(samples) => (floats!(samples), Unit::Metres),
        DecodingResult::I16(samples) => (floats!(samples), Unit::Metres),
        DecodingResult::I32(samples) => (floats!(samples), Unit::Real),
        DecodingResult::I64(samples) => (floats!(samples), Unit::Real),
        DecodingResult::F16(samples) => {
            (samples.into_iter().map(|half| elevation(half.to_f32())).collect(), Unit::Real)
        }
        DecodingResult::F32(samples) => (samples.into_iter().map(elevation).collect(), Unit::Real),
        DecodingResult::F64(samples) => (floats!(samples), Unit::Real),
    };
    let pixels = width as usize * height as usize;
    if samples.len() != pixels * channels {
        return Err(HeightMapError::TiffColours(colours));
    }
    if planes > 1 {
        samples = (0..samples.len()).map(|index| samples[index % channels * pixels + index / channels]).collect();
    }
    if matches!(colours, ColorType::Multiband { .. }) {
        // The first band is the grey, and the others are extra.
        (samples, channels) = (samples.into_iter().step_by(channels).collect(), 1);
    }
    // In a colour picture one channel may have the void's value by chance.
    let value = |sample: f32| if channels < 3 && Some(sample) == void { f32::NAN } else { sample };
    Ok(Pixels::from_top([width as usize, height as usize], channels, &samples, scale, value))
}
