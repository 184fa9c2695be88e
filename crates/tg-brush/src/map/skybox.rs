//! A sealed room around a surface, with a place for the player and one for a light.

use super::summary::MapSummary;
use crate::geometry::{Bounds, Point, dot, minus};
use crate::mesh::Terrain;
use crate::settings::Plane;

const WALL: i32 = 16;

/// The open space in front of the surface. It shrinks to the least near the game's world limit.
const HEADROOM: i32 = 512;
const LEAST_HEADROOM: i32 = 128;

pub(crate) const PLAYER_RADIUS: i32 = 16;

/// The gap under a player's feet, so that no rounding puts them in the ground.
const CLEARANCE: i32 = 8;

/// How far the light keeps from any brush, and a player from a wall.
const MARGIN: i32 = 64;

/// All in world coordinates.
#[derive(Debug)]
pub(crate) struct Skybox {
    room: Bounds,
    pub(crate) start: Point,
    pub(crate) light: Point,
}

impl Skybox {
    /// A room around `solid`, the surface's own bounds, and all that is in the map already.
    ///
    /// `max_height_within` gives the highest ground in an area.
    pub(crate) fn new(
        terrain: &Terrain,
        solid: Bounds,
        max_height_within: impl Fn(Bounds) -> i32,
        existing: &MapSummary,
    ) -> Self {
        let plane = terrain.settings.plane;
        let with_headroom = |mut bounds: Bounds| {
            bounds.max[2] += (terrain.profile.limits.world - WALL - bounds.max[2]).clamp(LEAST_HEADROOM, HEADROOM);
            bounds
        };
        let (open, [h, v, _]) = (with_headroom(solid), solid.centre());
        let room = existing.bounds().map(with_headroom).into_iter().fold(plane.bounds_to_world(open), Bounds::union);

        let middle = plane.to_world([h, v, solid.max[2].midpoint(open.max[2])]);
        let light = lifted_clear(Bounds::between(middle, middle).grown(MARGIN), &existing.solids);

        let [feet, head] = terrain.profile.feet_and_head;
        let [x, y, _] = plane.to_world([h, v, solid.max[2] + MARGIN]);
        let column = |bottom: i32, top: i32| Bounds {
            min: [x - PLAYER_RADIUS, y - PLAYER_RADIUS, bottom],
            max: [x + PLAYER_RADIUS, y + PLAYER_RADIUS, top],
        };
        let below = column(room.min[2], middle[2]);
        let tops = existing.solids.iter().filter(|solid| solid.meets(below)).map(|solid| solid.max[2]);
        let ground = if plane == Plane::Ground { max_height_within(below) } else { tops.max().unwrap_or(room.min[2]) };
        let player = lifted_clear(column(ground + CLEARANCE, ground + CLEARANCE + feet + head), &existing.solids);

        let room = room.union(player.grown(CLEARANCE)).union(light);
        Self { room, start: [x, y, player.min[2] + feet], light: light.centre() }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.room.grown(WALL)
    }

    /// The floor, then the lid and the four walls. None overlaps another.
    pub(crate) fn slabs(&self) -> Vec<Bounds> {
        let (mut rest, mut slabs) = (self.bounds(), Vec::new());
        for axis in [2, 1, 0] {
            let (mut low, mut high) = (rest, rest);
            (low.max[axis], high.min[axis]) = (self.room.min[axis], self.room.max[axis]);
            (rest.min[axis], rest.max[axis]) = (self.room.min[axis], self.room.max[axis]);
            slabs.extend([low, high]);
        }
        slabs
    }

    /// Light fades by one for each unit of distance, so this reaches the corners.
    pub(crate) fn brightness(&self) -> i32 {
        let diagonal = minus(self.room.max, self.room.min).map(f64::from);
        (dot(diagonal, diagonal).sqrt() / 2.0) as i32
    }
}

/// `body`, moved up until it touches none of the `obstacles`.
fn lifted_clear(mut body: Bounds, obstacles: &[Bounds]) -> Bounds {
    while let Some(top) = obstacles.iter().filter(|other| other.meets(body)).map(|other| other.max[2]).max() {
        let lift = top + CLEARANCE - body.min[2];
        body.min[2] += lift;
        body.max[2] += lift;
    }
    body
}
