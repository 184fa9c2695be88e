//! The projection onto a local east-north-up (ENU) frame, in metres. It works at the poles and across longitude 180.

use tg_core::geodesy::{LonLat, TangentPlane, Vector};

use super::axis::Axis;
use super::planar::Xy;

/// The straight distance between two places, in metres.
pub(crate) fn distance(from: LonLat, to: LonLat) -> f64 {
    (from.at_height(0.0).to_cartesian() - to.at_height(0.0).to_cartesian()).length()
}

/// The same meridian as `lon`, within half a turn of `near`.
pub(crate) fn unwrapped(lon: f64, near: f64) -> f64 {
    lon - 360.0 * ((lon - near) / 360.0).round()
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
pub(crate) struct Projection(TangentPlane);

impl Projection {
    pub(crate) fn new(origin: LonLat) -> Self {
        Self(TangentPlane::new(origin))
    }

    pub(crate) fn project(&self, place: LonLat) -> Xy {
        self.0.project(place.at_height(0.0).to_cartesian()).into()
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
        let start = place.at_height(0.0).to_cartesian();
        let ahead = start + TangentPlane::new(place).direction(east, north, 0.0) * 1000.0;
        Axis::between(self.0.project(start).into(), self.0.project(ahead).into()).0
    }

    /// The corners of a rectangle, anticlockwise from the rear left.
    pub(crate) fn corners(&self, rectangle: Rectangle) -> [Xy; 4] {
        self.axis(rectangle.centre, rectangle.heading).centred(rectangle.length, rectangle.width)
    }
}
