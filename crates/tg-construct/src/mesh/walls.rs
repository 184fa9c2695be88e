//! Easing the walls near an airport.
//!
//! Its outline, clearing and banks put many vertices close to long edges. A vertex that misses such an edge's height
//! by a metre makes the thin triangle between them a wall, on ground that is gentle.

use tg_core::lattice::Point;

use super::TileMesh;
use crate::geometry::{Offset, Scale, centre};
use crate::heights::Elevation;
use crate::input::Class;

/// A wall is steeper than this, as rise over run, and taller than this many metres.
const WALL_SLOPE: f64 = 0.95;
const WALL_HEIGHT: f64 = 2.5;

/// The slope that a wall is eased to.
const EASED_SLOPE: f64 = 0.8;

/// Where the data is steeper than this over one of these distances, in metres, a wall is a real cliff.
const STEEP_DATA: f64 = 0.7;
const SLOPE_RADII: [f64; 2] = [4.0, 30.0];

/// Easing one triangle may steepen the next.
const MOST_SWEEPS: u8 = 30;

/// Metres by which a corner may leave its triangle's range in each of the first sweeps. The only free one may be the highest.
const OVERSHOOT: f64 = 1.0;
const OVERSHOOTING_SWEEPS: u8 = 3;

/// Changes the heights of the corners of walls. Those of water, and those that are not `is_free`, stay.
pub(super) fn ease(mesh: &mut TileMesh, elevation: &Elevation, scale: Scale, is_free: impl Fn(usize, Point) -> bool) {
    if elevation.banks.is_empty() {
        return;
    }
    let TileMesh { points, heights, triangles, .. } = mesh;
    let (mut is_wet, mut near) = (vec![false; points.len()], Vec::new());
    for (corners, area) in triangles.iter() {
        let corners = corners.map(|corner| corner as usize);
        let [a, b, c] = corners.map(|corner| points[corner]);
        if matches!(area.class, Class::Sea | Class::Lake | Class::Stream) {
            corners.iter().for_each(|&corner| is_wet[corner] = true);
        } else if elevation.banks.is_near(a, b) || elevation.banks.is_near(c, c) {
            near.push(corners);
        }
    }
    let (lowest, highest) = range(near.iter().flatten().map(|&corner| heights[corner]));
    // A triangle is looked at again only while its corners change.
    let mut last_sweep = vec![0; points.len()];
    for sweep in 0..MOST_SWEEPS {
        let overshoot = if sweep < OVERSHOOTING_SWEEPS { OVERSHOOT } else { 0.0 };
        let mut has_changed = false;
        for corners in &near {
            if corners.iter().all(|&corner| last_sweep[corner] < sweep) {
                continue;
            }
            let facet = Facet { points: corners.map(|at| points[at]), heights: corners.map(|at| heights[at]) };
            if let Some(eased) = facet.eased(scale, overshoot, |corner| {
                !is_wet[corners[corner]] && is_free(corners[corner], facet.points[corner])
            }) && !is_steep(centre(facet.points), elevation, scale)
            {
                corners.iter().zip(eased).for_each(|(&corner, height)| heights[corner] = height.clamp(lowest, highest));
                corners.iter().for_each(|&corner| last_sweep[corner] = sweep + 1);
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
}

fn range(heights: impl IntoIterator<Item = f64>) -> (f64, f64) {
    heights.into_iter().fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)))
}

fn is_steep(point: Point, elevation: &Elevation, scale: Scale) -> bool {
    let height = |east, north| elevation.data_height(scale.moved(point, Offset(east, north)));
    SLOPE_RADII.into_iter().any(|radius| {
        let rise = Offset(height(radius, 0.0) - height(-radius, 0.0), height(0.0, radius) - height(0.0, -radius));
        rise.length() > STEEP_DATA * 2.0 * radius
    })
}

struct Facet {
    points: [Point; 3],
    heights: [f64; 3],
}

impl Facet {
    /// If it is a wall, the least change of its free corners that eases it.
    fn eased(&self, scale: Scale, overshoot: f64, is_free: impl Fn(usize) -> bool) -> Option<[f64; 3]> {
        let &Self { points, heights } = self;
        let ((low, high), twice_area) = (range(heights), 2.0 * scale.area(points));
        if high - low <= WALL_HEIGHT || twice_area <= 0.0 {
            return None;
        }
        // What a metre of height at each corner adds to the gradient.
        let pulls = [0, 1, 2].map(|corner| {
            let Offset(east, north) = scale.offset(points[(corner + 1) % 3], points[(corner + 2) % 3]);
            Offset(-north / twice_area, east / twice_area)
        });
        let rise = |part: fn(Offset) -> f64| (0..3).map(|corner| part(pulls[corner]) * (heights[corner] - low)).sum();
        let gradient = Offset(rise(|pull| pull.0), rise(|pull| pull.1));
        let slope = gradient.length();
        if slope <= WALL_SLOPE {
            return None;
        }
        let effects = [0, 1, 2].map(|corner| if is_free(corner) { pulls[corner].dot(gradient) / slope } else { 0.0 });
        let weight: f64 = effects.iter().map(|effect| effect * effect).sum();
        let eased = |corner: usize| heights[corner] - (slope - EASED_SLOPE) * effects[corner] / weight;
        (weight > 0.0).then(|| [0, 1, 2].map(|corner| eased(corner).clamp(low - overshoot, high + overshoot)))
    }
}
