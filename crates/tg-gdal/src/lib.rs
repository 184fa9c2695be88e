//! Rasters and vector sources, through GDAL.

pub mod cover;
pub mod export;
mod ffi;
#[cfg(deferred_gdal)]
mod library;
mod messages;
mod names;
mod ogr;
pub mod raster;
mod secrets;
pub mod toml_file;
pub mod vector;
mod wgs84;
