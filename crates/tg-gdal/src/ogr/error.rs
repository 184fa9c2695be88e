//! Why a source, a layer or a rule cannot be used.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::messages::Failure;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error("cannot read: {0}")]
    Read(io::Error),
    #[error("cannot open: {0}")]
    Open(Failure),
    #[error(transparent)]
    Gdal(#[from] Failure),
    #[error("the zip archive is empty, cut short or damaged")]
    DamagedArchive,
    #[error("it holds {count} sources; name one, as in {}", first.display())]
    SeveralSources { count: usize, first: PathBuf },
    #[error("there is no layer {name} among [{}]", known.join(", "))]
    NoSuchLayer { name: String, known: Vec<String> },
    /// With the name of the rule.
    #[error("{0}")]
    InRule(String),
    #[error("it has no layer with geometry")]
    NoGeometry,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum LayerError {
    #[error(transparent)]
    Gdal(#[from] Failure),
    #[error("it has no spatial reference (for a shapefile, that is the .prj file)")]
    NoSpatialReference,
    #[error("its spatial reference is in degrees, but it lies from latitude {0} to {1}")]
    OffTheMap(f64, f64),
    #[error("its spatial reference has no way to WGS84: {0}")]
    NoTransformation(Failure),
    #[error("there is no column {name} among [{}]", known.join(", "))]
    NoSuchColumn { name: String, known: Vec<String> },
    #[error("both {} and {} fit the column name {name}", fitting[0], fitting[1])]
    AmbiguousColumn { name: String, fitting: [String; 2] },
    #[error("the query \"{sql}\" is wrong: {cause}")]
    BadQuery { sql: String, cause: Failure },
    #[error("the start record {start} is past its {features} features")]
    TooShort { start: u64, features: u64 },
    /// With the name of the rule.
    #[error("{0}")]
    InRule(String),
}

impl LayerError {
    pub(super) fn bad_query(sql: &str, cause: Failure) -> Self {
        Self::BadQuery { sql: sql.to_owned(), cause }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("layer {layer}: {cause}")]
pub(super) struct LayerFault {
    pub(super) layer: Arc<str>,
    pub(super) cause: LayerError,
}
