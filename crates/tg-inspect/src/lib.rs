//! Describing, checking, drawing, exporting and comparing terrain files.
//!
//! Each operation takes one file or a whole folder, recognises the files by their names, and reports one that it
//! cannot read without giving up on the others.

mod bucket;
mod catalogue;
mod check;
mod content;
mod diff;
mod export;
mod extent;
mod info;
mod model;
mod objects;
mod palette;
mod render;

pub use bucket::BucketFacts;
pub use check::{CheckTotals, Finding, KnownMaterials, check, write_geojson};
pub use diff::{Differences, diff};
pub use export::{Format, export};
pub use info::{Info, info};
pub use render::{RenderSettings, render};

/// `value` without the digits that are only rounding, and never -0.
fn rounded(value: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (value * scale).round() / scale + 0.0
}

/// Names come from the input, and must not break a line or steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
