//! Worldspawn, with its keys and the sky box, and the joining of all parts into one file.

use super::document::{Document, Entity};
use super::edits::Edits;
use super::entities::TerrainText;
use super::faces::{Alignment, FaceAttributes, Syntax};
use super::key_list::KeyList;
use super::room::{Room, Skybox};
use super::text::{MapText, PrismFaces, Written};
use crate::mesh::Terrain;
use crate::settings::face_flags::{FlagSyntax, SURFACE_LIGHT, SURFACE_SKY};
use crate::settings::game::Daylight;
use crate::settings::{EntityKey, Game, Plane};

/// The usual strengths of Quake's sun and of its sky dome, and the value of a sky that is a surface light.
const SUN: u32 = 150;
const SKY_DOME: u32 = 150;
const SKY_SURFACE: u32 = 300;

/// The whole file. `existing` is the parsed form of `old`.
pub(super) fn assemble(
    terrain: &Terrain,
    syntax: Syntax,
    (old, existing): (&[u8], &Document),
    TerrainText { world: mut brushes, entities: mut text }: TerrainText,
    Room { new_skybox, entities, mut edits, moved, .. }: Room,
) -> (Vec<u8>, Written) {
    if let Some(skybox) = new_skybox {
        brushes.prepend(slabs(terrain, syntax, skybox));
    }
    entities.iter().for_each(|keys| text.entity(keys, |_| {}));
    let written = Written {
        brushes: brushes.written.brushes + text.written.brushes,
        patches: brushes.written.patches + text.written.patches,
        ..moved
    };

    let (keys, mut head) = (keys(terrain, syntax, existing, new_skybox.is_some()), MapText::default());
    if let Some(world) = existing.world() {
        keys.iter().for_each(|(name, value)| edits.set_key(world, name, value));
        add_wads(terrain, world, &keys, &mut edits);
        if terrain.settings.game == Game::Genesis3d {
            edits.insert(world.span.end, brushes.bytes);
        } else if !brushes.bytes.is_empty() {
            // Compilers merge a group into the world.
            head.entity(&KeyList::of_class("func_group"), |group| group.append(brushes));
        }
    } else {
        head.entity(&keys, |world| world.append(brushes));
        if let Some(first) = existing.entities.first() {
            edits.insert(first.span.start, std::mem::take(&mut head).bytes);
        }
    }
    text.prepend(head);
    (if old.is_empty() { text.bytes } else { edits.apply(old, &text.bytes) }, written)
}

/// The keys to set. A default never replaces what the map has.
fn keys(terrain: &Terrain, syntax: Syntax, existing: &Document, has_new_sky: bool) -> KeyList {
    let Terrain { settings, profile, .. } = terrain;
    let lacks = |name: &str| existing.world().is_none_or(|world| world.value(name).is_none());
    let mut keys = KeyList::of_class("worldspawn");
    if syntax.alignment == Alignment::Valve220 && existing.style.alignment.is_none() {
        keys.set("mapversion", 220);
    }
    if has_new_sky {
        keys.set_all(profile.sky_keys.iter().copied().filter(|(name, _)| lacks(name)));
        let wants_sun = settings.daylight.is_some() || lacks("_sunlight");
        if profile.daylight == Daylight::WorldKeys && wants_sun {
            for (name, usual) in [("_sunlight", SUN), ("_sunlight2", SKY_DOME)] {
                keys.set(name, settings.daylight_for(usual));
            }
            if lacks("_sun_mangle") && lacks("_sunlight_mangle") {
                keys.set("_sun_mangle", "60 -60 0");
            }
        }
    }
    if let Some(wad) = settings.wad.as_deref().or(profile.wad.filter(|_| existing.world().is_none()))
        && lacks("wad")
    {
        keys.set("wad", wad);
    }
    keys.set_all(settings.world_keys.iter().map(EntityKey::pair));
    keys
}

/// Adds the files that the map's `wad` key lacks to its end.
fn add_wads(terrain: &Terrain, world: &Entity, set: &KeyList, edits: &mut Edits) {
    let Some(key) = world.keys.iter().rfind(|key| key.name == "wad" && !set.has("wad")) else { return };
    let is_new = |file: &&str| !file.is_empty() && !key.value.split(';').any(|old| old.eq_ignore_ascii_case(file));
    let mut separator = if key.value.is_empty() || key.value.ends_with(';') { "" } else { ";" };
    for file in terrain.settings.wad.iter().flat_map(|files| files.split(';')).filter(is_new) {
        edits.insert(key.span.end - 1, format!("{separator}{file}"));
        separator = ";";
    }
}

/// The floor is solid and structural, since detail and patches do not seal a map.
fn slabs(terrain: &Terrain, syntax: Syntax, skybox: Skybox) -> MapText {
    let Terrain { settings, profile, textures, .. } = terrain;
    let floor = FaceAttributes { contents: profile.contents_to_write(0), ..FaceAttributes::PLAIN };
    let value = if profile.daylight == Daylight::SurfaceLight { settings.daylight_for(SKY_SURFACE) } else { 0 };
    let sky = match (profile.flags, value) {
        (FlagSyntax::Absent, _) => floor,
        (_, 0) => FaceAttributes { flags: SURFACE_SKY, ..floor },
        _ => FaceAttributes { flags: SURFACE_SKY | SURFACE_LIGHT, value, ..floor },
    };
    let (slabs, mut text) = (skybox.slabs(), MapText::default());
    text.boxes(Plane::Ground, &slabs[..1], PrismFaces::all(&syntax.suffix(&textures.surface, floor)));
    text.boxes(Plane::Ground, &slabs[1..], PrismFaces::all(&syntax.suffix(&textures.sky, sky)));
    text
}
