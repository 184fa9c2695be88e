//! `ogr_decode`.
