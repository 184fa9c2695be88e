//! Tells the sky box, start and light that gensurf placed from those that a mapper did, which must stay where they are.
//!
//! Editors drop comments but keep keys. So a key repeats each value that gensurf chose, until a mapper changes that.

use std::ops::Range;

use super::skybox::Skybox;
use crate::map::document::{Document, Entity};

/// These keys repeat the origin and the light's strength.
pub(super) const ORIGIN_MARK: &str = "_gensurf";
pub(super) const VALUE_MARK: &str = "_gensurf_value";

/// On a start or a light in a sky box of gensurf's. It is [`GIVEN`] if the user gave the height of the sky.
pub(super) const BOX_MARK: &str = "_gensurf_box";

/// Repeats the origin of a further light in a cave.
pub(super) const LAMP_MARK: &str = "_gensurf_lamp";

/// The mark of a value that the user gave.
pub(super) const GIVEN: &str = "given";

const SLABS: usize = 6;

/// What gensurf put into an existing map.
#[derive(Default)]
pub(super) struct Placed<'a> {
    /// With the indices of its solids.
    pub(super) skybox: Option<(Skybox, Range<usize>)>,
    /// Quake has two, in one place. Those that may not move are left out.
    pub(super) starts: Vec<&'a Entity>,
    pub(super) light: Option<PlacedLight<'a>>,
    pub(super) is_sky_height_given: bool,
    /// Those that may not move are left out.
    pub(super) lamps: Vec<&'a Entity>,
    /// Half-Life's, if it may move.
    pub(super) sun: Option<&'a Entity>,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedLight<'a> {
    pub(super) entity: &'a Entity,
    pub(super) may_move: bool,
    pub(super) may_change_value: bool,
}

impl<'a> Placed<'a> {
    pub(super) fn find(map: &'a Document, light_key: &str) -> Self {
        let marked = || map.entities.iter().filter(|entity| entity.value(ORIGIN_MARK).is_some());
        if marked().next().is_none() {
            return Self::unmarked(map, light_key).unwrap_or_default();
        }
        let is_unmoved =
            |entity: &Entity| entity.point(ORIGIN_MARK).is_some_and(|at| entity.point("origin") == Some(at));
        let light = marked().find(|entity| entity.is_light() && !entity.is_sun()).map(|entity| PlacedLight {
            entity,
            may_move: is_unmoved(entity),
            may_change_value: entity.value(VALUE_MARK) == entity.value(light_key),
        });
        let box_marks = || marked().filter_map(|entity| entity.value(BOX_MARK));
        let is_lamp = |entity: &&Entity| entity.point(LAMP_MARK).is_some_and(|at| entity.point("origin") == Some(at));
        Self {
            skybox: box_marks().next().and_then(|_| skybox(map)),
            is_sky_height_given: box_marks().any(|mark| mark == GIVEN),
            lamps: map.entities.iter().filter(is_lamp).collect(),
            starts: marked().filter(|entity| entity.is_start() && is_unmoved(entity)).collect(),
            light,
            sun: marked().find(|entity| entity.is_sun() && is_unmoved(entity)),
        }
    }

    /// Version 0.1 wrote no marks. Its light follows the starts, and is as strong as the box is large.
    fn unmarked(map: &'a Document, light_key: &str) -> Option<Self> {
        let skybox = skybox(map)?;
        let value = skybox.0.radius().to_string();
        let index = map
            .entities
            .iter()
            .position(|entity| entity.class() == "light" && entity.value(light_key) == Some(&value))?;
        let starts = map.entities[..index].iter().rev().take_while(|entity| entity.is_start()).collect();
        let light = PlacedLight { entity: &map.entities[index], may_move: true, may_change_value: true };
        Some(Self { skybox: Some(skybox), starts, light: Some(light), ..Self::default() })
    }
}

/// The largest, since a sky box encloses any rooms of the same build.
fn skybox(map: &Document) -> Option<(Skybox, Range<usize>)> {
    let runs = map.solids.windows(SLABS).enumerate();
    let boxes = runs.filter_map(|(first, solids)| Some((Skybox::formed_by(solids)?, first..first + SLABS)));
    boxes.max_by_key(|(skybox, _)| skybox.radius())
}
