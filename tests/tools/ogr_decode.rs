//! `ogr-decode`.

pub(crate) mod cover;
mod faults;
pub(crate) mod fixtures;
mod options;
mod postgis;
mod rules;
mod shapes;
mod sources;
