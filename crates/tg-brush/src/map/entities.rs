//! The terrain's own entities, and the brushes that each one holds.

use rayon::prelude::*;
use tg_core::report::Reporter;

use super::blend::Blend;
use super::document::{Document, Matter, Solid};
use super::error::MapError;
use super::faces::{FaceAttributes, Syntax};
use super::key_list::KeyList;
use super::text::{MapText, PrismFaces};
use super::{hints, warnings};
use crate::geometry::Prism;
use crate::mesh::{SurfaceMesh, Terrain, Triangle};
use crate::settings::face_flags::{CONTENTS_DETAIL, CONTENTS_LADDER, FlagSyntax, SURFACE_HINT, SURFACE_SKIP};
use crate::settings::game::{SMOOTH_ANGLE, Smoothing};
use crate::settings::{EntityKey, Game, Level};

/// How far a gimp hint reaches in front of its triangle.
const GIMP_DEPTH: i32 = 96;

/// The surfaces and their hints, without the room around them.
#[derive(Default)]
pub(super) struct TerrainText {
    /// Brushes and patches for worldspawn.
    pub(super) world: MapText,
    pub(super) entities: MapText,
}

impl TerrainText {
    pub(super) fn new(terrain: &Terrain, syntax: Syntax, blend: Option<&Blend<'_>>, reporter: &dyn Reporter) -> Self {
        let Terrain { settings, textures, .. } = terrain;
        let (writer, mut text) = (TerrainWriter { terrain, syntax }, Self::default());
        let mut terrain_keys = blend.map(Blend::keys).unwrap_or_default();
        if settings.terrain_key {
            terrain_keys.set("terrain", 1);
        }
        let keys = writer.keys(&terrain_keys);
        let top = blend.map(Blend::face_texture);
        warnings::warn_of_missing_blend_keys(&keys, top.as_ref().unwrap_or(&textures.surface), reporter);

        if let Some(controls) = &terrain.controls {
            let patches = controls.patches(settings.plane);
            let fill = |text: &mut MapText| patches.iter().for_each(|patch| text.patch(patch, &textures.surface));
            if settings.keys.is_empty() { fill(&mut text.world) } else { text.entities.entity(&keys, fill) }
        } else {
            let fronts = top.as_deref().map_or([&*textures.surface, &textures.steep], |top| [top; 2]);
            text.add(&writer, &keys, &terrain.surface, fronts);
            writer.hints(&mut text.entities, reporter);
        }
        for surface in &terrain.enclosure {
            text.add(&writer, &writer.keys(&KeyList::default()), surface, [&textures.steep; 2]);
        }
        if settings.smooth && terrain.profile.smoothing == Smoothing::Entity {
            let mut keys = KeyList::of_class("info_smoothvalue");
            keys.set_all([&textures.surface, &textures.steep].map(|texture| (texture.as_str(), SMOOTH_ANGLE)));
            text.entities.entity(&keys, |_| {});
        }
        text
    }

    fn add(&mut self, writer: &TerrainWriter<'_>, keys: &KeyList, surface: &SurfaceMesh, fronts: [&str; 2]) {
        let fill = |text: &mut MapText| writer.brushes(text, surface, &surface.triangles, fronts);
        // Its editor would make a group into a separate model.
        if writer.terrain.settings.game == Game::Genesis3d {
            fill(&mut self.world)
        } else {
            self.entities.entity(keys, fill)
        }
    }
}

/// The terrain as a parsed map would hold it, so that the room is fitted to new and old brushes in one way.
pub(super) fn solids(terrain: &Terrain, syntax: Syntax) -> Result<Vec<Solid>, MapError> {
    let (writer, Terrain { settings, textures, .. }) = (TerrainWriter { terrain, syntax }, terrain);
    let read_back = |fill: &dyn Fn(&mut MapText)| {
        let mut text = MapText::default();
        text.entity(&writer.keys(&KeyList::default()), fill);
        Document::parse(&text.bytes, &textures.sky).map(|map| map.solids)
    };
    let patches = terrain.controls.as_ref().map(|controls| controls.patches(settings.plane));
    let mut solids =
        read_back(&|text| patches.iter().flatten().for_each(|patch| text.patch(patch, &textures.surface)))?;
    let ground = patches.is_none().then_some((&terrain.surface, &textures.surface));
    for (surface, texture) in ground.into_iter().chain(terrain.enclosure.iter().map(|wall| (wall, &textures.steep))) {
        // Class, texture and flags decide whether it is solid, and one brush shows them all.
        let first = read_back(&|text| writer.brushes(text, surface, &surface.triangles[..1], [texture; 2]))?;
        let matter = first.first().map_or(Matter::Solid, |solid| solid.matter);
        let solid = |&triangle: &_| Solid::of_prism(surface.plane, surface.prism(triangle), matter);
        solids.par_extend(surface.triangles.par_iter().filter_map(solid));
    }
    Ok(solids)
}

struct TerrainWriter<'a> {
    terrain: &'a Terrain,
    syntax: Syntax,
}

impl TerrainWriter<'_> {
    /// The keys of a surface's entity. The user's own come last, and override any other.
    fn keys(&self, further: &KeyList) -> KeyList {
        let Terrain { settings, profile, .. } = self.terrain;
        let detail_keys = profile.detail_entity.filter(|_| settings.detail);
        let mut keys = KeyList::of_class(if detail_keys.is_some() { "func_detail" } else { "func_group" });
        keys.set_all(detail_keys.unwrap_or_default().iter().copied().chain(further.iter()));
        if let (true, Smoothing::Keys(smooth) | Smoothing::Group(smooth)) = (settings.smooth, profile.smoothing) {
            keys.set_all(smooth.iter().copied());
        }
        keys.set_all(settings.keys.iter().map(EntityKey::pair));
        keys
    }

    /// `fronts` are the textures of gentle and of steep triangles.
    fn brushes(&self, text: &mut MapText, surface: &SurfaceMesh, triangles: &[Triangle], fronts: [&str; 2]) {
        let terrain @ Terrain { settings, profile, contents, surface_flags, .. } = self.terrain;
        let switched = (u32::from(settings.detail) * CONTENTS_DETAIL) | (u32::from(settings.ladder) * CONTENTS_LADDER);
        let hidden = FaceAttributes {
            offset: settings.texture_offset,
            scale: settings.scale_in_effect(),
            contents: profile.contents_to_write(contents.bits | switched),
            words: &contents.words,
            ..FaceAttributes::PLAIN
        };
        let words = format!("{}{}", contents.words, surface_flags.words);
        let value = if profile.flags == FlagSyntax::Numbers { settings.surface_value } else { 0 };
        let shown = FaceAttributes { flags: surface_flags.bits, value, words: &words, ..hidden };
        let other = self.syntax.suffix(&terrain.textures.other, hidden);
        let [gentle, steep] = fronts.map(|texture| self.syntax.suffix(texture, shown));
        // A player who gets on top of a cliff must not look through it.
        let is_cliff = settings.level == Some(Level::Canyon) && surface.plane.heading().is_some();
        let rim = is_cliff.then_some(surface.bounds.max[1]);
        text.brushes(surface.plane, triangles, |&triangle| {
            let prism = surface.prism(triangle);
            let front = if terrain.is_steep(prism.front) { &steep } else { &gentle };
            let is_on_rim =
                |&side: &usize| [side, (side + 1) % 3].map(|corner| Some(prism.front[corner][1])) == [rim; 2];
            (prism, PrismFaces { front, shown_side: (0..3).find(is_on_rim), ..PrismFaces::all(&other) })
        });
    }

    fn hints(&self, text: &mut MapText, reporter: &dyn Reporter) {
        let terrain @ Terrain { settings, surface, profile, .. } = self.terrain;
        let Some([hint, skip]) = profile.hint_and_skip else { return };
        let suffix = |texture, contents, flags| match profile.flags {
            FlagSyntax::Absent => self.syntax.suffix(texture, FaceAttributes::PLAIN),
            _ => self.syntax.suffix(texture, FaceAttributes { contents, flags, ..FaceAttributes::PLAIN }),
        };
        let group = KeyList::of_class("func_group");
        if settings.gimp_hints {
            let hint = suffix(hint, 0, SURFACE_HINT);
            let brush = |&triangle: &_| {
                let back = surface.corners(triangle);
                (Prism { front: back.map(|[h, v, height]| [h, v, height + GIMP_DEPTH]), back }, PrismFaces::all(&hint))
            };
            text.entity(&group, |text| text.brushes(surface.plane, &surface.triangles, brush));
        } else if settings.hints {
            let (hint, skip) =
                (suffix(hint, CONTENTS_DETAIL, SURFACE_HINT), suffix(skip, CONTENTS_DETAIL, SURFACE_SKIP));
            let (boxes, faces) = (hints::boxes(terrain), PrismFaces { sides: &hint, ..PrismFaces::all(&skip) });
            if boxes.is_empty() {
                reporter.warn(&"ignoring hints: every box would cut a triangle");
            } else {
                text.entity(&group, |text| text.boxes(surface.plane, &boxes, faces));
            }
        }
    }
}
