//! Describing, checking, drawing, exporting and comparing terrain files.
//!
//! Each operation takes one file or a whole folder, recognises the files by their names, and reports one that it
//! cannot read without giving up on the others.
//!
//! ```
//! use std::fmt::Display;
//!
//! struct Stderr;
//!
//! impl tg_core::report::Reporter for Stderr {
//!     fn warn(&self, message: &dyn Display) {
//!         eprintln!("warning: {message}");
//!     }
//!
//!     fn fail(&self, error: &dyn Display) {
//!         eprintln!("error: {error}");
//!     }
//! }
//!
//! let scenery = tempfile::tempdir()?;
//! std::fs::write(scenery.path().join("645383.stg"), "OBJECT_BASE 645383.btg\n")?;
//! let mut findings = Vec::new();
//! let totals = tg_inspect::check(scenery.path(), None, &Stderr, |finding| findings.push(finding.to_string()))?;
//! assert!(!totals.is_sound() && findings[0].contains("names a file that is not there"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bucket;
mod catalogue;
mod cell;
mod check;
mod content;
mod diff;
mod export;
mod extent;
mod grid;
mod info;
mod model;
mod objects;
mod palette;
mod render;

pub use bucket::BucketFacts;
pub use check::{CheckSettings, CheckTotals, Finding, KnownMaterials, Warnings, check, check_with, write_geojson};
pub use diff::{Differences, diff};
pub use export::{Format, export};
pub use info::{Info, info};
pub use render::{Camera, RenderSettings, render};

/// A picture or raster that is too large to make.
#[derive(Debug, thiserror::Error)]
#[error("{} by {} pixels are more than the limit of {limit}", size[0], size[1])]
struct TooManyPixels {
    size: [f64; 2],
    limit: f64,
}

/// `value` rounded to `decimals`, and never -0.
fn rounded(value: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (value * scale).round() / scale + 0.0
}

/// Names come from the input, and must not break a line or send escape codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
