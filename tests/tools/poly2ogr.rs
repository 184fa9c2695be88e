//! `poly2ogr`.
