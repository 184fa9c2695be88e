//! Why a raster cannot be used.

use std::path::PathBuf;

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
    #[error("has no position; give it one with gdal_translate -a_ullr, or from control points with gdalwarp -novshift")]
    NoPosition,
    #[error("has no coordinate system; give it one with gdal_translate -a_srs")]
    NoCoordinateSystem,
    #[error("its pixels have no size")]
    NoPixelSize,
    #[error("cannot be located: {0}")]
    CannotLocate(String),
    #[error("is not on the earth: longitude {} to {}, latitude {} to {}", .0.west, .0.east, .0.south, .0.north)]
    NotOnEarth(Bounds),
    #[error("its heights are in {0:?}, which is no known unit of length; name theirs, as with gdal_edit.py -units m")]
    UnknownUnit(String),
    #[error("joins rasters whose heights differ in unit, {} and {}; name them one by one instead", .0[0], .0[1])]
    MixedUnits([String; 2]),
    #[error("is a picture, whose colours are no heights in the Terrarium or Terrain-RGB code")]
    Picture,
    #[error("does not lie where its name says: longitude {} to {}, latitude {} to {}", .0.west, .0.east, .0.south, .0.north)]
    NotAsNamed(Bounds),
    #[error("{}: {fault}", name.display())]
    InMember { name: PathBuf, fault: Box<Self> },
    #[error("is cut short or damaged: {0}")]
    Damaged(String),
}
