//! The point entities of a room: the player start, the lights and the sun.

use tg_core::report::Reporter;

use super::marks::{BOX_MARK, GIVEN, LAMP_MARK, ORIGIN_MARK, Placed, VALUE_MARK};
use super::places::{Footing, Places};
use super::skybox::{self, MARGIN, Skybox};
use super::space::Space;
use crate::geometry::{Bounds, Point, length, minus, whole};
use crate::map::document::{Document, Entity, Solid};
use crate::map::edits::Edits;
use crate::map::key_list::KeyList;
use crate::map::text::Written;
use crate::mesh::Terrain;
use crate::settings::game::Daylight;
use crate::settings::{Level, Plane, SettingError};

/// The editors' usual strength. Light fades by about one for each unit of distance.
const USUAL_LIGHT: u32 = 300;

/// What should be left of a light where the player stands.
const LIGHT_AT_START: u32 = 100;

/// A light that is further from the start would have to be glaring.
const FURTHEST_LIGHT: u32 = 512;

/// A cave has a light about this often, up to [`MAX_LAMPS`] each way.
const LAMP_SPACING: i32 = 320;
const MAX_LAMPS: i32 = 8;

/// The usual strength of Half-Life's sun.
const SUN: u32 = 200;

pub(super) struct Fixtures<'a> {
    terrain: &'a Terrain,
    map: &'a Document,
    placed: &'a Placed<'a>,
    has_new_sky: bool,
    reporter: &'a dyn Reporter,
    /// The map's own entities that were given a place.
    settled: Vec<&'a Entity>,
    pub(super) entities: Vec<KeyList>,
    pub(super) edits: Edits,
    pub(super) moved: Written,
}

impl<'a> Fixtures<'a> {
    pub(super) fn new(
        terrain: &'a Terrain,
        map: &'a Document,
        placed: &'a Placed<'a>,
        has_new_sky: bool,
        reporter: &'a dyn Reporter,
    ) -> Self {
        let (settled, entities, edits, moved) = Default::default();
        Self { terrain, map, placed, has_new_sky, reporter, settled, entities, edits, moved }
    }

    /// Where the start goes. `None` if none is wanted, or if the map has a mapper's own.
    pub(super) fn find_start(&self, places: &Places<'_>) -> Result<Option<Point>, SettingError> {
        let Terrain { settings, surface, .. } = self.terrain;
        if let Some([x, y]) = settings.start {
            let given @ [x, y, _] = whole([x, y, settings.start_height.unwrap_or(0.0)]);
            if settings.start_height.is_some() {
                self.warn_if(!places.space.is_clear(given, places.player.grown(-1)), "--start lies inside a brush");
                return Ok(Some(given));
            }
            let stand = places.stand_at([x, y]).ok_or(SettingError::NoFloor { x, y })?;
            let is_off = stand.drawbacks.footing > Footing::Brush && places.space.extent_of(Plane::Ground).is_some();
            self.warn_if(is_off, "--start has no ground under it");
            return Ok(Some(stand.origin));
        }
        let [x, y, _] = match self.placed.starts.first().and_then(|start| start.point("origin")) {
            Some(old) => old,
            None if !settings.skybox || self.map.entities.iter().any(Entity::is_start) => return Ok(None),
            None => places.space.extent_of(Plane::Ground).map_or_else(
                || {
                    let [h, v, _] = surface.bounds.centre();
                    surface.plane.to_world([h, v, surface.bounds.max[2] + MARGIN])
                },
                Bounds::centre,
            ),
        };
        Ok(Some(places.best_stand([x, y]).ok_or(SettingError::NoPlaceToStart)?.origin))
    }

    /// Adds or moves the start, and then the lights.
    pub(super) fn place(&mut self, start: Option<Point>, places: &Places<'_>) {
        self.place_start(start, places);
        let settings = &self.terrain.settings;
        let [x, y, _] = places.room.centre();
        let lit = start.or(self.map.start()).filter(|&at| places.space.is_clear(at, places.player.grown(-1)));
        let lit = || lit.or_else(|| Some(places.best_stand([x, y])?.origin));
        let wants_light = self.has_new_sky || (settings.skybox && !self.map.entities.iter().any(Entity::is_light));
        let light = (wants_light || settings.light.is_some() || self.placed.light.is_some())
            .then(|| self.place_light(lit().unwrap_or(places.room.centre()), places));
        self.warn_if(light.is_none() && settings.light_value.is_some(), "ignoring --light-value: no light is placed");
        if let Some(origin) = light {
            self.place_sun(origin);
        }
    }

    /// The sun stays with the light, where there is open air.
    fn place_sun(&mut self, origin: Point) {
        let Terrain { settings, profile, .. } = self.terrain;
        let mut keys = KeyList::default();
        keys.set_all([("origin", &*text(origin)), (ORIGIN_MARK, &text(origin))]);
        if let Some(sun) = self.placed.sun {
            self.edit(sun, &keys);
            self.settled.push(sun);
        }
        if !self.has_new_sky || profile.daylight != Daylight::Entity {
            return;
        }
        if self.map.entities.iter().any(Entity::is_sun) {
            self.warn_if(settings.daylight.is_some(), "ignoring --daylight: the map has its own sun");
        } else if settings.daylight_for(SUN) > 0 {
            keys.set_all([("angles", "0 60 0"), ("pitch", "-60")]);
            keys.set("_light", format!("255 248 230 {}", settings.daylight_for(SUN)));
            self.add("light_environment", &keys);
        }
    }

    fn place_start(&mut self, origin: Option<Point>, places: &Places<'_>) {
        let Terrain { settings, profile, surface, .. } = self.terrain;
        let mut keys = KeyList::default();
        if let Some(origin) = origin {
            keys.set("origin", text(origin));
        }
        // The starts of several game modes in one place count as one.
        let first = self.placed.starts.first().and_then(|start| start.point("origin")).or(self.map.start());
        let is_meant = |entity: &&Entity| entity.is_start() && first.is_some() && entity.point("origin") == first;
        let old: Vec<_> = self.map.entities.iter().filter(is_meant).collect();
        let size = minus(surface.bounds.max, surface.bounds.min);
        let along_level = if settings.level.is_some() && size[1] > size[0] { 90 } else { 0 };
        let usual_angle = surface.plane.heading().map_or(along_level, |heading| (heading + 180) % 360);
        if let Some(angle) = settings.start_angle.or(old.is_empty().then_some(usual_angle.into())) {
            keys.set("angle", angle + 0.0);
        }
        let Some(origin) = origin else {
            self.warn_if(old.is_empty() && settings.start_angle.is_some(), "ignoring --start-angle: there is no start");
            return old.into_iter().for_each(|start| self.edit(start, &keys));
        };
        keys.set(ORIGIN_MARK, if settings.start.is_some() { GIVEN.into() } else { text(origin) });
        self.mark_box(&mut keys, places);
        for class in profile.starts.iter().filter(|_| old.is_empty()) {
            self.add(class, &keys);
        }
        self.moved.moved_start = first.is_some_and(|old| old != origin);
        old.iter().for_each(|start| self.edit(start, &keys));
        self.settled.extend(old);
    }

    /// Returns its origin.
    fn place_light(&mut self, start: Point, places: &Places<'_>) -> Point {
        let (Terrain { settings, profile, .. }, old) = (self.terrain, self.placed.light);
        let (old_origin, given) = (old.and_then(|old| old.entity.point("origin")), settings.light.map(whole));
        let kept = old_origin.filter(|_| old.is_some_and(|old| !old.may_move));
        let origin = given.or(kept).unwrap_or_else(|| {
            let usual = settings.level.is_none().then(|| skybox::middle_of_headroom(self.terrain));
            let mut choices = old_origin.into_iter().chain(usual);
            choices
                .find(|&at| distance(at, start) <= FURTHEST_LIGHT && places.suits_light(at, start))
                .unwrap_or_else(|| places.light_over(start))
        });
        if given.is_some() {
            self.warn_if(!places.space.is_clear(origin, Bounds::at([0; 3]).grown(1)), "--light lies inside a brush");
        }

        let has_lamps = settings.level == Some(Level::Cave) && given.is_none();
        let (lamps, lamp_value) = if has_lamps { self.lamps(origin, start, places) } else { Default::default() };
        let old_lamp_value = self.placed.lamps.iter().find_map(|lamp| lamp.value(profile.light_key)?.parse().ok());
        let has_daylight = settings.daylight != Some(0) && !places.is_roofed(start);
        let reach = match old_lamp_value {
            _ if has_lamps => lamp_value,
            Some(value) => value,
            None if has_daylight => 0,
            None => Skybox { room: places.room }.radius(),
        };
        let usual = reach.max(USUAL_LIGHT).max(distance(origin, start) + LIGHT_AT_START);
        let value = settings.light_value.unwrap_or(usual);

        let mut keys = KeyList::default();
        if given.is_some() || kept.is_none() {
            keys.set("origin", text(origin));
            keys.set(ORIGIN_MARK, if given.is_some() { GIVEN.into() } else { text(origin) });
            self.settled.extend(old.map(|old| old.entity));
        }
        if settings.light_value.is_some() || old.is_none_or(|old| old.may_change_value) {
            keys.set(profile.light_key, value);
            keys.set(VALUE_MARK, if settings.light_value.is_some() { GIVEN.into() } else { value.to_string() });
        }
        self.mark_box(&mut keys, places);
        match old {
            Some(old) => self.edit(old.entity, &keys),
            None => self.add("light", &keys),
        }
        self.moved.moved_light = old_origin.is_some_and(|old| old != origin);
        for lamp in lamps {
            let mut keys = KeyList::default();
            keys.set_all([("origin", &*text(lamp)), (profile.light_key, &value.to_string()), (LAMP_MARK, &text(lamp))]);
            self.add("light", &keys);
        }
        self.refit_lamps(places);
        origin
    }

    /// Lifts the lamps that a surface has buried, and gives all a strength that the settings give.
    fn refit_lamps(&mut self, places: &Places<'_>) {
        let Terrain { settings, profile, .. } = self.terrain;
        for &lamp in &self.placed.lamps {
            let mut keys = KeyList::default();
            if let Some(value) = settings.light_value {
                keys.set(profile.light_key, value);
            }
            if let Some(at @ [x, y, _]) = lamp.point("origin")
                && !places.space.is_clear(at, Bounds::at([0; 3]).grown(1))
                && let Some(origin) = places.light_at([x, y])
            {
                keys.set_all([("origin", &*text(origin)), (LAMP_MARK, &text(origin))]);
                self.settled.push(lamp);
                self.moved.moved_light = true;
            }
            self.edit(lamp, &keys);
        }
    }

    /// Without this, a mapper's room of the same build would pass for the sky box.
    fn mark_box(&self, keys: &mut KeyList, places: &Places<'_>) {
        if places.is_boxed {
            let is_given = self.terrain.settings.sky_height.is_some() || self.placed.is_sky_height_given;
            keys.set(BOX_MARK, if is_given { GIVEN } else { "1" });
        }
    }

    /// Further lights on a grid through a cave, and a strength that suits their spacing.
    fn lamps(&self, first: Point, start: Point, places: &Places<'_>) -> (Vec<Point>, u32) {
        let Bounds { min, max } = self.terrain.surface.bounds;
        // The walls take up the rim.
        let sides = [0, 1].map(|axis| (max[axis] - min[axis]) * 3 / 4);
        let counts = sides.map(|side| (side + LAMP_SPACING - 1) / LAMP_SPACING).map(|count| count.clamp(1, MAX_LAMPS));
        let steps = [0, 1].map(|axis| sides[axis] / counts[axis]);
        let line =
            |axis: usize, index: i32| min[axis].midpoint(max[axis]) + (2 * index + 1 - counts[axis]) * steps[axis] / 2;
        let grid = (0..counts[0]).flat_map(|i| (0..counts[1]).map(move |j| [line(0, i), line(1, j)]));
        let spacing = steps[0].max(steps[1]).unsigned_abs();
        let is_of_use = |&lamp: &Point| {
            distance(lamp, first) > spacing / 2
                && places.space.backstage(lamp) <= places.space.backstage(start)
                && places.space.is_clear(lamp, Bounds::at([0; 3]).grown(MARGIN / 2))
        };
        (grid.filter_map(|place| places.light_at(place)).filter(is_of_use).collect(), spacing)
    }

    /// Names the first start and the first light that stay where they are although the terrain covers them.
    pub(super) fn warn_of_buried(&self, added: &[Solid]) {
        let unsettled = |entity: &&Entity| !self.settled.iter().any(|other| std::ptr::eq(*other, *entity));
        let origins = |is_kind: fn(&Entity) -> bool| {
            let entities = self.map.entities.iter().filter(unsettled).filter(|entity| is_kind(entity));
            entities.filter_map(|entity| entity.point("origin")).collect::<Vec<_>>()
        };
        let (starts, lights) = (origins(Entity::is_start), origins(Entity::is_light));
        if starts.is_empty() && lights.is_empty() {
            return;
        }
        let space = Space::new(added.iter());
        // A player may touch the surface.
        let (player, point) = (self.terrain.profile.player.grown(-1), Bounds::at([0; 3]).grown(1));
        for (what, origins, body) in [("player start", &starts, player), ("light", &lights, point)] {
            if let Some(origin) = origins.iter().find(|&&origin| !space.is_clear(origin, body)) {
                self.reporter.warn(&format_args!("the surface buries the {what} at {}", text(*origin)));
            }
        }
        if let [start] = starts[..]
            && self.terrain.surface.plane == Plane::Ground
            && space.backstage(start) > 0
        {
            self.reporter.warn(&format_args!("the player start at {} lies behind the new terrain", text(start)));
        }
    }

    fn add(&mut self, class: &str, keys: &KeyList) {
        let mut entity = KeyList::of_class(class);
        entity.set_all(keys.iter());
        self.entities.push(entity);
    }

    fn edit(&mut self, entity: &Entity, keys: &KeyList) {
        keys.iter().for_each(|(name, value)| self.edits.set_key(entity, name, value));
    }

    fn warn_if(&self, is_so: bool, message: &str) {
        if is_so {
            self.reporter.warn(&message);
        }
    }
}

fn text([x, y, z]: Point) -> String {
    format!("{x} {y} {z}")
}

fn distance(from: Point, to: Point) -> u32 {
    length(minus(from, to).map(f64::from)) as u32
}
