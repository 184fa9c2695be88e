//! One line feature.

use tg_core::geodesy::LonLat;

/// A road, railway or river.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The name by which FlightGear finds its texture.
    pub material: String,
    /// Metres.
    pub width: f64,
    /// Its centre line, of two points or more.
    pub places: Vec<LonLat>,
}
