//! Shapefiles in WGS84, read without GDAL, which takes longer to load than most of them take to cut.
//!
//! This is only a short cut: a feature has the shapes that GDAL would give it. GDAL gets the whole source if a rule looks
//! at a column or a file is out of the ordinary, and any single record that is damaged or open to two readings.

mod files;
mod prj;
mod record;
mod rings;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use gdal::Dataset;
use gdal::vector::LayerAccess;
use geo::{Geometry, Rect};

use self::files::{Records, Shapefile};
use self::record::Record;
use super::job::{Interruption, Job, Jobs};
use super::projection::Projection;
use super::selector::Treatment;
use super::{Options, Rule, shapes, source};
use crate::messages::Messages;

/// A layer, and what the rules make of each of its features.
pub(super) struct Layer {
    file: Shapefile,
    number: u32,
    treatments: Vec<Treatment>,
    /// Features must meet this box.
    area: Option<Rect>,
}

/// The layers to read, in order. `None` leaves the source to GDAL.
pub(super) fn plan(path: &Path, rules: &[Rule], options: &Options, area: Option<Rect>) -> Option<Vec<Layer>> {
    if options.start_record > 0 || rules.iter().any(Rule::reads_columns) {
        return None;
    }
    let mut files = Shapefile::all_in(path)?;
    let mut named = options.layers.iter().chain(rules.iter().flat_map(|rule| &rule.layer));
    let is_faster_by_index = area.is_some() && files.iter().any(Shapefile::has_spatial_index);
    if is_faster_by_index || !named.all(|name| files.iter().any(|file| *file.name == **name)) {
        return None;
    }
    let applies = |rule: &Rule, file: &Shapefile| rule.layer.as_ref().is_none_or(|name| **name == *file.name);
    if options.layers.is_empty() {
        files.retain(|file| rules.iter().any(|rule| applies(rule, file)));
    } else {
        let place = |file: &Shapefile| options.layers.iter().position(|name| **name == *file.name);
        files.retain(|file| place(file).is_some());
        files.sort_by_key(place);
    }
    let layer = |(number, file): (u32, Shapefile)| {
        let takers = rules.iter().enumerate().filter(|(_, rule)| applies(rule, &file) && !rule.area_type.is_skipped());
        Layer { treatments: takers.map(|(number, rule)| Treatment::plain(number, rule)).collect(), file, number, area }
    };
    Some((0..).zip(files).map(layer).collect())
}

/// One pass over a layer.
pub(super) struct Reader<'a> {
    layer: &'a Layer,
    /// Opened with the first job, so that a fault is reported like any other in the layer.
    records: Option<Records>,
    count: u64,
    /// Opened for the first record that is left to GDAL.
    gdal: Option<(Dataset, Messages)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(layer: &'a Layer) -> Self {
        Self { layer, records: None, count: 0, gdal: None }
    }

    fn next_record(&mut self) -> std::io::Result<Option<(u64, Record)>> {
        let records = match &mut self.records {
            Some(records) => records,
            None => self.records.insert(self.layer.file.records()?),
        };
        records.next(self.layer.area.and_then(|area| Projection::Identity.envelope(area)))
    }

    /// The outer error is damage to the file, the inner one a feature that cannot be used.
    fn ask_gdal(&mut self, id: u64) -> Result<Result<Vec<Geometry>, String>, String> {
        let (dataset, messages) = match &self.gdal {
            Some(gdal) => gdal,
            None => {
                let messages = Messages::listen()?;
                self.gdal.insert((source::dataset(&self.layer.file.path, &messages)?, messages))
            }
        };
        let layer = messages.checked(dataset.layer(0))?;
        let feature = layer.feature(id);
        messages.check()?;
        Ok(shapes::of_feature(&feature.ok_or("GDAL gives no reason")?, &Projection::Identity))
    }
}

impl Jobs for Reader<'_> {
    fn next_job(&mut self, serial: u64) -> Result<Option<Job>, Interruption> {
        let Layer { file, number, treatments, area } = self.layer;
        loop {
            let count = self.count;
            let next = self.next_record().map_err(|error| Interruption::after(count, &error.to_string()))?;
            let Some((id, record)) = next else { return Ok(None) };
            let shapes = match record {
                Record::Shapes(shapes) => Ok(shapes),
                Record::Null => Err(shapes::NO_GEOMETRY.into()),
                Record::Doubtful => self.ask_gdal(id).map_err(|fault| Interruption::after(count, &fault))?,
            };
            if area.is_some_and(|area| !shapes.as_ref().is_ok_and(|shapes| shapes::meet(shapes, area))) {
                continue;
            }
            self.count += 1;
            if !treatments.is_empty() {
                let (layer_name, work) = (Arc::clone(&file.name), shapes.map(|shapes| (shapes, treatments.clone())));
                return Ok(Some(Job { layer_name, layer_number: *number, serial, id, remarks: Vec::new(), work }));
            }
        }
    }

    fn take_warnings(&self) -> Vec<String> {
        self.gdal.as_ref().map_or_else(Vec::new, |(_, messages)| messages.take_warnings())
    }

    fn layer_names(&self) -> String {
        self.layer.file.name.to_string()
    }

    fn layer_numbers(&self) -> Vec<u32> {
        vec![self.layer.number]
    }
}
