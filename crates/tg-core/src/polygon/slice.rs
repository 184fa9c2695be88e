//! Cutting rings into parallel strips, in one pass and in exact integers.

use std::collections::BTreeMap;

use crate::lattice::Point;

/// Rings to be read by the even-odd rule. They may cross, and run along each other.
pub(super) type Rings = Vec<Vec<Point>>;

/// The coordinate that tells one strip from the next.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    X,
    Y,
}

impl Axis {
    /// Swaps the coordinates, if need be, so that this axis is `x`. It is its own inverse.
    pub(super) fn first(self, point: Point) -> Point {
        match self {
            Self::X => point,
            Self::Y => Point::new(point.y, point.x),
        }
    }
}

/// Cuts `rings` at every multiple of `step`. Strip `k` starts at `k * step`.
///
/// Where a ring leaves a strip, it follows the strip's side to where it comes back. That keeps the parity of every
/// place in the strip, and takes time linear in the number of points and cuts, however many strips there are.
pub(super) fn slice(rings: Rings, axis: Axis, step: i64) -> BTreeMap<i64, Rings> {
    let mut strips = BTreeMap::<i64, Rings>::new();
    for ring in rings.into_iter().filter(|ring| ring.len() >= 3) {
        let values = ring.iter().map(|&point| axis.first(point).x);
        let (low, high) = values.fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (first, last) = (low.div_euclid(step), (high - 1).div_euclid(step));
        if first == last {
            strips.entry(first).or_default().push(ring);
        } else if first < last {
            for (strip, part) in (first..).zip(distribute(&ring, axis, step, first, last)) {
                strips.entry(strip).or_default().push(part);
            }
        }
    }
    strips
}

/// The part of `ring` in each strip from `first` to `last`. A point on a border goes to both sides.
fn distribute(ring: &[Point], axis: Axis, step: i64, first: i64, last: i64) -> Rings {
    let mut parts = vec![Vec::new(); (last - first + 1) as usize];
    let mut add = |point: Point| {
        for strip in (point.x - 1).div_euclid(step).max(first)..=point.x.div_euclid(step).min(last) {
            parts[(strip - first) as usize].push(axis.first(point));
        }
    };
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let (from, to) = (axis.first(from), axis.first(to));
        add(from);
        cuts([from, to], step, &mut add);
    }
    parts
}

/// Visits the points between the ends of an edge where `x` is a multiple of `step`, in the edge's order.
pub(super) fn cuts([from, to]: [Point; 2], step: i64, visit: impl FnMut(Point)) {
    let (low, high) = (from.min(to), from.max(to));
    let borders = low.x.div_euclid(step) + 1..=(high.x - 1).div_euclid(step);
    let cuts = borders.map(|border| crossing(low, high, border * step));
    if from == low { cuts.for_each(visit) } else { cuts.rev().for_each(visit) }
}

/// Where the edge meets `x`. Its ends come in rising order, so its direction does not change the rounding.
fn crossing(low: Point, high: Point, x: i64) -> Point {
    let (run, rise) = (i128::from(high.x - low.x), i128::from(high.y - low.y));
    let nearest = (2 * rise * i128::from(x - low.x) + run).div_euclid(2 * run);
    Point::new(x, low.y + nearest as i64)
}
