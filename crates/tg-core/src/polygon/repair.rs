//! Turning any rings, read by the even-odd rule, into outlines and holes that do not cross.
//!
//! The engine is the one beneath `geo`'s boolean operations. Used directly it stays on our grid, and keeps points that
//! lie in a straight line, which a neighbouring polygon may share.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::Solver;
use i_overlay::i_float::int::point::IntPoint;

use super::Ring;
use super::slice::Rings;
use crate::lattice::Point;

/// The anticlockwise outlines of the area inside `rings`, each followed by its clockwise holes.
///
/// All points must be within 2^30 steps, over 10 degrees, of `origin`.
pub(super) fn repair(rings: &Rings, origin: Point) -> Vec<Ring> {
    if let [ring] = &rings[..]
        && let Some(outline) = convex_outline(ring)
    {
        return vec![outline];
    }
    let capacity = rings.iter().map(Vec::len).sum();
    let mut overlay = Overlay::<i32>::new_custom(capacity, IntOverlayOptions::keep_all_points(), Solver::default());
    for ring in rings {
        let points = ring.iter().map(|point| IntPoint::new((point.x - origin.x) as i32, (point.y - origin.y) as i32));
        overlay.add_path_iter(points, ShapeType::Subject);
    }
    let place = |point: IntPoint| Point::new(origin.x + i64::from(point.x), origin.y + i64::from(point.y)).lon_lat();
    let shapes = overlay.overlay(OverlayRule::Subject, FillRule::EvenOdd);
    let numbered = shapes.into_iter().flat_map(|shape| shape.into_iter().enumerate());
    numbered.map(|(number, ring)| Ring { is_hole: number > 0, ..Ring::through(ring.into_iter().map(place)) }).collect()
}

/// Most rings are convex triangles or quadrilaterals. Like any other, they start at their least point, so that neither the
/// start nor the direction of a source's ring shows in the files.
fn convex_outline(ring: &[Point]) -> Option<Ring> {
    let count = Some(ring.len()).filter(|count| matches!(count, 3 | 4))?;
    let turn = |corner: usize| {
        let [a, b, c] = [0, 1, 2].map(|ahead| ring[(corner + ahead) % count]);
        ((b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x)).signum()
    };
    let step = match (0..count).map(turn).sum::<i64>() / count as i64 {
        1 => 1,
        -1 => count - 1,
        _ => return None,
    };
    let start = (0..count).min_by_key(|&corner| ring[corner])?;
    Some(Ring::through((0..count).map(|corner| ring[(start + corner * step) % count].lon_lat())))
}
