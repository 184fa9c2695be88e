//! One fault, as it is printed and stored.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use serde_json::json;
use tg_core::geodesy::LonLat;
use tg_core::{FileError, files};
use tg_mesh::check::{Defect, Fault, is_paint};

use crate::{printable, rounded};

/// A fault in a file. It prints as one line and serialises as JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub(super) kind: &'static str,
    file: String,
    lon: Option<f64>,
    lat: Option<f64>,
    message: String,
    /// How many faults it stands for.
    pub(super) count: usize,
    #[serde(rename = "warning", skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_warning: bool,
}

impl Finding {
    pub(super) fn new(kind: &'static str, file: &Path, place: Option<LonLat>, message: impl ToString) -> Self {
        let (lon, lat) = place.map(|place| (rounded(place.lon, 7), rounded(place.lat, 7))).unzip();
        Self {
            kind,
            file: file.display().to_string(),
            lon,
            lat,
            message: message.to_string(),
            count: 1,
            is_warning: false,
        }
    }

    pub(super) fn in_mesh(file: &Path, fault: Fault, material: Option<&str>) -> Self {
        let kind = kind_of(fault.defect, material);
        let material = material.map_or(String::new(), |material| format!(" ({material})"));
        Self::new(kind, file, Some(fault.place), format_args!("{}{material}", fault.defect))
    }

    /// Whether it only looks wrong, and leaves the scenery sound.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }

    /// Where it is. Only a damaged file that nothing places has no place.
    pub fn place(&self) -> Option<LonLat> {
        Some(LonLat::new(self.lon?, self.lat?))
    }
}

pub(super) fn kind_of(defect: Defect, material: Option<&str>) -> &'static str {
    match defect {
        Defect::Crack { .. } => "crack",
        Defect::Flipped { .. } if material.is_some_and(is_paint) => "flipped_paint",
        Defect::Flipped { .. } => "flipped",
        Defect::Empty | Defect::Flat => "empty",
        Defect::Index { .. } => "index",
        Defect::Texture { .. } => "texture",
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place().map_or(String::new(), |LonLat { lon, lat }| format!(" at {lon:.7} {lat:.7}"));
        let more = if self.count > 1 { format!(", and {} more of this kind", self.count - 1) } else { String::new() };
        write!(formatter, "{}: {}{place}: {}{more}", printable(&self.file), self.kind, printable(&self.message))
    }
}

/// Writes findings as a GeoJSON collection of points.
pub fn write_geojson(path: &Path, findings: &[Finding]) -> Result<(), FileError> {
    let feature = |finding: &Finding| {
        let point = finding.place().map(|LonLat { lon, lat }| json!({ "type": "Point", "coordinates": [lon, lat] }));
        json!({ "type": "Feature", "geometry": point, "properties": finding }).to_string()
    };
    let features: Vec<String> = findings.iter().map(feature).collect();
    let text = format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", features.join(",\n"));
    files::write(path, text.as_bytes())
}
