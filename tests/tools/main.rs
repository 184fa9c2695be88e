//! Tests that drive the real programs in scratch folders, a module for each tool.

#![allow(clippy::unwrap_used, reason = "a test should stop at the first surprise")]

mod choppers;
mod every_tool;
mod fine_elevation;
mod gdalchop;
mod genapts;
mod gensurf;
mod hgtchop;
mod ogr_decode;
mod poly2ogr;
mod released;
mod sample;
mod source_digest;
mod support;
mod terrafit;
mod tg_build;
mod tg_construct;
mod tg_fetch;
mod tg_inspect;
mod tg_vpb;
