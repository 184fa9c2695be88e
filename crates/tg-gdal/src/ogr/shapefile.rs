//! Reading the single records that the shapefile reader of `tg-vector` is unsure of.

#[cfg(test)]
mod tests;

use std::path::Path;

use gdal::Dataset;
use gdal::vector::LayerAccess;
use geo::Geometry;
use tg_vector::FeatureError;
use tg_vector::shapefile::Fallback;

use super::projection::Projection;
use super::{geometry, source};
use crate::messages::{Failure, Messages};

/// GDAL is loaded and the file opened for the first such record.
#[derive(Default)]
pub(crate) struct GdalRecords(Option<(Dataset, Messages)>);

impl Fallback for GdalRecords {
    type Error = Failure;

    fn geometry(&mut self, path: &Path, id: u64) -> Result<Result<Vec<Geometry>, FeatureError>, Failure> {
        let (dataset, messages) = match &self.0 {
            Some(gdal) => gdal,
            None => {
                let messages = Messages::listen()?;
                self.0.insert((source::dataset(path, &messages)?, messages))
            }
        };
        let layer = messages.checked(dataset.layer(0))?;
        let feature = layer.feature(id);
        messages.check()?;
        Ok(geometry::of_feature(&feature.ok_or(Failure::NoReason)?, &Projection::Identity))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.0.as_ref().map_or_else(Vec::new, |(_, messages)| messages.take_warnings())
    }
}
