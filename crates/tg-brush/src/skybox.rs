//! A sealed room around a surface, with a place for the player and one for a light.

use crate::geometry::{Bounds, Point, dot, minus};
use crate::map::Existing;
use crate::{Plane, Terrain};

const WALL: i32 = 16;

/// The open space in front of the surface: the most, and the least where the end of the world is near.
const HEADROOM: i32 = 512;
const LEAST_HEADROOM: i32 = 128;

const PLAYER_RADIUS: i32 = 16;

/// The gap under a player's feet, so that no rounding puts them in the ground.
const CLEARANCE: i32 = 8;

/// How far in front of a wall the player starts.
const STAND_OFF: i32 = 64;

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
    /// `rise_within` gives the highest ground in an area.
    pub(crate) fn new(
        terrain: &Terrain,
        solid: Bounds,
        rise_within: impl Fn(Bounds) -> i32,
        existing: &Existing,
    ) -> Self {
        let plane = terrain.settings.plane;
        let with_headroom = |mut bounds: Bounds| {
            bounds.max[2] += (terrain.profile.limits.world - WALL - bounds.max[2]).clamp(LEAST_HEADROOM, HEADROOM);
            bounds
        };
        let (open, [h, v, _]) = (with_headroom(solid), solid.centre());
        let room = existing.bounds().map(with_headroom).into_iter().fold(plane.bounds_to_world(open), Bounds::union);

        let [feet, head] = terrain.profile.feet_and_head;
        let [x, y, _] = plane.to_world([h, v, solid.max[2] + STAND_OFF]);
        let standing_on = |level: i32| Bounds {
            min: [x - PLAYER_RADIUS, y - PLAYER_RADIUS, level + CLEARANCE],
            max: [x + PLAYER_RADIUS, y + PLAYER_RADIUS, level + CLEARANCE + feet + head],
        };
        let ground = if plane == Plane::Ground { rise_within(standing_on(0)) } else { room.min[2] };
        let mut obstacles = existing.solids.clone();
        obstacles.sort_by_key(|obstacle| obstacle.min[2]);
        let player = obstacles.iter().fold(standing_on(ground), |player, obstacle| {
            if obstacle.meets(player) { standing_on(obstacle.max[2]) } else { player }
        });

        Self {
            room: room.union(player.grown(CLEARANCE)),
            start: [x, y, player.min[2] + feet],
            light: plane.to_world([h, v, solid.max[2].midpoint(open.max[2])]),
        }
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
