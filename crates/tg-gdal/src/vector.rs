//! Vector sources to chopped polygons.
//!
//! [`decode`] reads a [`Source`] and applies [`Rule`]s to its features. Its result can be written to a work folder, or
//! taken bucket by bucket.

mod column;
mod cutter;
mod decode;
mod decoded;
mod faults;
mod job;
mod metres;
mod pass;
mod patterns;
mod plan;
mod projection;
mod query;
mod rules;
mod selector;
mod shapefile;
mod shapes;
mod source;

pub use decode::{Options, decode};
pub use decoded::Decoded;
pub use metres::Metres;
pub use rules::{AreaType, Folder, Rule, read_rules, shipped_rules};
pub use source::Source;
