//! Warnings about buried entities, a surface outside the sky box, and a map past the game's limits.

use tg_core::report::Reporter;

use super::skybox::PLAYER_RADIUS;
use super::summary::MapSummary;
use crate::geometry::{Bounds, Point};
use crate::mesh::Terrain;
use crate::settings::game::Profile;
use crate::settings::limits::{Limits, Lump};

/// Names the first player start and the first light that the surface covers.
///
/// `solid` is the surface's own bounds, and `max_height_within` gives the highest ground in an area.
pub(crate) fn warn_of_buried_entities(
    terrain: &Terrain,
    solid: Bounds,
    max_height_within: impl Fn(Bounds) -> i32,
    existing: &MapSummary,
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
            body.meets(solid) && max_height_within(body) > body.min[2]
        };
        if let Some([x, y, z]) = origins.iter().find(is_buried) {
            reporter.warn(&format_args!("the surface buries the {what} at {x} {y} {z}"));
        }
    }
}

/// Only the front faces count, and only sideways and upwards: walls often sink into the floor.
pub(crate) fn warn_of_leaving_the_sky(
    terrain: &Terrain,
    mut solid: Bounds,
    existing: &MapSummary,
    reporter: &dyn Reporter,
) {
    let Some(sky) = existing.sky else { return };
    // The sky may be no more than a lid on solid walls.
    let room = existing.solids.iter().copied().fold(sky, Bounds::union);
    let heights = || terrain.heights.heights.iter().copied();
    (solid.min[2], solid.max[2]) = (heights().fold(i32::MAX, i32::min), heights().fold(i32::MIN, i32::max));
    let mut front = terrain.settings.plane.bounds_to_world(solid);
    front.min[2] = front.max[2];
    if room.union(front) != room {
        reporter.warn(&"the surface reaches outside the map's sky box");
    }
}

impl Profile {
    pub(crate) fn warn_of_reach(&self, bounds: Bounds, reporter: &dyn Reporter) {
        let (title, world) = (self.title, self.limits.world);
        let reach = bounds.min.iter().chain(&bounds.max).fold(0, |reach, at| reach.max(at.abs()));
        if reach > world {
            reporter.warn(&format_args!("the map reaches {reach} units from the origin; {title}'s limit is {world}"));
        }
    }

    pub(crate) fn warn_of_brushes(&self, brushes: usize, reporter: &dyn Reporter) {
        let (title, advice) = (self.title, "use fewer divisions, or decimate");
        match self.limits {
            // A map with no brush to spare cannot be sealed.
            Limits { brushes: Some(most), .. } if brushes >= most => {
                reporter.warn(&format_args!("the map has {brushes} brushes; {title}'s limit is {most}: {advice}"));
            }
            Limits { tightest: Some(Lump { entries, size, per_brush }), .. } if brushes * per_brush > size => {
                reporter.warn(&format_args!(
                    "{brushes} brushes may compile to {} {entries}; {title}'s limit is {size}: {advice}",
                    brushes * per_brush
                ));
            }
            _ => {}
        }
    }

    pub(crate) fn warn_of_texture(&self, name: &str, reporter: &dyn Reporter) {
        let (title, most) = (self.title, self.limits.texture_name);
        if name.len() > most {
            reporter.warn(&format_args!("the texture {name} has {} characters; {title}'s limit is {most}", name.len()));
        }
    }
}
