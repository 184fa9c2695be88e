//! The sky box, the player start and the lights, fitted to all the surfaces in a map.

mod fixtures;
mod marks;
mod places;
mod skybox;
mod space;

use tg_core::report::Reporter;

use super::document::{Document, Matter, Solid};
use super::edits::Edits;
use super::key_list::KeyList;
use super::text::Written;
use super::warnings;
use crate::geometry::{Bounds, Point, whole};
use crate::mesh::Terrain;
use crate::settings::game::GameProfile;
use crate::settings::{SettingError, Settings};
use fixtures::Fixtures;
use marks::Placed;
use places::Places;
use skybox::MARGIN;
pub(super) use skybox::Skybox;
use space::Space;

/// What to add to a map around its surfaces, and what to change in it.
pub(super) struct Room {
    pub(super) new_skybox: Option<Skybox>,
    /// The outside of the sky box, new or old.
    pub(super) bounds: Option<Bounds>,
    pub(super) entities: Vec<KeyList>,
    pub(super) edits: Edits,
    /// Its counts are 0.
    pub(super) moved: Written,
}

impl Room {
    /// `added` are the terrain's solids. They may be left out if nothing has to be placed or checked.
    pub(super) fn fit(
        terrain: &Terrain,
        map: &Document,
        added: &[Solid],
        reporter: &dyn Reporter,
    ) -> Result<Self, SettingError> {
        let Terrain { settings, profile, .. } = terrain;
        let placed = Placed::find(map, profile.light_key);
        let (old_skybox, slabs) = placed.skybox.clone().map_or((None, 0..0), |(skybox, slabs)| (Some(skybox), slabs));
        let others = || map.solids[..slabs.start].iter().chain(&map.solids[slabs.end..]);
        let sky = others().filter(|solid| solid.matter == Matter::Sky).map(|solid| solid.bounds).reduce(Bounds::union);
        let is_new = settings.skybox && old_skybox.is_none() && !sky.is_some_and(|sky| sky.meets(terrain.bounds()));
        warn_of_unused(settings, is_new, old_skybox.is_some(), reporter);

        let around_all = Skybox::around(terrain, extent(map));
        let is_boxed = is_new || old_skybox.is_some();
        let enclosing = |old: Skybox| old.enclosing(terrain, placed.is_sky_height_given);
        let mut skybox = adjusted(old_skybox.map_or(around_all, enclosing), terrain, is_boxed)?;
        let space = Space::new(others().chain(added));
        let places = |skybox: Skybox| Places { space: &space, room: skybox.room, is_boxed, player: profile.player };
        let mut fixtures = Fixtures::new(terrain, map, &placed, is_new, reporter);
        let mut start = fixtures.find_start(&places(skybox));
        if matches!(start, Err(SettingError::NoPlaceToStart)) && old_skybox.is_some() && settings.sky_height.is_none() {
            // The surfaces fill the box.
            skybox = skybox.raised(terrain);
            start = fixtures.find_start(&places(skybox));
        }
        fixtures.place(start?, &places(skybox));
        fixtures.warn_of_buried(added);

        if !is_boxed {
            warnings::warn_of_leaving_the_sky(terrain, sky, map, reporter);
        } else if let Some(top) = others().chain(added).map(|solid| solid.bounds.max[2]).max()
            && top > skybox.room.max[2]
            && settings.sky_height.is_some()
        {
            reporter.warn(&format_args!("the sky at {} cuts through the map, which reaches {top}", skybox.room.max[2]));
        }
        let Fixtures { entities, mut edits, mut moved, .. } = fixtures;
        if let Some(old) = old_skybox {
            old.resize(&map.solids[slabs.clone()], skybox, &mut edits);
            moved.moved_sky = old != skybox;
        }
        Ok(Self {
            new_skybox: is_new.then_some(skybox),
            bounds: is_boxed.then(|| skybox.bounds()),
            entities,
            edits,
            moved,
        })
    }
}

/// The solids of a map without its sky box, and the origin of its player or else a place for one.
pub(crate) fn contents<'a>(map: &'a Document, profile: &GameProfile) -> (Vec<&'a Solid>, Option<Point>) {
    let slabs = Placed::find(map, profile.light_key).skybox.map_or(0..0, |(_, slabs)| slabs);
    let solids: Vec<_> = map.solids[..slabs.start].iter().chain(&map.solids[slabs.end..]).collect();
    let start = map.start().or_else(|| {
        let bounds = solids.iter().map(|solid| solid.bounds).reduce(Bounds::union)?;
        let mut room = bounds.grown(4 * MARGIN);
        room.min[2] = bounds.min[2];
        let (space, [x, y, _]) = (Space::new(solids.iter().copied()), bounds.centre());
        Some(Places { space: &space, room, is_boxed: true, player: profile.player }.best_stand([x, y])?.origin)
    });
    (solids, start)
}

/// All that a new sky box must enclose.
fn extent(map: &Document) -> Option<Bounds> {
    let origins = map.entities.iter().filter_map(|entity| entity.point("origin"));
    map.solids
        .iter()
        .map(|solid| solid.bounds)
        .chain(origins.map(|at| Bounds::at(at).grown(MARGIN)))
        .reduce(Bounds::union)
}

/// `skybox` around any start and light that the settings give, and with their height for the sky.
fn adjusted(mut skybox: Skybox, terrain: &Terrain, is_boxed: bool) -> Result<Skybox, SettingError> {
    let Terrain { settings, profile, .. } = terrain;
    let mut bodies = Vec::from_iter(settings.light.map(|at| Bounds::at(whole(at))));
    if let Some([x, y]) = settings.start {
        let body = profile.player.moved(whole([x, y, settings.start_height.unwrap_or(0.0)]));
        bodies.push(if settings.start_height.is_some() {
            body
        } else {
            body.grown(1).with_heights_of(skybox.room.grown(-1))
        });
    }
    for body in &bodies {
        if !skybox.room.contains(body.grown(1)) {
            let room = skybox.room.union(body.grown(MARGIN));
            let is_within_heights = skybox.room.min[2] < body.min[2] && body.max[2] < skybox.room.max[2];
            skybox.room = if is_within_heights { room.with_heights_of(skybox.room) } else { room };
        }
    }
    if let Some(sky) = settings.sky_height.map(|height| height.round() as i32).filter(|_| is_boxed) {
        let heads = settings.start_height.map(|z| z.round() as i32 + profile.player.max[2]);
        let least = heads.into_iter().chain(settings.light.map(|at| whole(at)[2])).fold(skybox.room.min[2], i32::max);
        if sky <= least {
            return Err(SettingError::SkyTooLow { sky, least });
        }
        skybox.room.max[2] = sky;
    }
    Ok(skybox)
}

fn warn_of_unused(settings: &Settings, is_new: bool, is_old: bool, reporter: &dyn Reporter) {
    if settings.skybox && !is_new && !is_old {
        reporter.warn(&"the map has a sky here already, so no second sky box is added");
    } else if settings.skybox && is_old && settings.level.is_none() {
        reporter.warn(&"the map has its sky box already, so that one is used");
    }
    let has_texture = settings
        .textures
        .get(&settings.game)
        .and_then(|chosen| chosen.sky.as_ref())
        .is_some_and(|name| !name.is_empty());
    let unused = [
        ("--sky-texture", has_texture && !is_new),
        ("--daylight", settings.daylight.is_some() && !is_new),
        ("--sky-height", settings.sky_height.is_some() && !is_new && !is_old),
    ];
    for (flag, _) in unused.into_iter().filter(|&(_, is_unused)| is_unused) {
        reporter.warn(&format_args!("ignoring {flag}: no sky box is added"));
    }
}
