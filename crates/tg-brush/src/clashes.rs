//! Warnings about a surface that does not go with the map that it is added to.

use tg_core::report::Reporter;

use crate::Terrain;
use crate::geometry::{Bounds, Point};
use crate::map::Existing;
use crate::skybox::PLAYER_RADIUS;

/// Names the first player start and the first light that the surface covers.
///
/// `solid` is the surface's own bounds, and `rise_within` gives the highest ground in an area.
pub(crate) fn warn_of_burial(
    terrain: &Terrain,
    solid: Bounds,
    rise_within: impl Fn(Bounds) -> i32,
    existing: &Existing,
    reporter: &dyn Reporter,
) {
    let [feet, head] = terrain.profile.feet_and_head;
    // A player may touch the surface.
    let player =
        Bounds { min: [-PLAYER_RADIUS, -PLAYER_RADIUS, -feet], max: [PLAYER_RADIUS, PLAYER_RADIUS, head] }.grown(-1);
    let point = Bounds::between([0; 3], [0; 3]);
    for (what, origins, size) in [("player start", &existing.starts, player), ("light", &existing.lights, point)] {
        let is_buried = |origin: &&Point| {
            let corner =
                |offset: Point| terrain.settings.plane.to_surface([0, 1, 2].map(|axis| origin[axis] + offset[axis]));
            let body = Bounds::between(corner(size.min), corner(size.max));
            body.meets(solid) && rise_within(body) > body.min[2]
        };
        if let Some([x, y, z]) = origins.iter().find(is_buried) {
            reporter.warn(&format_args!("the surface buries the {what} at {x} {y} {z}"));
        }
    }
}

/// It is usual for a wall to sink into the floor, and for the backs of brushes to stick out, so neither counts.
pub(crate) fn warn_of_leaving_the_sky(
    terrain: &Terrain,
    mut solid: Bounds,
    existing: &Existing,
    reporter: &dyn Reporter,
) {
    let Some(sky) = existing.sky else { return };
    // The sky may be no more than a lid on solid walls.
    let room = existing.solids.iter().copied().fold(sky, Bounds::union);
    let rises = || terrain.heights.rises.iter().copied();
    (solid.min[2], solid.max[2]) = (rises().fold(i32::MAX, i32::min), rises().fold(i32::MIN, i32::max));
    let mut front = terrain.settings.plane.bounds_to_world(solid);
    front.min[2] = front.max[2];
    if room.union(front) != room {
        reporter.warn(&"the surface reaches outside the map's sky box");
    }
}
