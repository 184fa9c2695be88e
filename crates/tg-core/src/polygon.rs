//! Chopped polygons: land cover, roads and airport outlines, cut to buckets.

mod chop;
mod file;
mod holes;
mod layering;
mod line;
mod outline;
mod repair;
mod slice;
mod spool;
mod store;
mod stroke;
mod transaction;

use std::sync::Arc;

pub use chop::chop;
pub use file::{PolygonFile, read, write};
pub use holes::{HoleOwner, assign_holes};
pub use layering::{Layering, Role};
pub use line::chop_cliff;
pub use outline::{ShapeError, square, subdivide};
pub use spool::Spool;
pub use store::{CLIFFS, FileKind, append, files_of, is_polygon_file};
pub use stroke::{LineTexture, stroke};
pub use transaction::Transaction;

use crate::geodesy::{LonLat, Position};

/// One area of one type. A place is inside if an odd number of rings surround it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polygon {
    /// Outlines and holes. There may be several outlines.
    pub rings: Vec<Ring>,
    /// How its texture is laid.
    pub texture: Texture,
    /// A name from the priorities file.
    pub area_type: Arc<str>,
    /// What made it, such as an airport's id, or else its [`Layering`]. Stored in the material field, which TerraGear
    /// ignores.
    pub source: String,
    /// Whether the terrain must take the heights of its points, as it must for an airport's hole.
    pub keeps_heights: bool,
}

impl Polygon {
    /// A polygon with no source, whose heights are ignored.
    pub fn new(area_type: Arc<str>, rings: Vec<Ring>, texture: Texture) -> Self {
        Self { rings, texture, area_type, source: String::new(), keeps_heights: false }
    }
}

/// A closed line. The first point is not repeated.
#[derive(Clone, Debug, PartialEq)]
pub struct Ring {
    /// Anticlockwise for an outline, clockwise for a hole.
    pub points: Vec<Position>,
    /// Whether it is a hole.
    pub is_hole: bool,
}

impl Ring {
    /// An outline through `places`, at height 0.
    pub fn through(places: impl IntoIterator<Item = LonLat>) -> Self {
        Self { points: places.into_iter().map(|place| place.at_height(0.0)).collect(), is_hole: false }
    }
}

/// How texture coordinates follow from a vertex's position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Texture {
    /// By longitude and latitude, a unit to the kilometre (method 0).
    Geographic {
        /// The latitude of the bucket's centre.
        centre_lat: f64,
    },
    /// In a local frame, and clamped on neither axis, one or both (methods 1 to 4).
    Framed {
        /// The frame.
        frame: Frame,
        /// The least and greatest u.
        clamp_u: Option<[f64; 2]>,
        /// The least and greatest v.
        clamp_v: Option<[f64; 2]>,
    },
    /// u by distance along a line and v by height, a unit to the kilometre (method 5).
    Cliff {
        /// Only its reference and heading count.
        frame: Frame,
        /// Metres of line before the reference.
        start_distance: f64,
    },
}

impl Texture {
    /// Method 0 for a polygon that is yet to be cut: [`chop`] fills in the latitude.
    pub const GEOGRAPHIC: Self = Self::Geographic { centre_lat: 0.0 };
}

/// A rectangle on the ground that carries a texture.
///
/// At `f` metres ahead of the reference and `r` to its right, u = u0 - (u1 - u0) r / width and
/// v = v0 - (v1 - v0) f / length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Where u is u0 and v is v0.
    pub reference: LonLat,
    /// Metres.
    pub width: f64,
    /// Metres.
    pub length: f64,
    /// Degrees clockwise from north.
    pub heading: f64,
    /// u0 and u1.
    pub u: [f64; 2],
    /// v0 and v1.
    pub v: [f64; 2],
}
