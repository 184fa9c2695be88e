//! Why a height map cannot be read.

/// The most pixels in a picture: 8192 by 8192, and Unity's extra row and column.
pub(super) const MAX_PIXELS: u64 = 8193 * 8193;

#[derive(Debug, thiserror::Error)]
pub(super) enum HeightMapError {
    #[error("not a BMP, PNG, TIFF, JPEG or PGM picture, and not named .tga, .raw, .r16, .r32, .hgt or .arr.gz")]
    UnknownFormat,
    #[error("the picture is {width} by {height}; the limits are 1 to {MAX_PIXELS} pixels")]
    Size { width: u64, height: u64 },
    #[error("every sample is void")]
    AllVoid,
    #[error("{0} bytes make no square of samples: the file is cut short, or needs --raw-size")]
    NotSquare(usize),
    #[error("{bytes} bytes do not make {width} by {height} samples")]
    RawSize { bytes: usize, width: usize, height: usize },
    #[error("this --encoding needs a picture with 8 bits each of red, green and blue")]
    NotRgb,
    #[error("the archive holds {0} files, not one")]
    Archive(usize),
    #[error("the zip archive is cut short or damaged ({0})")]
    Zip(#[from] zip::result::ZipError),
    #[error("{0}")]
    Bmp(tg_core::bytes::Malformed),
    #[error("the PNG data is cut short or damaged ({0})")]
    Png(#[from] png::DecodingError),
    #[error("the TIFF data is cut short, damaged or of a kind that cannot be read ({0})")]
    Tiff(#[from] tiff::TiffError),
    #[error("cannot read a TIFF picture of the kind {0:?}: save it as grey or RGB, with 8 bits or more")]
    TiffColours(tiff::ColorType),
    #[error("the TIFF picture is to be shown turned or mirrored (orientation {0}); save it upright")]
    TiffOrientation(u16),
    #[error("the picture is cut short or damaged ({0})")]
    Picture(#[from] image::ImageError),
}

pub(super) fn check_size(width: u64, height: u64) -> Result<(), HeightMapError> {
    let is_within = (1..=MAX_PIXELS).contains(&width.saturating_mul(height));
    if is_within { Ok(()) } else { Err(HeightMapError::Size { width, height }) }
}
