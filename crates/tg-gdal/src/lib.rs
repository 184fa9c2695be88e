//! Rasters and vector sources, through GDAL.

pub mod raster;
pub mod vector;
