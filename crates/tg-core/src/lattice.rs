//! The world-wide integer grid on which meshes are built. It holds every bucket border exactly.

use crate::geodesy::LonLat;

/// Grid steps in a degree. One step is about a millimetre.
pub const UNITS_PER_DEGREE: i64 = 100_000_000;

/// A point of an integer grid. On the world grid `x` is longitude and `y` latitude.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Steps to the east.
    pub x: i64,
    /// Steps to the north.
    pub y: i64,
}

impl Point {
    /// The point at these steps.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The nearest point of the world grid. This is the project's one rounding of positions.
    pub fn nearest(place: LonLat) -> Self {
        let round = |degrees: f64| (degrees * UNITS_PER_DEGREE as f64).round() as i64;
        Self { x: round(place.lon), y: round(place.lat) }
    }

    /// The nearest point of the box from `low` to `high`.
    pub fn clamped(self, low: Self, high: Self) -> Self {
        Self { x: self.x.max(low.x).min(high.x), y: self.y.max(low.y).min(high.y) }
    }

    /// Where this point of the world grid is.
    pub fn lon_lat(self) -> LonLat {
        LonLat::new(self.x as f64 / UNITS_PER_DEGREE as f64, self.y as f64 / UNITS_PER_DEGREE as f64)
    }
}

/// [`wrap_lon`](crate::geodesy::wrap_lon) on the world grid: from half a turn west of `near` to just under half east.
pub fn wrap_x(x: i64, near: i64) -> i64 {
    const HALF_TURN: i64 = 180 * UNITS_PER_DEGREE;
    near + (x - near + HALF_TURN).rem_euclid(2 * HALF_TURN) - HALF_TURN
}
