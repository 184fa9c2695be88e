//! Plane geometry within one tile.

mod perimeter;
mod scale;

pub(crate) use perimeter::{Along, Perimeter};
pub(crate) use scale::{Offset, Scale, centre, lerp, point_between, twice_area};
