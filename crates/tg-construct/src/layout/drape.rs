//! Laying long polygon edges on the ground. Left straight, they would cut through hills and bridge valleys.

use tg_core::lattice::Point;

use crate::border::Perimeter;
use crate::relief::Relief;
use crate::scale::{blend, point_between};

/// Grid steps, about 50 m, between the places where an edge is compared with the ground.
const PROBE_SPACING: i64 = 45_000;

/// Edges of fewer probes are no longer than the triangles of a fine fit.
const MIN_PROBES: i64 = 5;

/// Metres that an edge may lie above or below the ground.
const TOLERANCE: f64 = 8.0;

/// The ring, with points added where its edges leave the ground. Two rings split a shared edge alike.
pub(super) fn ring(ring: &[Point], relief: &Relief, perimeter: &Perimeter) -> Vec<Point> {
    let mut draped = Vec::with_capacity(ring.len());
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        draped.push(from);
        // The sides of the tile have fitted points of their own.
        if probe_count(from, to) >= MIN_PROBES && relief.grid().is_some() && !perimeter.has_on_one_side(from, to) {
            let first = draped.len();
            split(from.min(to), from.max(to), relief, &mut draped);
            if to < from {
                draped[first..].reverse();
            }
        }
    }
    draped
}

fn probe_count(from: Point, to: Point) -> i64 {
    (to.x - from.x).abs().max((to.y - from.y).abs()) / PROBE_SPACING
}

/// Adds the point of the edge that is furthest from the ground, and goes on with both parts.
fn split(from: Point, to: Point, relief: &Relief, points: &mut Vec<Point>) {
    let count = probe_count(from, to);
    if count < MIN_PROBES {
        return;
    }
    let (start, end) = (relief.height(from), relief.height(to));
    let probes = (1..count).map(|probe| probe as f64 / count as f64).map(|fraction| {
        let point = point_between(from, to, fraction);
        ((relief.height(point) - blend(start, end, fraction)).abs(), point)
    });
    if let Some((_, worst)) =
        probes.filter(|&(error, _)| error > TOLERANCE).max_by(|one, other| one.0.total_cmp(&other.0))
    {
        split(from, worst, relief, points);
        points.push(worst);
        split(worst, to, relief, points);
    }
}
