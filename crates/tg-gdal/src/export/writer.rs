//! Layers and features in an OGR dataset.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use gdal::errors::GdalError;
use gdal::vector::{Feature, FieldDefn, Geometry, LayerAccess, LayerOptions, OGRFieldType, OGRwkbGeometryType as Type};
use gdal::{Dataset, Driver, DriverManager, Metadata};
use tg_core::geodesy::Position;

use super::error::OutputError;
use super::item::{Item, Shape};
use crate::ffi;
use crate::messages::Messages;
use crate::wgs84::wgs84;

const SHAPEFILE: &str = "ESRI Shapefile";
const MATERIAL_BYTES: usize = 128;
const FILE_BYTES: usize = 256;
const SHAPEFILE_TEXT_BYTES: usize = 254;

/// The driver with this name, if it writes vector data.
pub(super) fn driver(format: &str) -> Result<Driver, OutputError> {
    let writes_vectors =
        |driver: &Driver| ["DCAP_VECTOR", "DCAP_CREATE"].iter().all(|key| driver.metadata_item(key, "").is_some());
    let found = DriverManager::get_driver_by_name(format).ok().filter(writes_vectors);
    found.ok_or_else(|| OutputError::UnknownFormat(format.to_owned()))
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum LayerKey {
    AllPolygons,
    Material(Arc<str>),
    Points,
}

pub(super) struct Writer<'a> {
    dataset: Dataset,
    messages: &'a Messages,
    split: bool,
    format: String,
    is_in_transaction: bool,
    /// The index of each layer in the dataset.
    layers: BTreeMap<LayerKey, usize>,
    /// In lower case, since many formats and file systems ignore the case.
    names: BTreeSet<String>,
    features: u64,
}

impl<'a> Writer<'a> {
    pub(super) fn create(
        driver: &Driver,
        path: &Path,
        split: bool,
        messages: &'a Messages,
    ) -> Result<Self, OutputError> {
        let dataset = messages.checked(driver.create_vector_only(path)).map_err(OutputError::Create)?;
        Ok(Self {
            is_in_transaction: ffi::start_transaction(&dataset),
            format: driver.short_name(),
            dataset,
            messages,
            split,
            layers: BTreeMap::new(),
            names: BTreeSet::new(),
            features: 0,
        })
    }

    pub(super) fn add(&mut self, item: &Item, file: &Path) -> Result<(), OutputError> {
        self.features += 1;
        self.messages.checked(self.write(item, &file.to_string_lossy())).map_err(OutputError::Write)
    }

    /// Closes the dataset, and returns the number of features. An empty one gets a layer, or it could not be opened.
    pub(super) fn finish(mut self) -> Result<u64, OutputError> {
        let messages = self.messages;
        if self.layers.is_empty() {
            messages.checked(self.layer_index(LayerKey::AllPolygons)).map_err(OutputError::Write)?;
        }
        if self.is_in_transaction {
            messages.checked(ffi::commit(&self.dataset)).map_err(OutputError::Write)?;
        }
        messages.checked(self.dataset.close()).map(|()| self.features).map_err(OutputError::Write)
    }

    fn write(&mut self, item: &Item, file: &str) -> Result<(), GdalError> {
        let (key, geometry) = match &item.shape {
            Shape::Point(position) => (LayerKey::Points, through(Type::wkbPoint25D, [position])?),
            Shape::Polygon(rings) if self.split => (LayerKey::Material(item.material.clone()), polygon(rings)?),
            Shape::Polygon(rings) => (LayerKey::AllPolygons, polygon(rings)?),
        };
        let index = self.layer_index(key)?;
        let layer = self.dataset.layer(index)?;
        let mut feature = Feature::new(layer.defn())?;
        // Some formats put fields of their own first.
        let first = feature.field_count().saturating_sub(2);
        feature.set_field_string(first, last_bytes(&item.material, MATERIAL_BYTES))?;
        feature.set_field_string(first + 1, last_bytes(file, self.file_bytes()))?;
        feature.set_geometry(geometry)?;
        feature.create(&layer)
    }

    fn layer_index(&mut self, key: LayerKey) -> Result<usize, GdalError> {
        if let Some(&index) = self.layers.get(&key) {
            return Ok(index);
        }
        let (name, ty) = match &key {
            LayerKey::AllPolygons => (self.free_name("default"), Type::wkbPolygon25D),
            LayerKey::Material(material) => (self.free_name(material), Type::wkbPolygon25D),
            LayerKey::Points => (self.free_name("points"), Type::wkbPoint25D),
        };
        let options = match self.format.as_str() {
            SHAPEFILE => Some(&["ENCODING=UTF-8"][..]),
            "CSV" => Some(&["GEOMETRY=AS_WKT"][..]),
            _ => None,
        };
        let fields = [("Material", MATERIAL_BYTES), ("File", self.file_bytes())];
        let layer = self.dataset.create_layer(LayerOptions { name: &name, srs: Some(&wgs84()?), ty, options })?;
        for (name, width) in fields {
            let field = FieldDefn::new(name, OGRFieldType::OFTString)?;
            field.set_width(width as i32);
            field.add_to_layer(&layer)?;
        }
        let name = layer.name();
        let index = self.dataset.layers().position(|other| other.name() == name).unwrap_or(self.layers.len());
        Ok(*self.layers.entry(key).or_insert(index))
    }

    fn file_bytes(&self) -> usize {
        if self.format == SHAPEFILE { SHAPEFILE_TEXT_BYTES } else { FILE_BYTES }
    }

    /// A new name that is safe for a file and in SQL.
    fn free_name(&mut self, wish: &str) -> String {
        let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let mut name: String = last_bytes(wish, MATERIAL_BYTES).chars().map(safe).collect();
        while name.is_empty() || !self.names.insert(name.to_lowercase()) {
            name.push('_');
        }
        name
    }
}

/// The end of a path says more than its start.
fn last_bytes(text: &str, limit: usize) -> &str {
    (text.len().saturating_sub(limit)..).find_map(|start| text.get(start..)).unwrap_or_default()
}

fn through<'p>(kind: Type::Type, points: impl IntoIterator<Item = &'p Position>) -> Result<Geometry, GdalError> {
    let mut geometry = Geometry::empty(kind)?;
    points.into_iter().for_each(|point| geometry.add_point((point.place.lon, point.place.lat, point.height)));
    Ok(geometry)
}

fn polygon(rings: &[Vec<Position>]) -> Result<Geometry, GdalError> {
    let mut polygon = Geometry::empty(Type::wkbPolygon25D)?;
    for ring in rings {
        polygon.add_geometry(through(Type::wkbLinearRing, ring.iter().chain(ring.first()))?)?;
    }
    Ok(polygon)
}
