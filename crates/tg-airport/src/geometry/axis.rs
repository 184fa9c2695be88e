//! A directed line, for measuring along and across runways and painted lines.

use geo::Vector2DOps;

use super::planar::{Measured, Xy};

/// A point and a direction, from which other points are measured forward and to the right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub(crate) origin: Xy,
    /// Of length 1.
    pub(crate) ahead: Xy,
}

impl Axis {
    /// The axis from one point to another, and their distance.
    pub(crate) fn between(from: Xy, to: Xy) -> (Self, f64) {
        let ahead = (to - from).unit().unwrap_or(Xy { x: 0.0, y: 1.0 });
        (Self { origin: from, ahead }, (to - from).length())
    }

    pub(crate) fn at(self, forward: f64, right: f64) -> Xy {
        self.origin + self.ahead * forward + self.ahead.right() * right
    }

    /// How far forward and to the right a point is.
    pub(crate) fn measure(self, at: Xy) -> [f64; 2] {
        let offset = at - self.origin;
        [offset.dot_product(self.ahead), offset.wedge_product(self.ahead)]
    }

    pub(crate) fn moved(self, forward: f64, right: f64) -> Self {
        Self { origin: self.at(forward, right), ..self }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { ahead: -self.ahead, ..self }
    }

    /// The rectangle along this axis between two distances, anticlockwise from the rear left.
    pub(crate) fn strip(self, [from, to]: [f64; 2], width: f64) -> [Xy; 4] {
        let half = width / 2.0;
        [self.at(from, -half), self.at(from, half), self.at(to, half), self.at(to, -half)]
    }

    /// The rectangle around the origin, anticlockwise from the rear left.
    pub(crate) fn centred(self, length: f64, width: f64) -> [Xy; 4] {
        self.strip([-length / 2.0, length / 2.0], width)
    }
}
