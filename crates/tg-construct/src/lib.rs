//! Elevation, polygons and airports to finished scenery tiles.
