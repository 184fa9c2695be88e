//! Elevation rasters of any format and projection, as sources of grids.

mod band;
pub(crate) mod error;
pub(crate) mod open;
pub(crate) mod placement;
mod sample;
pub(crate) mod source;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::files::has_extension;
use tg_core::grid::{HgtTile, Mosaic, Source};
use tg_core::report::Reporter;

use self::source::Raster;

/// The mosaic of `datasets`, which are files or anything else that GDAL opens. Their first band holds the heights.
///
/// One that cannot be opened or located is reported and left out. No heights are read yet.
pub fn open(datasets: &[PathBuf], reporter: &dyn Reporter) -> Mosaic {
    let opened: Vec<_> = datasets.par_iter().map(|path| sources_in(path)).collect();
    let sources = opened.into_iter().filter_map(|sources| sources.inspect_err(|error| reporter.fail(error)).ok());
    Mosaic::new(sources.flatten().collect())
}

/// SRTM tiles go to `hgtchop`'s reader, which is faster than GDAL and accepts more file names.
fn sources_in(path: &Path) -> Result<Vec<Box<dyn Source>>, FileError> {
    let as_raster = || Raster::open(path).map(|raster| vec![Box::new(raster) as _]);
    let is_hgt = path.file_name().is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().contains(".hgt"));
    if !is_hgt && !has_extension(path, &["zip"]) {
        return as_raster();
    }
    match HgtTile::open(path) {
        Ok(tiles) => Ok(tiles.into_iter().map(|tile| Box::new(tile) as _).collect()),
        Err(as_tile) => as_raster().map_err(|error| if is_hgt { as_tile } else { error }),
    }
}
