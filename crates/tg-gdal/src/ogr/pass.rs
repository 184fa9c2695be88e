//! One pass over a source through GDAL.

use gdal::Dataset;
use gdal::vector::sql::Dialect;
use gdal::vector::{Defn, Feature, Layer, LayerAccess};
use tg_vector::select::{Record, Selected, Selector};
use tg_vector::source::{Pass, PassError};
use tg_vector::{Area, Options, Rule};

use super::column::Column;
use super::error::{LayerError, LayerFault};
use super::geometry;
use super::plan::{Reading, is_interleaved};
use super::projection::Projection;
use super::query::{Query, mentions};
use crate::ffi;
use crate::messages::{Failure, Messages};

/// Drivers that are known to be the faster, and none the worse, for skipping fields.
const FIELD_SKIPPERS: [&str; 3] = ["ESRI Shapefile", "GPKG", "PostgreSQL"];

/// What every pass over a source has in common.
pub(super) struct Context<'a> {
    pub(super) dataset: &'a Dataset,
    pub(super) messages: &'a Messages,
    pub(super) rules: &'a [Rule],
    pub(super) area: Option<Area>,
    pub(super) options: &'a Options,
}

impl Context<'_> {
    fn in_rule(&self, index: usize, fault: LayerError) -> LayerError {
        LayerError::InRule(self.options.in_rule(index, self.rules.len(), fault))
    }
}

/// The state of reading one layer.
struct LayerReader<'a> {
    layer: tg_vector::Layer,
    filter: Option<&'a str>,
    projection: Projection,
    selector: Selector<'a, Column, Query>,
    records: u64,
}

pub(super) struct OgrPass<'a> {
    context: &'a Context<'a>,
    layers: Vec<Layer<'a>>,
    readers: Vec<LayerReader<'a>>,
    is_interleaved: bool,
    has_ended: bool,
}

impl<'a> OgrPass<'a> {
    /// The pass leaves out the layers and rules whose faults come with it.
    pub(super) fn start(context: &'a Context<'a>, readings: &[Reading<'a>]) -> (Self, Vec<LayerFault>) {
        let is_interleaved = is_interleaved(context.dataset);
        let mut pass = Self { context, layers: Vec::new(), readers: Vec::new(), is_interleaved, has_ended: false };
        let mut faults = Vec::new();
        for reading in readings {
            let mut rule_faults = Vec::new();
            let layer_fault = pass.add_reader(reading, &mut rule_faults).err();
            let named = |cause| LayerFault { layer: reading.layer_name.as_str().into(), cause };
            faults.extend(rule_faults.into_iter().chain(layer_fault).map(named));
        }
        pass.has_ended = pass.readers.is_empty();
        if is_interleaved && !pass.has_ended {
            ffi::rewind(context.dataset);
            // The driver then builds no features for the other layers. If it refuses, they are built and dropped.
            let names: Vec<&str> = pass.readers.iter().map(|reader| &*reader.layer.name).collect();
            let statement = format!("SET interest_layers = {}", names.join(","));
            let _ = context.messages.checked(context.dataset.execute_sql(statement, None, Dialect::DEFAULT));
        }
        (pass, faults)
    }

    /// The layers that ended before the start record.
    pub(super) fn short_layers(&self) -> impl Iterator<Item = LayerFault> {
        let start = self.context.options.start_record;
        let short = self.readers.iter().filter(move |reader| self.has_ended && reader.records < start);
        short.map(move |LayerReader { layer, records, .. }| LayerFault {
            layer: layer.name.clone(),
            cause: LayerError::TooShort { start, features: *records },
        })
    }

    fn add_reader(&mut self, reading: &Reading<'a>, rule_faults: &mut Vec<LayerError>) -> Result<(), LayerError> {
        let Context { dataset, messages, rules, area, .. } = *self.context;
        let mut layer = messages.checked(dataset.layer_by_name(&reading.layer_name))?;
        let mut selector = Selector::default();
        for &number in &reading.rules {
            let sql = rules[number].sql().filter(|_| reading.filter.is_none());
            let query = sql.map(|sql| prepare(sql, layer.defn(), messages)).transpose();
            let find = |name: &str| Column::find(layer.defn(), name);
            let added = query.and_then(|query| selector.add((number, &rules[number]), find, query));
            rule_faults.extend(added.err().map(|fault| self.context.in_rule(number, fault)));
        }
        if selector.is_empty() {
            return Ok(());
        }
        let projection = Projection::of(layer.spatial_ref(), messages)?;
        if let Some(envelope) = area.and_then(|area| projection.envelope(area)) {
            // The filter would hide that no feature can be used.
            if let (Projection::Identity, Ok(Some(extent))) = (&projection, layer.try_get_extent())
                && (extent.MinY > 90.0 || extent.MaxY < -90.0)
            {
                return Err(LayerError::OffTheMap(extent.MinY, extent.MaxY));
            }
            layer.set_spatial_filter_rect(envelope.min().x, envelope.min().y, envelope.max().x, envelope.max().y);
        }
        // PROJ logs each point of a box that lies outside the projection.
        let _ = messages.check();
        if FIELD_SKIPPERS.contains(&dataset.driver().short_name().as_str()) {
            let is_read = |field: usize| selector.columns().any(|column| column.field == field);
            let is_queried = |name: &str| reading.filter.is_some_and(|sql| mentions(sql, name));
            let fields = layer.defn().fields().map(|field| field.name()).enumerate();
            let unused = fields.filter(|(field, name)| !is_read(*field) && !is_queried(name));
            messages.checked(ffi::ignore_fields(&layer, unused.map(|(_, name)| name)))?;
        }
        match reading.filter {
            Some(sql) => {
                messages.checked(layer.set_attribute_filter(sql)).map_err(|cause| self.bad_filter(sql, cause))?
            }
            None => layer.clear_attribute_filter(),
        }
        layer.reset_feature_reading();
        let named = tg_vector::Layer { name: reading.layer_name.as_str().into(), number: reading.layer_number };
        self.readers.push(LayerReader { layer: named, filter: reading.filter, projection, selector, records: 0 });
        self.layers.push(layer);
        Ok(())
    }

    fn bad_filter(&self, sql: &str, cause: Failure) -> LayerError {
        let rule = self.context.rules.iter().position(|rule| rule.sql() == Some(sql));
        self.context.in_rule(rule.unwrap_or_default(), LayerError::bad_query(sql, cause))
    }

    /// A database finds the fault in a query only when it is asked for the first feature.
    fn diagnose(&mut self, cause: Failure) -> PassError {
        let features: u64 = self.readers.iter().map(|reader| reader.records).sum();
        let blames_query = ["failed to prepare SQL", "ERROR:"].iter().any(|start| cause.to_string().starts_with(start));
        if let (Some(sql), 0, true) = (self.readers[0].filter, features, blames_query) {
            let layer = &mut self.layers[0];
            layer.clear_attribute_filter();
            layer.reset_feature_reading();
            ffi::next_in_layer(layer);
            if self.context.messages.check().is_ok() {
                return PassError::Unusable(self.bad_filter(sql, cause).into());
            }
        }
        PassError::Damaged { features, cause: cause.into() }
    }

    /// Reads one feature, and gives it if a rule takes it.
    fn read_one(&mut self) -> Result<Option<Selected>, Failure> {
        let next = match self.is_interleaved {
            true => ffi::next_in_dataset(self.context.dataset, &self.layers),
            false => ffi::next_in_layer(&self.layers[0]).map(|feature| (0, feature)),
        };
        self.context.messages.check()?;
        self.has_ended = next.is_none();
        next.map_or(Ok(None), |(reader, feature)| self.readers[reader].select(&feature, self.context))
    }
}

impl Pass for OgrPass<'_> {
    fn next_feature(&mut self) -> Result<Option<Selected>, PassError> {
        while !self.has_ended {
            if let Some(selected) = self.read_one().map_err(|cause| self.diagnose(cause))? {
                return Ok(Some(selected));
            }
        }
        Ok(None)
    }

    fn layers(&self) -> Vec<tg_vector::Layer> {
        self.readers.iter().map(|reader| reader.layer.clone()).collect()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.context.messages.take_warnings()
    }
}

impl LayerReader<'_> {
    fn select(&mut self, feature: &Feature, context: &Context) -> Result<Option<Selected>, Failure> {
        self.records += 1;
        if self.records <= context.options.start_record {
            return Ok(None);
        }
        let Some(takers) = self.selector.select(&Fields { feature, messages: context.messages })? else {
            return Ok(None);
        };
        let shapes = geometry::of_feature(feature, &self.projection);
        // What PROJ logs about a point is this feature's fault, and no damage to the source.
        let _ = context.messages.check();
        let misses = context.area.is_some_and(|area| shapes.as_ref().is_ok_and(|shapes| !area.meets(shapes)));
        Ok((!misses).then(|| takers.of(&self.layer, feature.fid().unwrap_or(self.records - 1) as i64, shapes)))
    }
}

/// A rule's query, with the columns that it reads.
fn prepare(sql: &str, layer: &Defn, messages: &Messages) -> Result<(Query, Vec<Column>), LayerError> {
    let queried = || layer.fields().enumerate().filter(|(_, field)| mentions(sql, &field.name()));
    let query = Query::new(queried().map(|(_, field)| (field.name(), field.field_type())), sql);
    let query = messages.checked(query).map_err(|cause| LayerError::bad_query(sql, cause))?;
    Ok((query, queried().map(|(index, field)| Column::of_field(index, field.field_type())).collect()))
}

struct Fields<'a> {
    feature: &'a Feature<'a>,
    messages: &'a Messages,
}

impl Record for Fields<'_> {
    type Column = Column;
    type Query = Query;
    type Error = Failure;

    fn push_value(&self, column: &Column, out: &mut String) -> bool {
        column.push(self.feature, out)
    }

    fn meets(&self, query: &Query) -> Result<bool, Failure> {
        self.messages.checked(query.accepts(self.feature))
    }
}
