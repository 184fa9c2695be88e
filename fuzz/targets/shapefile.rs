//! The `.shp`, `.shx`, `.dbf` and `.prj` of a shapefile.

#![no_main]

use std::convert::Infallible;
use std::path::Path;

use tg_fuzz::FuzzFolder;
use tg_vector::shapefile::{Fallback, Shapefiles};
use tg_vector::{FeatureError, Options, Rule};

/// Stands in for GDAL, which gets the damaged records.
#[derive(Default)]
struct NoFallback;

impl Fallback for NoFallback {
    type Error = Infallible;

    fn geometry(&mut self, _: &Path, _: u64) -> Result<Result<Vec<geo::Geometry>, FeatureError>, Infallible> {
        Ok(Err(FeatureError::NoGeometry))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (folder, rules) = (FuzzFolder::default(), [Rule::default()]);
    for (name, content) in ["a.shp", "a.shx", "a.dbf", "a.prj"].into_iter().zip(tg_fuzz::files::<4>(input)) {
        folder.write(name, content);
    }
    if let Some(source) = Shapefiles::<NoFallback>::open(&folder.path().join("a.shp"), &rules, &Options::default()) {
        let _ = tg_fuzz::decode(&source, &rules, folder.path());
    }
});
