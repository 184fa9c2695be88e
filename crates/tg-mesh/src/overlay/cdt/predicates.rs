//! The tests that a triangulation makes on its points.

use tg_core::lattice::Point;

/// Points no further apart than this, along each axis, overflow neither test.
pub(super) const MAX_SPAN: u64 = i32::MAX as u64;

/// Positive if `point` is left of the line from `from` to `to`, and 0 if it is on it.
pub(super) fn orientation(from: Point, to: Point, point: Point) -> i64 {
    (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)
}

/// Whether `point` is inside the circle through three anticlockwise corners, and not on it.
pub(super) fn is_in_circle([a, b, c]: [Point; 3], point: Point) -> bool {
    let term = |corner: Point, from, to| {
        let (x, y) = (corner.x - point.x, corner.y - point.y);
        i128::from(x * x + y * y) * i128::from(orientation(point, from, to))
    };
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}

/// From a segment, which may be a single point.
pub(super) fn distance_squared([from, to]: [Point; 2], point: Point) -> f64 {
    let [[dx, dy], [x, y]] = [to, point].map(|end| [(end.x - from.x) as f64, (end.y - from.y) as f64]);
    let share = ((dx * x + dy * y) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
    (x - share * dx).powi(2) + (y - share * dy).powi(2)
}
