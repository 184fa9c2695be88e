//! The sources of data, a module for each: what they call their files, and which of those an area needs.

pub(crate) mod apt_dat;
pub(crate) mod copernicus;
mod file;
pub(crate) mod gateway;
pub(crate) mod geofabrik;
pub(crate) mod terrain_tiles;
pub(crate) mod worldcover;

pub(crate) use file::{DataFile, DataKind, Service};
