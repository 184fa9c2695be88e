//! One pass over a source through GDAL: from its features to jobs that any thread can do.

use std::sync::Arc;

use gdal::Dataset;
use gdal::vector::sql::Dialect;
use gdal::vector::{Feature, Layer, LayerAccess};
use geo::Rect;
use tg_core::FileError;

use super::faults::Faults;
use super::job::{Interruption, Job, Jobs};
use super::plan::{Reading, is_interleaved};
use super::projection::Projection;
use super::query::mentions;
use super::selector::{Binding, Selector, bad_query};
use super::{Rule, shapes};
use crate::ffi;
use crate::messages::Messages;

/// Drivers that are known to be the faster, and none the worse, for skipping fields.
const FIELD_SKIPPERS: [&str; 3] = ["ESRI Shapefile", "GPKG", "PostgreSQL"];

/// What every pass over a source has in common.
pub(super) struct Context<'a> {
    pub(super) dataset: &'a Dataset,
    pub(super) messages: &'a Messages,
    pub(super) rules: &'a [Rule],
    /// Features must meet this box.
    pub(super) area: Option<Rect>,
    pub(super) start_record: u64,
}

/// The state of reading one layer.
struct Lane<'a> {
    name: Arc<str>,
    number: u32,
    filter: Option<&'a str>,
    projection: Projection,
    selector: Selector<'a>,
    records: u64,
}

pub(super) struct Pass<'a> {
    context: &'a Context<'a>,
    layers: Vec<Layer<'a>>,
    lanes: Vec<Lane<'a>>,
    is_interleaved: bool,
    has_ended: bool,
}

impl<'a> Pass<'a> {
    pub(super) fn start(
        context: &'a Context<'a>,
        readings: &[Reading<'a>],
        faults: &mut Faults,
    ) -> Result<Self, FileError> {
        let is_interleaved = is_interleaved(context.dataset);
        let mut pass = Self { context, layers: Vec::new(), lanes: Vec::new(), is_interleaved, has_ended: false };
        for reading in readings {
            let mut rule_faults = Vec::new();
            let layer_fault = pass.add_lane(reading, &mut rule_faults).err();
            for fault in rule_faults.into_iter().chain(layer_fault) {
                faults.unusable(format_args!("layer {}: {fault}", reading.layer_name))?;
            }
        }
        pass.has_ended = pass.lanes.is_empty();
        if is_interleaved && !pass.has_ended {
            ffi::rewind(context.dataset);
            // The driver then builds no features for the other layers. If it refuses, they are built and dropped.
            let statement = format!("SET interest_layers = {}", pass.layer_names().replace(' ', ""));
            let _ = context.messages.checked(context.dataset.execute_sql(statement, None, Dialect::DEFAULT));
        }
        Ok(pass)
    }

    fn add_lane(&mut self, reading: &Reading<'a>, rule_faults: &mut Vec<String>) -> Result<(), String> {
        let Context { dataset, messages, rules, area, .. } = *self.context;
        let mut layer = messages.checked(dataset.layer_by_name(&reading.layer_name))?;
        let mut selector = Selector::default();
        for &number in &reading.rules {
            match Binding::new(number, &rules[number], layer.defn(), reading.filter.is_none(), messages) {
                Ok(binding) => selector.add(binding),
                Err(fault) if rules.len() > 1 => rule_faults.push(format!("rule {}: {fault}", number + 1)),
                Err(fault) => rule_faults.push(fault),
            }
        }
        if selector.is_empty() {
            return Ok(());
        }
        let projection = Projection::of(layer.spatial_ref(), messages)?;
        if let Some(envelope) = area.and_then(|area| projection.envelope(area)) {
            layer.set_spatial_filter_rect(envelope.min().x, envelope.min().y, envelope.max().x, envelope.max().y);
        }
        // PROJ logs each point of a box that lies outside the projection.
        let _ = messages.check();
        if FIELD_SKIPPERS.contains(&dataset.driver().short_name().as_str()) {
            let is_queried = |name: &str| reading.filter.is_some_and(|sql| mentions(sql, name));
            let fields = layer.defn().fields().map(|field| field.name()).enumerate();
            let unused = fields.filter(|(field, name)| !selector.reads_field(*field) && !is_queried(name));
            messages.checked(ffi::ignore_fields(&layer, unused.map(|(_, name)| name)))?;
        }
        match reading.filter {
            Some(sql) => messages.checked(layer.set_attribute_filter(sql)).map_err(|fault| bad_query(sql, &fault))?,
            None => layer.clear_attribute_filter(),
        }
        layer.reset_feature_reading();
        let (name, number) = (reading.layer_name.as_str().into(), reading.layer_number);
        self.lanes.push(Lane { name, number, filter: reading.filter, projection, selector, records: 0 });
        self.layers.push(layer);
        Ok(())
    }

    /// A database finds the fault in a query only when it is asked for the first feature.
    fn diagnose(&mut self, fault: &str) -> Interruption {
        let records: u64 = self.lanes.iter().map(|lane| lane.records).sum();
        let blames_query = ["failed to prepare SQL", "ERROR:"].iter().any(|start| fault.starts_with(start));
        if let (Some(sql), 0, true) = (self.lanes[0].filter, records, blames_query) {
            let layer = &mut self.layers[0];
            layer.clear_attribute_filter();
            layer.reset_feature_reading();
            ffi::next_in_layer(layer);
            if self.context.messages.check().is_ok() {
                return Interruption::Unusable(bad_query(sql, fault));
            }
        }
        Interruption::after(records, fault)
    }
}

impl Jobs for Pass<'_> {
    fn next_job(&mut self, serial: u64) -> Result<Option<Job>, Interruption> {
        while !self.has_ended {
            let next = match self.is_interleaved {
                true => ffi::next_in_dataset(self.context.dataset, &self.layers),
                false => ffi::next_in_layer(&self.layers[0]).map(|feature| (0, feature)),
            };
            if let Err(fault) = self.context.messages.check() {
                drop(next);
                return Err(self.diagnose(&fault));
            }
            self.has_ended = next.is_none();
            if let Some(job) = next.and_then(|(lane, feature)| self.lanes[lane].job(&feature, self.context, serial)) {
                return Ok(Some(job));
            }
        }
        Ok(None)
    }

    fn take_warnings(&self) -> Vec<String> {
        self.context.messages.take_warnings()
    }

    fn layer_names(&self) -> String {
        self.lanes.iter().map(|lane| &*lane.name).collect::<Vec<_>>().join(", ")
    }

    fn layer_numbers(&self) -> Vec<u32> {
        self.lanes.iter().map(|lane| lane.number).collect()
    }

    fn short_layers(&self) -> Vec<String> {
        let start = self.context.start_record;
        let message = |Lane { name, records, .. }: &Lane| {
            format!("layer {name}: the start record {start} is past its {records} features")
        };
        self.lanes.iter().filter(|lane| lane.records < start).map(message).collect()
    }
}

impl Lane<'_> {
    fn job(&mut self, feature: &Feature, context: &Context, serial: u64) -> Option<Job> {
        self.records += 1;
        if self.records <= context.start_record {
            return None;
        }
        let mut remarks = Vec::new();
        let treatments = self.selector.select(feature, context.messages, &mut remarks);
        if treatments.as_ref().is_ok_and(Vec::is_empty) {
            return None;
        }
        let shapes = shapes::of_feature(feature, &self.projection);
        // What PROJ logs about a point is this feature's fault, and no damage to the source.
        let _ = context.messages.check();
        if context.area.is_some_and(|area| shapes.as_ref().is_ok_and(|shapes| !shapes::meet(shapes, area))) {
            return None;
        }
        let (layer_name, id) = (self.name.clone(), feature.fid().unwrap_or(self.records - 1));
        let work = shapes.and_then(|shapes| Ok((shapes, treatments?)));
        Some(Job { layer_name, layer_number: self.number, serial, id, remarks, work })
    }
}
