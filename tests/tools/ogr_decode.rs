//! `ogr-decode`.

pub(crate) mod cover;
mod faults;
pub(crate) mod fixtures;
mod options;
pub(crate) mod osm;
mod postgis;
mod rules;
mod shapes;
mod sources;
