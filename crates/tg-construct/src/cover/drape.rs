//! Draping long polygon edges over the ground. Left straight, they would cut through hills and bridge valleys.

use tg_core::lattice::Point;

use crate::geometry::{Perimeter, lerp, point_between};
use crate::heights::Elevation;

/// Grid steps, about 50 m, between the places where an edge is compared with the ground.
const PROBE_SPACING: i64 = 45_000;

/// An edge with fewer probes is left whole: it is no longer than the triangles of a fine fit.
const MIN_PROBES: i64 = 5;

/// Metres that an edge may lie above or below the ground.
const TOLERANCE: f64 = 8.0;

/// The ring, with points added where its edges leave the ground. Two rings split a shared edge alike.
pub(super) fn ring(ring: &[Point], elevation: &Elevation, perimeter: &Perimeter) -> Vec<Point> {
    let mut draped = Vec::with_capacity(ring.len());
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        draped.push(from);
        // The sides of the tile have fitted points of their own.
        if probe_count(from, to) >= MIN_PROBES && elevation.grid().is_some() && !perimeter.has_on_one_side(from, to) {
            let first = draped.len();
            split(from.min(to), from.max(to), elevation, &mut draped);
            if to < from {
                draped[first..].reverse();
            }
        }
    }
    elevation.banks.drape(draped, perimeter, &|point| elevation.height(point))
}

fn probe_count(from: Point, to: Point) -> i64 {
    (to.x - from.x).abs().max((to.y - from.y).abs()) / PROBE_SPACING
}

/// Adds the point of the edge that is furthest from the ground, and recurses into both parts.
fn split(from: Point, to: Point, elevation: &Elevation, points: &mut Vec<Point>) {
    let count = probe_count(from, to);
    if count < MIN_PROBES {
        return;
    }
    let (start, end) = (elevation.height(from), elevation.height(to));
    let probes = (1..count).map(|probe| probe as f64 / count as f64).map(|fraction| {
        let point = point_between(from, to, fraction);
        ((elevation.height(point) - lerp(start, end, fraction)).abs(), point)
    });
    if let Some((_, worst)) =
        probes.filter(|&(error, _)| error > TOLERANCE).max_by(|one, other| one.0.total_cmp(&other.0))
    {
        split(from, worst, elevation, points);
        points.push(worst);
        split(worst, to, elevation, points);
    }
}
