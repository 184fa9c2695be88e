//! Any vector source to chopped polygons, by the reader that suits it.
//!
//! The rules and the result are those of [`tg_vector`].

use std::fmt::Display;
use std::path::Path;

use tg_core::FileError;
use tg_core::report::Reporter;
use tg_vector::osm::{self, Extract};
use tg_vector::shapefile::Shapefiles;
use tg_vector::source::Sink;
pub use tg_vector::{AreaType, Decoded, Folder, Metres, Options, Rule};

use crate::cover::{self, Rasters};
use crate::names;
pub use crate::ogr::Source;
use crate::ogr::{GdalRecords, condition};

/// Reads `source`, and cuts what `rules` take from it to buckets. GDAL is loaded only if no other reader will do.
pub fn decode(
    source: &Source,
    rules: &[Rule],
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<Decoded, FileError> {
    tg_vector::decode(&AnyReader(source), rules, options, reporter)
}

struct AnyReader<'a>(&'a Source);

impl tg_vector::Source for AnyReader<'_> {
    fn read(&self, rules: &[Rule], options: &Options, sink: &mut Sink) -> Result<(), FileError> {
        let rasters = Rasters { paths: self.0.names(), source: self.0 };
        for (index, name) in self.0.names().iter().enumerate() {
            // GDAL may be asked for single records, so the name must be one that it takes.
            let shapefiles =
                || names::check(name).ok().and_then(|()| Shapefiles::<GdalRecords>::open(name, rules, options));
            if index == 0 && cover::is_source(name, rules) {
                return rasters.read(rules, options, sink);
            } else if let Some(extract) = extract(name, rules) {
                extract.read(rules, options, sink)?;
            } else if let Some(shapefiles) = shapefiles() {
                shapefiles.read(rules, options, sink)?;
            } else if index == 0 && cover::is_only_raster(name) {
                return rasters.read(rules, options, sink);
            } else {
                Source::new(name).read(rules, options, sink)?;
            }
        }
        Ok(())
    }

    fn fault(&self, cause: &dyn Display) -> FileError {
        self.0.fault(cause)
    }
}

/// Our reader of OpenStreetMap, unless the rules need GDAL's. That also has the words for a query that is wrong.
fn extract(path: &Path, rules: &[Rule]) -> Option<Extract> {
    let has_own_columns = std::env::var_os("OSM_CONFIG_FILE").is_some();
    if has_own_columns || !osm::is_osm(path) || !rules.iter().all(osm::knows_columns) {
        return None;
    }
    let condition = |rule: &Rule| rule.sql().map_or(Some(None), |sql| condition::compile(sql).map(Some));
    Some(Extract::new(path, rules.iter().map(condition).collect::<Option<_>>()?))
}

/// See [`tg_vector::read_rules`].
pub fn read_rules(name: &Path) -> Result<Vec<Rule>, FileError> {
    tg_vector::read_rules(name)
}

/// See [`tg_vector::shipped_rules`].
pub fn shipped_rules(name: &str) -> Option<&'static str> {
    tg_vector::shipped_rules(name)
}
