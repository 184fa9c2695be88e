//! Points, rings and the millimetre grid in two dimensions.

use geo::Vector2DOps;
use tg_core::lattice::Point;

/// Metres east and north of the projection's origin, or a direction.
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
