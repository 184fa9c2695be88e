//! Where a straight line runs through a convex ring.

use geo::{Coord, Vector2DOps};

/// The least and the greatest `t` at which `start + direction * t` is on the ring, unless the line passes it by.
pub(super) fn chord(ring: &[Coord], start: Coord, direction: Coord) -> Option<[f64; 2]> {
    let mut chord = [f64::INFINITY, f64::NEG_INFINITY];
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|point| direction.wedge_product(point - start));
        if (before > 0.0) != (after > 0.0) {
            let crossing = from - start + (to - from) * (before / (before - after));
            let along = crossing.dot_product(direction) / direction.magnitude_squared();
            chord = [chord[0].min(along), chord[1].max(along)];
        }
    }
    (chord[0] < chord[1]).then_some(chord)
}
