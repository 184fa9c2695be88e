//! Why a raster cannot be used.

use tg_core::bucket::Bounds;

use crate::messages::Failure;

/// It prints as the rest of a sentence that starts with the raster's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RasterError {
    #[error(transparent)]
    Gdal(#[from] Failure),
    #[error("cannot open: {0}")]
    CannotOpen(String),
    #[error("holds no raster")]
    NoRaster,
    #[error("holds several rasters; name one of them, such as {first}")]
    SeveralRasters { first: String },
    #[error("the zip archive is empty, cut short or damaged")]
    DamagedArchive,
    #[error("the archive holds no raster that GDAL opens")]
    NoRasterInArchive,
    #[error("has no position; give it one with gdal_translate or gdalwarp")]
    NoPosition,
    #[error("has no coordinate system; give it one with gdal_translate or gdalwarp")]
    NoCoordinateSystem,
    #[error("its pixels have no size")]
    NoPixelSize,
    #[error("cannot be located: {0}")]
    CannotLocate(String),
    #[error("is not on the earth: longitude {} to {}, latitude {} to {}", .0.west, .0.east, .0.south, .0.north)]
    NotOnEarth(Bounds),
    #[error("is cut short or damaged: {0}")]
    Damaged(String),
}
