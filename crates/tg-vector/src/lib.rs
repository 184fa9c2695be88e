//! Features from any source, selected by rules and cut to buckets. No GDAL.
//!
//! A [`Source`] reads [`Feature`]s, and a [`Selector`](select::Selector) finds the [`Rule`]s that take each. Until then
//! lines are lines. [`decode`] gives them their width, and cuts everything into polygons for `tg-construct`.

mod chains;
mod coast;
pub mod cover;
mod cut;
mod decode;
mod feature;
mod options;
pub mod osm;
mod rules;
pub mod select;
pub mod shapefile;
pub mod source;

pub use cut::Decoded;
pub use decode::decode;
pub use feature::{Attributes, Feature, FeatureError, Layer};
pub use options::{Area, Options};
pub use rules::{AreaType, Folder, Metres, Rule, ValueError, read_rules, shipped_rules};
pub use source::Source;
