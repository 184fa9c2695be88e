//! `gdalchop`.
