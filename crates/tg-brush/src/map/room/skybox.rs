//! Six slabs that seal a map.

use crate::geometry::{Bounds, Point, Prism, dot, length, minus, normal};
use crate::map::document::Solid;
use crate::map::edits::Edits;
use crate::mesh::Terrain;
use crate::settings::Plane;

const WALL: i32 = 16;

/// The open space in front of a surface. It shrinks to the least near the game's world limit.
const HEADROOM: i32 = 512;
const LEAST_HEADROOM: i32 = 128;

/// The space around an entity.
pub(super) const MARGIN: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::map) struct Skybox {
    /// The space inside.
    pub(super) room: Bounds,
}

impl Skybox {
    /// A box flush around the terrain and `others`, with space above them and in front of the surface.
    pub(super) fn around(terrain: &Terrain, others: Option<Bounds>) -> Self {
        let (surface, player) = (&terrain.surface, terrain.profile.player);
        let open = surface.plane.bounds_to_world(with_headroom(terrain, surface.bounds));
        let others = others.into_iter().chain(terrain.settings.level.map(|_| terrain.bounds()));
        let mut room = others.map(|bounds| with_headroom(terrain, bounds)).fold(open, Bounds::union);
        // Even a tiny surface leaves space for a player and a light.
        room.max[2] = room.max[2].max(room.min[2] + player.max[2] - player.min[2] + WALL);
        Self { room: room.union(Bounds::at(middle_of_headroom(terrain)).grown(MARGIN)) }
    }

    /// This box, with those sides moved out that the terrain would pass. A sky of given height leaves no headroom.
    pub(super) fn enclosing(self, terrain: &Terrain, is_height_given: bool) -> Self {
        let reach = terrain.bounds();
        let least = if terrain.surface.plane == Plane::Ground && !is_height_given { LEAST_HEADROOM } else { 0 };
        let is_too_high = reach.max[2] + least > self.room.max[2];
        Self { room: self.room.union(if is_too_high { with_headroom(terrain, reach) } else { reach }) }
    }

    pub(super) fn raised(self, terrain: &Terrain) -> Self {
        Self { room: with_headroom(terrain, self.room) }
    }

    /// The box that these solids form, in any order, if they are its slabs.
    pub(super) fn formed_by(solids: &[Solid]) -> Option<Self> {
        let skybox = Self { room: solids.iter().map(|solid| solid.bounds).reduce(Bounds::union)?.grown(-WALL) };
        let is_there = |slab: &Bounds| solids.iter().any(|solid| solid.bounds == *slab && solid.sides.len() == 6);
        skybox.slabs().iter().all(is_there).then_some(skybox)
    }

    /// Turns the `solids` of this box into those of `new`. Only points change, so each face keeps its texture.
    pub(super) fn resize(self, solids: &[Solid], new: Self, edits: &mut Edits) {
        for (old, new) in self.slabs().into_iter().zip(new.slabs()).filter(|(old, new)| old != new) {
            for side in solids.iter().filter(|solid| solid.bounds == old).flat_map(|solid| &solid.sides) {
                let likeness = |&corners: &[Point; 3]| dot(normal(corners), side.normal) / length(normal(corners));
                let corners = Prism::from(new).faces().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let points = corners.into_iter().flat_map(|corners| Plane::Ground.to_face_points(corners));
                let texts: Vec<_> = points.map(|[x, y, z]| format!("( {x} {y} {z} )")).collect();
                edits.replace(side.span.clone(), texts.join(" "));
            }
        }
    }

    pub(super) fn bounds(self) -> Bounds {
        self.room.grown(WALL)
    }

    /// The floor, then the lid and the four walls. None overlaps another.
    pub(in crate::map) fn slabs(self) -> Vec<Bounds> {
        let (mut rest, mut slabs) = (self.bounds(), Vec::new());
        for axis in [2, 1, 0] {
            let (mut low, mut high) = (rest, rest);
            (low.max[axis], high.min[axis]) = (self.room.min[axis], self.room.max[axis]);
            (rest.min[axis], rest.max[axis]) = (self.room.min[axis], self.room.max[axis]);
            slabs.extend([low, high]);
        }
        slabs
    }

    /// The distance from the middle to a corner.
    pub(super) fn radius(self) -> u32 {
        (length(minus(self.room.max, self.room.min).map(f64::from)) / 2.0) as u32
    }
}

/// The middle of the open space in front of the surface.
pub(super) fn middle_of_headroom(terrain: &Terrain) -> Point {
    let bounds = terrain.surface.bounds;
    let [h, v, _] = bounds.centre();
    terrain.surface.plane.to_world([h, v, bounds.max[2].midpoint(with_headroom(terrain, bounds).max[2])])
}

fn with_headroom(terrain: &Terrain, mut bounds: Bounds) -> Bounds {
    bounds.max[2] += (terrain.profile.limits.world - WALL - bounds.max[2]).clamp(LEAST_HEADROOM, HEADROOM);
    bounds
}
