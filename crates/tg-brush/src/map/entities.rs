//! The entities of a map, and the brushes that each one holds.

use tg_core::report::Reporter;

use super::skybox::Skybox;
use super::summary::MapSummary;
use super::text::{FaceAttributes, MapText, PrismFaces, Syntax};
use super::{hints, warnings};
use crate::geometry::{Bounds, Point, Prism};
use crate::mesh::{ControlGrid, Terrain};
use crate::settings::Plane;
use crate::settings::game::{Detail, Keys};

const CONTENTS_DETAIL: u32 = 0x800_0000;
const CONTENTS_LADDER: u32 = 0x2000_0000;
const FLAG_SKY: u32 = 0x4;
const FLAG_HINT: u32 = 0x100;
const FLAG_SKIP: u32 = 0x200;

/// How far a gimp hint reaches in front of its triangle.
const GIMP_DEPTH: i32 = 96;

/// The text that follows `existing` in the file.
pub(crate) fn compose(terrain: &Terrain, existing: &MapSummary, reporter: &dyn Reporter) -> MapText {
    let Terrain { settings, profile, .. } = terrain;
    let controls = settings.patches.then(|| ControlGrid::through(&terrain.heights));
    let solid = controls.as_ref().map_or(&terrain.heights, |controls| &controls.0).bounds();
    let reach = settings.plane.bounds_to_world(solid);
    let max_height_within = |area| {
        controls.as_ref().map_or_else(|| terrain.max_height_within(area), |controls| controls.max_height_within(area))
    };
    let has_sky = existing.sky.is_some_and(|sky| sky.meets(reach));
    if settings.skybox && has_sky {
        reporter.warn(&"the map has a sky here already, so no second sky box is added");
    }
    let skybox = (settings.skybox && !has_sky).then(|| Skybox::new(terrain, solid, max_height_within, existing));
    warnings::warn_of_buried_entities(terrain, solid, max_height_within, existing, reporter);
    if skybox.is_none() {
        warnings::warn_of_leaving_the_sky(terrain, solid, existing, reporter);
    }

    let is_valve220 = existing.is_valve220.unwrap_or(settings.valve220);
    let syntax = Syntax { is_valve220, has_flags: profile.detail == Detail::Contents };
    let mut writer = EntityWriter { terrain, syntax, text: MapText::default() };
    writer.world(existing, skybox.as_ref(), controls.as_ref());
    if controls.is_none() {
        writer.surface(solid.min[2]);
        writer.hints();
    }
    if let Some(skybox) = &skybox {
        writer.start_and_light(skybox, existing);
    }

    profile.warn_of_reach(skybox.map_or(reach, |skybox| skybox.bounds()), reporter);
    profile.warn_of_brushes(existing.solids.len() + writer.text.written.brushes, reporter);
    terrain.textures.distinct().iter().for_each(|name| profile.warn_of_texture(name, reporter));
    writer.text
}

struct EntityWriter<'a> {
    terrain: &'a Terrain,
    syntax: Syntax,
    text: MapText,
}

impl EntityWriter<'_> {
    /// Worldspawn and its brushes. If the map has one already, they go into a `func_group`, which compilers merge into it.
    fn world(&mut self, existing: &MapSummary, skybox: Option<&Skybox>, controls: Option<&ControlGrid>) {
        let Terrain { settings, profile, textures, .. } = self.terrain;
        if !existing.has_world {
            self.text.entity("worldspawn");
            self.keys(if self.syntax.is_valve220 { &[("mapversion", "220")] } else { &[] });
            self.keys(if skybox.is_some() { profile.sky_keys } else { &[] });
            if let Some(wad) = settings.wad.as_deref().or(profile.wad) {
                self.text.key("wad", wad);
            }
        } else if skybox.is_some() || controls.is_some() {
            self.text.entity("func_group");
        }
        if let Some(skybox) = skybox {
            self.room(skybox);
        }
        for patch in controls.iter().flat_map(|controls| controls.patches(settings.plane)) {
            self.text.patch(&patch, &textures.surface);
        }
    }

    /// The floor is solid and structural, since detail and patches do not seal a map.
    fn room(&mut self, skybox: &Skybox) {
        let floor = self.syntax.suffix(&self.terrain.textures.surface, FaceAttributes::PLAIN);
        let sky =
            self.syntax.suffix(&self.terrain.textures.sky, FaceAttributes { flags: FLAG_SKY, ..FaceAttributes::PLAIN });
        let slabs = skybox.slabs();
        self.boxes(Plane::Ground, &slabs[..1], PrismFaces::all(&floor));
        self.boxes(Plane::Ground, &slabs[1..], PrismFaces::all(&sky));
    }

    fn surface(&mut self, back: i32) {
        let terrain @ Terrain { settings, textures, .. } = self.terrain;
        match terrain.profile.detail {
            Detail::Entity(keys) if settings.detail => {
                self.text.entity("func_detail");
                self.keys(keys);
            }
            _ => self.text.entity("func_group"),
        }
        self.keys(if settings.terrain_key { &[("terrain", "1")] } else { &[] });

        let attributes = FaceAttributes {
            offset: settings.texture_offset,
            scale: settings.texture_scale.map(|scale| if scale == 0.0 { 1.0 } else { scale }),
            contents: (u32::from(settings.detail) * CONTENTS_DETAIL) | (u32::from(settings.ladder) * CONTENTS_LADDER),
            ..FaceAttributes::PLAIN
        };
        let other = self.syntax.suffix(&textures.other, attributes);
        let [gentle, steep] = [&textures.surface, &textures.steep]
            .map(|texture| self.syntax.suffix(texture, FaceAttributes { value: settings.surface_value, ..attributes }));
        self.text.brushes(settings.plane, &terrain.triangles, |&triangle| {
            let corners = terrain.corners(triangle);
            let front = if terrain.is_steep(corners) { &steep } else { &gentle };
            (Prism::down_to(corners, back), PrismFaces { front, ..PrismFaces::all(&other) })
        });
    }

    fn hints(&mut self) {
        let terrain @ Terrain { settings, .. } = self.terrain;
        let Some([hint, skip]) = terrain.profile.hint_and_skip else { return };
        let suffix = |texture, contents, flags| {
            self.syntax.suffix(texture, FaceAttributes { contents, flags, ..FaceAttributes::PLAIN })
        };
        if settings.gimp_hints {
            let hint = suffix(hint, 0, FLAG_HINT);
            self.text.entity("func_group");
            self.text.brushes(settings.plane, &terrain.triangles, |&triangle| {
                let back = terrain.corners(triangle);
                (Prism { front: back.map(|[h, v, height]| [h, v, height + GIMP_DEPTH]), back }, PrismFaces::all(&hint))
            });
        } else if settings.hints {
            let (hint, skip) = (suffix(hint, CONTENTS_DETAIL, FLAG_HINT), suffix(skip, CONTENTS_DETAIL, FLAG_SKIP));
            let boxes = hints::boxes(terrain);
            if !boxes.is_empty() {
                self.text.entity("func_group");
                self.boxes(settings.plane, &boxes, PrismFaces { sides: &hint, ..PrismFaces::all(&skip) });
            }
        }
    }

    fn start_and_light(&mut self, skybox: &Skybox, existing: &MapSummary) {
        let towards_wall = self.terrain.settings.plane.heading().map_or(0, |heading| (heading + 180) % 360);
        for start in self.terrain.profile.starts.iter().filter(|_| !existing.has_start) {
            self.point_entity(start, skybox.start);
            self.text.key("angle", &towards_wall.to_string());
        }
        self.point_entity("light", skybox.light);
        self.text.key(self.terrain.profile.light_key, &skybox.brightness().to_string());
    }

    fn point_entity(&mut self, class: &str, [x, y, z]: Point) {
        self.text.entity(class);
        self.text.key("origin", &format!("{x} {y} {z}"));
    }

    fn keys(&mut self, keys: Keys) {
        keys.iter().for_each(|(key, value)| self.text.key(key, value));
    }

    fn boxes(&mut self, plane: Plane, boxes: &[Bounds], faces: PrismFaces<'_>) {
        self.text.brushes(plane, boxes, |&bounds| (bounds.into(), faces));
    }
}
