//! The flat map, in metres, on which one airport is laid out. It works at the poles and across longitude 180.

use geo::Vector2DOps;
use tg_core::geodesy::{LonLat, TangentPlane, Vector};
use tg_core::lattice::Point;

use crate::airport::Rectangle;

/// Metres east and north of the plane's origin, or a direction.
pub(crate) type Xy = geo::Coord<f64>;

/// Lengths by the square root. geo's come from the C library's `hypot`, which is slow and differs between systems.
pub(crate) trait Measured: Sized {
    fn length(self) -> f64;

    /// The same direction with a length of 1, if there is one.
    fn unit(self) -> Option<Self>;
}

impl Measured for Xy {
    fn length(self) -> f64 {
        self.magnitude_squared().sqrt()
    }

    fn unit(self) -> Option<Self> {
        Some(self / self.length()).filter(|unit| unit.is_finite())
    }
}

/// Meshes and outlines are built on a grid of millimetres.
pub(crate) const STEPS_PER_METRE: f64 = 1000.0;

pub(crate) fn to_grid(at: Xy) -> Point {
    Point::new((at.x * STEPS_PER_METRE).round() as i64, (at.y * STEPS_PER_METRE).round() as i64)
}

pub(crate) fn from_grid(point: Point) -> Xy {
    Xy { x: point.x as f64, y: point.y as f64 } / STEPS_PER_METRE
}

/// The straight distance between two places, in metres.
pub(crate) fn distance(from: LonLat, to: LonLat) -> f64 {
    (from.at_height(0.0).to_cartesian() - to.at_height(0.0).to_cartesian()).length()
}

/// The same meridian as `lon`, within half a turn of `near`.
pub(crate) fn unwrapped(lon: f64, near: f64) -> f64 {
    lon - 360.0 * ((lon - near) / 360.0).round()
}

/// The members of a ring, each with the next.
pub(crate) fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().skip(1).chain(ring.first().copied()))
}

/// The least and the greatest coordinates.
pub(crate) fn bounds(points: impl IntoIterator<Item = Xy>) -> [Xy; 2] {
    let far = Xy { x: f64::INFINITY, y: f64::INFINITY };
    points.into_iter().fold([far, -far], |[low, high], at| {
        [Xy { x: low.x.min(at.x), y: low.y.min(at.y) }, Xy { x: high.x.max(at.x), y: high.y.max(at.y) }]
    })
}

/// The ends of `count` equal steps from `from` to `to`.
pub(crate) fn steps(from: Xy, to: Xy, count: usize) -> impl Iterator<Item = Xy> {
    (1..=count).map(move |step| if step == count { to } else { from + (to - from) * (step as f64 / count as f64) })
}

/// The ends of the equal steps, each at least `spacing` long, into which the sides of `ring` divide.
pub(crate) fn spaced_round(ring: &[Xy], spacing: f64) -> impl Iterator<Item = Xy> {
    edges(ring).flat_map(move |(from, to)| steps(from, to, whole_times(spacing, (to - from).length())))
}

/// How often `part` fits in `length`. A length that rounding left a hair short still counts in full.
pub(crate) fn whole_times(part: f64, length: f64) -> usize {
    ((length + 1e-6) / part) as usize
}

/// `ring` with no side longer than `longest`.
pub(crate) fn subdivided(ring: &[Xy], longest: f64) -> Vec<Xy> {
    edges(ring).flat_map(|(from, to)| steps(from, to, ((to - from).length() / longest) as usize + 1)).collect()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane(TangentPlane);

impl Plane {
    pub(crate) fn new(origin: LonLat) -> Self {
        Self(TangentPlane::new(origin))
    }

    pub(crate) fn project(&self, place: LonLat) -> Xy {
        self.0.project(place.at_height(0.0).to_cartesian()).into()
    }

    pub(crate) fn place(&self, at: Xy) -> LonLat {
        self.0.unproject(at.into())
    }

    /// The earth-centred direction that is `level` on the map and rises by `up`.
    pub(crate) fn direction(&self, level: Xy, up: f64) -> Vector {
        self.0.direction(level.x, level.y, up)
    }

    /// The axis through `place` along a heading. Away from the origin, north is not the plane's y axis.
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
