//! The outline of a graded area.

use tg_core::lattice::Point;

/// A point of an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    pub(super) point: Point,
    pub(super) height: f64,
    /// Metres above the terrain.
    pub(super) offset: f64,
}

impl Station {
    /// A point at `height`, where the terrain is at `terrain`.
    pub fn new(point: Point, height: f64, terrain: f64) -> Self {
        Self { point, height, offset: height - terrain }
    }
}

/// A closed outline, with the graded area to its left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GradedRing {
    /// The id of its airport: one word, which a ring needs before it is written.
    pub airport: String,
    pub(super) stations: Vec<Station>,
}

impl GradedRing {
    /// The first station is not repeated at the end.
    pub fn new(stations: Vec<Station>) -> Self {
        Self { airport: String::new(), stations }
    }

    /// Where its stations are.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.stations.iter().map(|station| station.point)
    }
}
