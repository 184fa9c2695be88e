//! Height fields to brush terrain for Quake-family maps.
