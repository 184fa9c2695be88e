//! Elevation rasters to grids.
