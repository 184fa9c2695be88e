//! What every tool shares: buckets, geodesy, elevation grids, polygons and their files. No GDAL.
//!
//! Coordinates are WGS84 degrees, longitude first; heights are metres.

pub mod bucket;
pub mod bytes;
mod error;
pub mod files;
pub mod fit;
pub mod geodesy;
pub mod grid;
pub mod gzip;
pub mod lattice;
pub mod polygon;
pub mod report;
pub mod surface;
pub mod system;
pub mod text;
pub mod toml_file;

pub use error::{Cause, FileError};
