//! Warnings about a surface outside a mapper's sky, an incomplete terrain entity, and a map past the game's limits.

use tg_core::report::Reporter;

use super::document::Document;
use super::key_list::KeyList;
use crate::geometry::Bounds;
use crate::mesh::Terrain;
use crate::settings::game::GameProfile;
use crate::settings::is_terrain_shader;
use crate::settings::limits::{Limits, Lump};

/// Only the front faces count, and only sideways and upwards: walls often sink into the floor.
pub(super) fn warn_of_leaving_the_sky(terrain: &Terrain, sky: Option<Bounds>, map: &Document, reporter: &dyn Reporter) {
    let Some(sky) = sky else { return };
    // The sky may be no more than a lid on solid walls, but nothing counts above it.
    let mut room = map.solids.iter().map(|solid| solid.bounds).fold(sky, Bounds::union);
    room.max[2] = sky.max[2];
    let is_outside = |mut front: Bounds| {
        front.min[2] = front.max[2];
        !room.contains(front)
    };
    if terrain.surfaces().map(|surface| surface.front_bounds()).any(is_outside) {
        reporter.warn(&"the surface reaches outside the map's sky box");
    }
}

/// Without them q3map stops, and q3map2 draws no face that has `texture` if that is a terrain shader.
pub(super) fn warn_of_missing_blend_keys(keys: &KeyList, texture: &str, reporter: &dyn Reporter) {
    let spellings = [["alphamap", "_indexmap"], ["layers", "_layers"], ["shader", "_shader"]];
    let missing: Vec<_> =
        spellings.iter().filter(|names| !names.iter().any(|name| keys.has(name))).map(|names| names[0]).collect();
    if !missing.is_empty() && (keys.has("terrain") || is_terrain_shader(texture)) {
        let missing = missing.join(", ");
        reporter.warn(&format_args!("the terrain entity lacks {missing}: blend with --layer, or set them with --key"));
    }
}

impl GameProfile {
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
