//! Finds where a player can stand and where a light can hang.

use super::space::{Gap, Space};
use crate::geometry::{Bounds, Point};
use crate::map::document::Matter;
use crate::settings::Plane;

/// The gap under a player's feet, so that no rounding puts them in the ground.
const CLEARANCE: i32 = 8;

/// A player slides off a face whose normal has less Z than this.
const LEAST_UPRIGHT: f64 = 0.7;

/// The space over a player's head that a jump takes.
const JUMP: i32 = 48;

/// The search tries up to this many places each way, no closer together than [`LEAST_STEP`].
const SEARCH_STEPS: i32 = 64;
const LEAST_STEP: i32 = 8;

/// How far a light keeps from any brush, and the most that it hangs above a player.
const LIGHT_BODY: Bounds = Bounds { min: [-16; 3], max: [16; 3] };
const LIGHT_HEIGHT: i32 = 224;

/// What a player stands on, from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    #[default]
    Ground,
    /// A brush that is not known to be part of a surface.
    Brush,
    SkyboxFloor,
    /// The edge of a wall, the back of a ceiling, or a ledge that the player's middle is not over.
    Perch,
    Nothing,
}

/// The drawbacks of a place, the gravest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Drawbacks {
    pub(super) footing: Footing,
    pub(super) backstage: u8,
    is_wet: bool,
    is_steep: bool,
    is_cramped: bool,
}

/// A place where a player fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foothold {
    pub(super) origin: Point,
    pub(super) drawbacks: Drawbacks,
    /// The highest that the origin could be there.
    high: i32,
}

/// The part of a map's space that lies within a room.
pub(super) struct Places<'a> {
    pub(super) space: &'a Space<'a>,
    pub(super) room: Bounds,
    /// Whether a sky box lies around the room, and so gives it a floor.
    pub(super) is_boxed: bool,
    pub(super) player: Bounds,
}

impl Places<'_> {
    /// The best place in the room. Among equals, it is the nearest to `preferred`.
    pub(super) fn best_stand(&self, preferred: [i32; 2]) -> Option<Foothold> {
        let areas = self.space.extent_of(Plane::Ground).into_iter().chain([self.room]);
        let mut places: Vec<_> = areas.flat_map(lattice).chain([preferred]).collect();
        places.sort_unstable();
        places.dedup();
        places.sort_by_key(|place| {
            [0, 1].map(|axis| i64::from(place[axis] - preferred[axis]).pow(2)).iter().sum::<i64>()
        });
        let footing = match (self.space.extent_of(Plane::Ground), self.space.has_plain_brushes) {
            (Some(_), _) => Footing::Ground,
            (None, true) => Footing::Brush,
            (None, false) => Footing::SkyboxFloor,
        };
        let (ideal, mut best) = (Drawbacks { footing, ..Drawbacks::default() }, None::<Foothold>);
        for stand in places.into_iter().filter_map(|place| self.stand_at(place)) {
            if stand.drawbacks == ideal {
                return Some(stand);
            }
            best = best.filter(|best| best.drawbacks <= stand.drawbacks).or(Some(stand));
        }
        best
    }

    /// The best height over one place. Among equals, it is the lowest.
    pub(super) fn stand_at(&self, [x, y]: [i32; 2]) -> Option<Foothold> {
        if !self.room.contains(self.player.grown(1).moved([x, y, 0]).with_heights_of(self.room)) {
            return None;
        }
        let stands = self.space.gaps([x, y], self.player, self.room).into_iter().map(|gap| self.stand_in([x, y], gap));
        stands.filter(|stand| stand.drawbacks.footing != Footing::Nothing).min_by_key(|stand| stand.drawbacks)
    }

    fn stand_in(&self, [x, y]: [i32; 2], gap: Gap<'_>) -> Foothold {
        let origin = [x, y, gap.low + CLEARANCE.min((gap.high - gap.low) / 2)];
        let is_over_edge = || self.space.sees(origin, [x, y, gap.low + self.player.min[2] - 2 * JUMP]);
        let footing = match gap.floor.map(|(solid, _)| (solid.matter, solid.plane())) {
            None if self.is_boxed => Footing::SkyboxFloor,
            None => Footing::Nothing,
            Some((Matter::Solid, Some(Plane::Ground))) if !is_over_edge() => Footing::Ground,
            Some((Matter::Solid, None)) if !is_over_edge() => Footing::Brush,
            Some(_) => Footing::Perch,
        };
        let drawbacks = Drawbacks {
            footing,
            backstage: self.space.backstage(origin),
            is_wet: self.space.is_wet(origin, self.player),
            is_steep: gap.floor.is_some_and(|(_, upright)| upright < LEAST_UPRIGHT),
            is_cramped: gap.high - gap.low < JUMP,
        };
        Foothold { origin, drawbacks, high: gap.high }
    }

    /// Whether anything but sky is over a point in open air.
    pub(super) fn is_roofed(&self, [x, y, z]: Point) -> bool {
        let gaps = self.space.gaps([x, y], Bounds::at([0; 3]).grown(1), self.room);
        gaps.iter().find(|gap| gap.high >= z).and_then(|gap| gap.roof).is_some_and(|roof| roof.matter != Matter::Sky)
    }

    /// Whether a light there is in open air, on the player's side of the surfaces, and sees all of the player.
    pub(super) fn suits_light(&self, light: Point, start @ [x, y, z]: Point) -> bool {
        let heights = [self.player.min[2] + 1, 0, self.player.max[2] - CLEARANCE];
        self.room.contains(LIGHT_BODY.moved(light))
            && self.space.is_clear(light, LIGHT_BODY)
            && self.space.backstage(light) <= self.space.backstage(start)
            && heights.iter().all(|height| self.space.sees(light, [x, y, z + height]))
    }

    /// A place for a light in the open column over a player.
    pub(super) fn light_over(&self, start @ [x, y, z]: Point) -> Point {
        let gaps = self.space.gaps([x, y], self.player, self.room);
        let high = gaps.iter().find(|gap| (gap.low..=gap.high).contains(&z)).map_or(z, |gap| gap.high);
        hung(start, high)
    }

    /// A place for a light over the ground at `place`.
    pub(super) fn light_at(&self, place: [i32; 2]) -> Option<Point> {
        let stand = self.stand_at(place).filter(|stand| stand.drawbacks.footing == Footing::Ground)?;
        Some(hung(stand.origin, stand.high))
    }
}

fn hung([x, y, z]: Point, high: i32) -> Point {
    [x, y, z + LIGHT_HEIGHT.min((high - z) * 3 / 5)]
}

/// Evenly spaced places within `area`, with its centre among them.
fn lattice(area: Bounds) -> impl Iterator<Item = [i32; 2]> {
    let lines = move |axis: usize| {
        let half = (area.max[axis] - area.min[axis]) / 2;
        let step = (2 * half / SEARCH_STEPS).max(LEAST_STEP);
        (-half / step..=half / step).map(move |index| area.centre()[axis] + index * step)
    };
    lines(0).flat_map(move |x| lines(1).map(move |y| [x, y]))
}
