//! Trying an OGR SQL condition on single features.
//!
//! GDAL gives a layer one filter, and has no call that evaluates another. So each condition gets a layer of its own in
//! memory, which holds the feature in question.

use gdal::Dataset;
use gdal::DriverManager;
use gdal::errors::GdalError;
use gdal::vector::{Feature, LayerAccess, LayerOptions, OGRFieldType, OGRwkbGeometryType};

use crate::ffi;

/// What OGR SQL can ask of a feature beside its columns.
const SPECIAL_FIELDS: [&str; 5] = ["fid", "ogr_geometry", "ogr_style", "ogr_geom_wkt", "ogr_geom_area"];

/// A condition on the columns of one layer.
pub(super) struct Query(Dataset);

impl Query {
    pub(super) fn new(
        columns: impl Iterator<Item = (String, OGRFieldType::Type)>,
        sql: &str,
    ) -> Result<Self, GdalError> {
        let mut dataset = DriverManager::get_driver_by_name("Memory")?.create_vector_only("")?;
        let options = LayerOptions { name: "feature", ty: OGRwkbGeometryType::wkbNone, ..LayerOptions::default() };
        let mut layer = dataset.create_layer(options)?;
        for (name, kind) in columns {
            layer.create_defn_fields(&[(&name, kind)])?;
        }
        layer.set_attribute_filter(sql)?;
        Ok(Self(dataset))
    }

    pub(super) fn accepts(&self, feature: &Feature) -> Result<bool, GdalError> {
        let mut layer = self.0.layer(0)?;
        ffi::store_alone(&layer, feature)?;
        layer.reset_feature_reading();
        Ok(ffi::next_in_layer(&layer).is_some())
    }

    /// Whether it accepts a feature with these values in its columns.
    pub(super) fn accepts_texts(&self, values: &[Option<String>]) -> Result<bool, GdalError> {
        let layer = self.0.layer(0)?;
        let mut feature = Feature::new(layer.defn())?;
        for (field, value) in values.iter().enumerate() {
            value.iter().try_for_each(|text| feature.set_field_string(field, &text.replace('\0', "")))?;
        }
        self.accepts(&feature)
    }
}

/// Whether a [`Query`] can answer `sql`.
pub(super) fn is_about_columns(sql: &str) -> bool {
    !SPECIAL_FIELDS.iter().any(|field| mentions(sql, field))
}

/// Whether `name` is a word of `sql`, as it is if the condition depends on that column.
pub(super) fn mentions(sql: &str, name: &str) -> bool {
    let (sql, name) = (sql.to_lowercase(), name.to_lowercase());
    let continues = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    sql.match_indices(&name)
        .any(|(start, _)| !sql[..start].ends_with(continues) && !sql[start + name.len()..].starts_with(continues))
}
