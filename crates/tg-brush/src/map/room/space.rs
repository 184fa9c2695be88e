//! All the solids of a map, indexed to answer where there is open air and what can be seen from it.

use std::collections::BTreeMap;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::geometry::{Bounds, Point};
use crate::map::document::{Matter, Solid};
use crate::settings::Plane;

pub(super) struct Space<'a> {
    solids: RTree<GeomWithData<Rectangle<[f64; 3]>, &'a Solid>>,
    /// Each ground, wall and ceiling, with its bounds in its own coordinates.
    surfaces: Vec<(Plane, Bounds)>,
    /// Whether any solid is no part of a surface.
    pub(super) has_plain_brushes: bool,
}

/// The heights over one place between which the origin of a body is free.
#[derive(Clone, Copy)]
pub(super) struct Gap<'a> {
    pub(super) low: i32,
    pub(super) high: i32,
    /// What the body would rest on, with Z of its normal. `None` at the bottom of the room.
    pub(super) floor: Option<(&'a Solid, f64)>,
    /// `None` at the top of the room.
    pub(super) roof: Option<&'a Solid>,
}

impl<'a> Space<'a> {
    pub(super) fn new(solids: impl Iterator<Item = &'a Solid>) -> Self {
        let (mut indexed, mut surfaces) = (Vec::new(), BTreeMap::new());
        for solid in solids.filter(|solid| solid.matter != Matter::Air) {
            let Bounds { min, max } = solid.bounds;
            indexed.push(GeomWithData::new(Rectangle::from_corners(min.map(f64::from), max.map(f64::from)), solid));
            if let (Some((plane, back)), Matter::Solid) = (solid.surface, solid.matter) {
                let bounds = plane.bounds_to_surface(solid.bounds);
                let (_, all) = surfaces.entry((plane as u8, back)).or_insert((plane, bounds));
                *all = bounds.union(*all);
            }
        }
        let has_plain_brushes = indexed.iter().any(|found| found.data.surface.is_none());
        Self { solids: RTree::bulk_load(indexed), surfaces: surfaces.into_values().collect(), has_plain_brushes }
    }

    /// The box around all surfaces that face one way.
    pub(super) fn extent_of(&self, plane: Plane) -> Option<Bounds> {
        let all = self.surfaces.iter().filter(|(other, _)| *other == plane);
        all.map(|&(_, bounds)| plane.bounds_to_world(bounds)).reduce(Bounds::union)
    }

    /// How much `point` lies on the wrong side of the surfaces: 0 if it is in front of all.
    ///
    /// Each direction adds 2 if the point is right behind a surface, or 1 if it is behind a wall but off to one side.
    pub(super) fn backstage(&self, point: Point) -> u8 {
        let mut worst = [0; Plane::ALL.len()];
        for &(plane, bounds) in &self.surfaces {
            let [h, v, height] = plane.to_surface(point);
            if height < bounds.min[2] {
                let is_covered = bounds.contains(Bounds::at([h, v, bounds.min[2]]));
                let penalty = if is_covered { 2 } else { u8::from(plane.heading().is_some()) };
                worst[plane as usize] = penalty.max(worst[plane as usize]);
            }
        }
        worst.iter().sum()
    }

    pub(super) fn is_clear(&self, origin: Point, body: Bounds) -> bool {
        !self.near(body.moved(origin)).any(|solid| solid.is_obstacle() && solid.buries(origin, body))
    }

    pub(super) fn is_wet(&self, origin: Point, body: Bounds) -> bool {
        self.near(body.moved(origin)).any(|solid| solid.matter == Matter::Liquid && solid.buries(origin, body))
    }

    pub(super) fn sees(&self, from: Point, to: Point) -> bool {
        let blocks = |solid: &Solid| solid.is_obstacle() && solid.blocks(from.map(f64::from), to.map(f64::from));
        !self.near(Bounds::between(from, to)).any(blocks)
    }

    /// Where `body` fits over `x` and `y` within `room`, from the bottom up.
    pub(super) fn gaps(&self, [x, y]: [i32; 2], body: Bounds, room: Bounds) -> Vec<Gap<'a>> {
        // Rounding errors must not lift a body by a whole unit.
        const SLACK: f64 = 1e-6;
        let column = body.moved([x, y, room.min[2]]).union(body.moved([x, y, room.max[2]]));
        let obstacles = self.near(column).filter(|solid| solid.is_obstacle());
        let mut overlaps: Vec<_> = obstacles.filter_map(|solid| Some((solid.overlap([x, y], body)?, solid))).collect();
        overlaps.sort_by(|(a, _), (b, _)| a.bottom.total_cmp(&b.bottom));

        let top = room.max[2] - body.max[2];
        let mut open = Gap { low: room.min[2] - body.min[2], high: top, floor: None, roof: None };
        let mut gaps = Vec::new();
        for (overlap, solid) in overlaps {
            let (below, above) = ((overlap.bottom + SLACK).floor() as i32, (overlap.top - SLACK).ceil() as i32);
            if below >= top {
                break;
            }
            gaps.push(Gap { high: below, roof: Some(solid), ..open });
            if above > open.low || (above == open.low && solid.plane() == Some(Plane::Ground)) {
                (open.low, open.floor) = (above, Some((solid, overlap.upright)));
            }
        }
        gaps.push(open);
        gaps.retain(|gap| gap.high - gap.low >= 2);
        gaps
    }

    fn near(&self, Bounds { min, max }: Bounds) -> impl Iterator<Item = &'a Solid> {
        let area = AABB::from_corners(min.map(f64::from), max.map(f64::from));
        self.solids.locate_in_envelope_intersecting(area).map(|found| found.data)
    }
}
