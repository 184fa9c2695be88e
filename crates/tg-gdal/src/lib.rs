//! Rasters and vector sources, through GDAL.

mod ffi;
mod messages;
pub mod raster;
mod secrets;
pub mod toml_file;
pub mod vector;
