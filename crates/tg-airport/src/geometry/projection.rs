//! The projection onto a local east-north-up (ENU) frame, in metres. It works at the poles and across longitude 180.

use tg_core::geodesy::{EnuFrame, LonLat, Vector};

use super::axis::Axis;
use super::planar::Xy;

/// The straight distance between two places, in metres.
pub(crate) fn distance(from: LonLat, to: LonLat) -> f64 {
    (from.at_height(0.0).to_ecef() - to.at_height(0.0).to_ecef()).length()
}

/// A rectangle on the earth. Its length lies along its heading.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub(crate) centre: LonLat,
    pub(crate) heading: f64,
    pub(crate) length: f64,
    pub(crate) width: f64,
}

/// Between longitude and latitude and the east and north of an ENU frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Projection(EnuFrame);

impl Projection {
    pub(crate) fn new(origin: LonLat) -> Self {
        Self(EnuFrame::new(origin))
    }

    pub(crate) fn project(&self, place: LonLat) -> Xy {
        self.0.project(place.at_height(0.0).to_ecef()).into()
    }

    pub(crate) fn place(&self, at: Xy) -> LonLat {
        self.0.unproject(at.into())
    }

    /// The ECEF direction that is `level` in plan view and rises by `up`.
    pub(crate) fn direction(&self, level: Xy, up: f64) -> Vector {
        self.0.direction(level.x, level.y, up)
    }

    /// The axis through `place` along a heading. Away from the origin, north is not the y axis.
    pub(crate) fn axis(&self, place: LonLat, heading: f64) -> Axis {
        let (east, north) = libm::sincos(heading.to_radians());
        let start = place.at_height(0.0).to_ecef();
        let ahead = start + EnuFrame::new(place).direction(east, north, 0.0) * 1000.0;
        Axis::between(self.0.project(start).into(), self.0.project(ahead).into()).0
    }

    /// The corners of a rectangle, anticlockwise from the rear left.
    pub(crate) fn corners(&self, rectangle: Rectangle) -> [Xy; 4] {
        self.axis(rectangle.centre, rectangle.heading).centred(rectangle.length, rectangle.width)
    }
}
