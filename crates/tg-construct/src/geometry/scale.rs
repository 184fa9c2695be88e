//! Lengths in metres, within one tile.

use serde::{Deserialize, Serialize};
use tg_core::bucket::Bucket;
use tg_core::geodesy::metres_per_degree;
use tg_core::lattice::{Point, UNITS_PER_DEGREE};

/// Metres in a step of the world grid, at the middle of a tile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Scale {
    east: f64,
    north: f64,
}

/// Metres to the east and to the north.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offset(pub(crate) f64, pub(crate) f64);

impl Scale {
    pub(crate) fn of(bucket: Bucket) -> Self {
        let [east, north] = metres_per_degree(bucket.centre().lat).map(|metres| metres / UNITS_PER_DEGREE as f64);
        Self { east, north }
    }

    pub(crate) fn offset(self, from: Point, to: Point) -> Offset {
        Offset((to.x - from.x) as f64 * self.east, (to.y - from.y) as f64 * self.north)
    }

    pub(crate) fn distance(self, from: Point, to: Point) -> f64 {
        self.offset(from, to).length()
    }

    /// The grid point nearest to `offset` from `point`.
    pub(crate) fn moved(self, point: Point, offset: Offset) -> Point {
        Point::new(point.x + (offset.0 / self.east).round() as i64, point.y + (offset.1 / self.north).round() as i64)
    }

    /// Square metres; positive if the corners run anticlockwise.
    pub(crate) fn area(self, corners: [Point; 3]) -> f64 {
        twice_area(corners) as f64 * self.east * self.north / 2.0
    }

    /// The least height of a triangle.
    pub(crate) fn width(self, [a, b, c]: [Point; 3]) -> f64 {
        2.0 * self.area([a, b, c]) / self.distance(a, b).max(self.distance(b, c)).max(self.distance(c, a))
    }

    /// How far along the line from `start` (0) to `end` (1) the foot of `point` lies, and how far to its left `point` is.
    pub(crate) fn beside(self, [start, end]: [Point; 2], point: Point) -> (f64, f64) {
        let line = self.offset(start, end);
        (line.dot(self.offset(start, point)) / line.dot(line), 2.0 * self.area([start, end, point]) / line.length())
    }
}

impl Offset {
    pub(crate) fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

/// Exact for points of one tile; positive if the corners run anticlockwise.
pub(crate) fn twice_area([a, b, c]: [Point; 3]) -> i64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// The middle of a triangle.
pub(crate) fn centre([a, b, c]: [Point; 3]) -> Point {
    Point::new((a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3)
}

/// The value at `fraction` of the way from `start` to `end`.
pub(crate) fn lerp(start: f64, end: f64, fraction: f64) -> f64 {
    start + (end - start) * fraction
}

/// The grid point nearest to `fraction` of the way from `start` to `end`.
pub(crate) fn point_between(start: Point, end: Point, fraction: f64) -> Point {
    let part = |from: i64, to: i64| from + ((to - from) as f64 * fraction).round() as i64;
    Point::new(part(start.x, end.x), part(start.y, end.y))
}
