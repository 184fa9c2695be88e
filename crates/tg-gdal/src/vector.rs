//! Any vector source to chopped polygons, by the reader that suits it.
//!
//! The rules and the result are those of [`tg_vector`].

use tg_core::FileError;
use tg_core::report::Reporter;
use tg_vector::shapefile::Shapefiles;
pub use tg_vector::{AreaType, Decoded, Folder, Metres, Options, Rule, read_rules, shipped_rules};

use crate::cover::{self, Rasters};
use crate::names;
use crate::ogr::GdalRecords;
pub use crate::ogr::Source;

/// Reads `source`, and cuts what `rules` take from it to buckets. GDAL is loaded only if no other reader will do.
pub fn decode(
    source: &Source,
    rules: &[Rule],
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<Decoded, FileError> {
    let decode_rasters = |paths| tg_vector::decode(&Rasters { paths, source }, rules, options, reporter);
    let alone = std::slice::from_ref(&source.name);
    if !source.rasters.is_empty() {
        return decode_rasters(&source.rasters);
    } else if cover::is_source(&source.name, rules) {
        return decode_rasters(alone);
    }
    // GDAL may be asked for single records, so the name must be one that it takes.
    let shapefiles =
        names::check(&source.name).ok().and_then(|()| Shapefiles::<GdalRecords>::open(&source.name, rules, options));
    match shapefiles {
        Some(shapefiles) => tg_vector::decode(&shapefiles, rules, options, reporter),
        None if cover::is_only_raster(&source.name) => decode_rasters(alone),
        None => tg_vector::decode(source, rules, options, reporter),
    }
}
