//! What every source yields.

use std::sync::Arc;

use geo::Geometry;
use tg_core::polygon::ShapeError;

use crate::rules::ValueError;

/// A geometry and its attributes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Feature {
    /// The number by which messages name it.
    pub id: i64,
    /// Its single points, lines and polygons, in longitude and latitude.
    pub geometry: Result<Vec<Geometry>, FeatureError>,
    /// The values that the rules which take it read.
    pub attributes: Attributes,
}

impl Feature {
    /// A feature with this geometry and these attributes.
    pub fn new(id: i64, geometry: Result<Vec<Geometry>, FeatureError>, attributes: Attributes) -> Self {
        Self { id, geometry, attributes }
    }
}

/// Values by the names that rules give their columns. Empty values are left out.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    pub(crate) fn get(&self, column: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == column).map(|(_, value)| value.as_str())
    }

    pub(crate) fn insert(&mut self, column: &str, value: &str) {
        if !value.is_empty() && self.get(column).is_none() {
            self.0.push((column.to_owned(), value.to_owned()));
        }
    }
}

/// A named set of features in a source.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its name, for messages.
    pub name: Arc<str>,
    /// Its place in the order of the output.
    pub number: u32,
}

/// Why one feature cannot be used. The rest of its source still can.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FeatureError {
    /// Its geometry is null.
    #[error("it has no geometry")]
    NoGeometry,
    /// Its geometry is of the kind with this name.
    #[error("a {0} is no point, line or polygon")]
    UnknownGeometry(String),
    /// A point lies outside its projection.
    #[error("a point of it has no longitude and latitude in its spatial reference")]
    Unprojectable,
    /// Its geometry cannot be made into polygons.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// An attribute holds what its rule cannot use.
    #[error(transparent)]
    Attribute(#[from] ValueError),
}
