//! Elevation rasters of any format and projection, as sources of grids.

mod band;
mod cgiar;
pub(crate) mod colours;
pub(crate) mod error;
pub(crate) mod open;
mod parts;
pub(crate) mod placement;
mod sample;
pub(crate) mod source;
mod unit;
mod window;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::files::has_extension;
use tg_core::grid::{HgtTile, Mosaic, Source};
use tg_core::report::Reporter;

pub use self::cgiar::open_cgiar;
pub use self::open::is_auxiliary;
use self::source::Raster;

/// The mosaic of `datasets`, which are files or anything else that GDAL opens. Their first band holds the heights.
///
/// One that cannot be opened or located is reported and left out. No heights are read yet.
pub fn open(datasets: &[PathBuf], reporter: &dyn Reporter) -> Mosaic {
    let opened: Vec<_> = datasets.par_iter().map(|path| sources_in(path)).collect();
    let mut sources = Vec::new();
    for outcome in opened {
        let Ok(Opened { sources: found, guesses }) = outcome.inspect_err(|error| reporter.fail(error)) else {
            continue;
        };
        guesses.iter().for_each(|guess| reporter.warn(guess));
        sources.extend(found);
    }
    Mosaic::new(sources)
}

/// What one dataset holds.
struct Opened {
    sources: Vec<Box<dyn Source>>,
    /// What had to be guessed to read them.
    guesses: BTreeSet<String>,
}

/// SRTM tiles go to `hgtchop`'s reader, which is faster than GDAL and accepts more file names.
fn sources_in(path: &Path) -> Result<Opened, FileError> {
    let as_raster = || {
        let rasters = Raster::open_all(path)?;
        let guesses = rasters.iter().filter_map(Raster::guess).collect();
        Ok(Opened { sources: rasters.into_iter().map(|raster| Box::new(raster) as _).collect(), guesses })
    };
    let is_hgt = path.file_name().is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().contains(".hgt"));
    if !is_hgt && !has_extension(path, &["zip"]) {
        return as_raster();
    }
    match HgtTile::open(path) {
        Ok(tiles) => {
            let sources = tiles.into_iter().map(|tile| Box::new(tile) as _).collect();
            Ok(Opened { sources, guesses: BTreeSet::new() })
        }
        Err(as_tile) => as_raster().map_err(|error| if is_hgt { as_tile } else { error }),
    }
}
