//! Why an OpenStreetMap file, or a rule for it, cannot be used.

use std::io;

use super::query::ConditionError;

#[derive(Debug, thiserror::Error)]
pub(super) enum OsmError {
    #[error("{0}")]
    Read(#[from] io::Error),
    #[error("the zip archive cannot be unpacked: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("cannot keep scratch data beside the work folder: {0}")]
    Scratch(io::Error),
    #[error("block {} is cut short, damaged, or not packed with zlib ({cause})", block + 1)]
    Pbf { block: usize, cause: osmpbf::Error },
    #[error("block {} holds a damaged element", block + 1)]
    BadElement { block: usize },
    #[error("its header says that it is sorted, but it is not; `osmium sort` mends that")]
    Unsorted,
    #[error("it needs the feature {0}; `osmium time-filter` or `osmium cat` makes a plain extract of it")]
    Unsupported(String),
    #[error("line {line}: {cause}")]
    Xml { line: u64, cause: XmlError },
    #[error("there is no layer {0} among [points, lines, multilinestrings, multipolygons, other_relations]")]
    NoSuchLayer(String),
    #[error("the query \"{sql}\" is wrong: there is no column {name}, and no element has such a tag")]
    UnknownTag { sql: String, name: String },
    /// With the name of the rule.
    #[error("{0}")]
    InRule(String),
    #[error("a query failed: {0}")]
    Query(#[from] ConditionError),
    #[error("layer {layer}: the start record {start} is past its {features} features")]
    TooShort { layer: &'static str, start: u64, features: u64 },
}

#[derive(Debug, thiserror::Error)]
pub(super) enum XmlError {
    #[error("the XML is cut short or damaged: {0}")]
    Syntax(#[from] quick_xml::Error),
    #[error("the file is cut short: it ends before </osm>")]
    CutShort,
    #[error("it holds <{0}>, and not a map")]
    NoMap(String),
    #[error("<{element}> has no number as its {attribute}")]
    NoNumber { element: String, attribute: &'static str },
    #[error("the server did not finish its answer: {0}")]
    Remark(String),
}
