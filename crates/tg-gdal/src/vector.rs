//! Any vector source to chopped polygons, by the reader that suits it.
//!
//! The rules and the result are those of [`tg_vector`].

use tg_core::FileError;
use tg_core::report::Reporter;
use tg_vector::shapefile::Shapefiles;
pub use tg_vector::{AreaType, Decoded, Folder, Metres, Options, Rule, read_rules, shipped_rules};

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
    // GDAL may be asked for single records, so the name must be one that it takes.
    let shapefiles =
        names::check(&source.name).ok().and_then(|()| Shapefiles::<GdalRecords>::open(&source.name, rules, options));
    match shapefiles {
        Some(shapefiles) => tg_vector::decode(&shapefiles, rules, options, reporter),
        None => tg_vector::decode(source, rules, options, reporter),
    }
}
