//! Inserting edges (Anglada): the triangles that one crosses are removed, and the gap on each side is filled again.

use std::num::NonZeroU32;

use super::predicates::{is_in_circle, orientation};
use super::triangles::{GHOST, HalfEdge, HalfEdgeId};
use super::{Cdt, EdgeIndex};
use crate::overlay::MeshError;

/// The triangles that an edge crosses.
#[derive(Default)]
struct Corridor {
    triangles: Vec<usize>,
    /// Their outer sides, on the right and the left of the edge. Each list runs anticlockwise around its gap.
    walls: [Vec<(HalfEdgeId, HalfEdge<Option<EdgeIndex>>)>; 2],
}

impl Cdt {
    /// Sets the edges, which must meet only at their ends. The points so far must be distinct.
    pub(in crate::overlay) fn constrain(&mut self, edges: impl Iterator<Item = [u32; 2]>) -> Result<(), MeshError> {
        if self.has_duplicates {
            return Err(MeshError::Tangled);
        } else if self.triangles.is_empty() {
            return Ok(());
        }
        // For each vertex, a side that starts there.
        let mut spokes = vec![self.last; self.points.len()];
        for (triangle, sides) in self.triangles.iter().enumerate() {
            for (number, side) in (0..).zip(sides).filter(|(_, side)| side.from != GHOST) {
                spokes[side.from as usize] = HalfEdgeId::new(triangle, number);
            }
        }
        let mut corridor = Corridor::default();
        for (number, ends) in (1..).zip(edges) {
            let side = match self.side_between(ends, &spokes) {
                Some(side) => side,
                None => {
                    self.follow(ends, spokes[ends[0] as usize], &mut corridor).ok_or(MeshError::Tangled)?;
                    self.rebuild(ends, &mut corridor, &mut spokes)
                }
            };
            let (edge, twin) = (NonZeroU32::new(number).map(EdgeIndex), self.triangles[side].twin);
            (self.triangles[side].edge, self.triangles[twin].edge) = (edge, edge);
        }
        Ok(())
    }

    /// Turns about both ends at once, since one may have thousands of sides.
    fn side_between(&self, ends: [u32; 2], spokes: &[HalfEdgeId]) -> Option<HalfEdgeId> {
        let first = ends.map(|end| spokes[end as usize]);
        let mut sides = first;
        loop {
            for end in 0..2 {
                if self.triangles[sides[end].next()].from == ends[1 - end] {
                    return Some(sides[end]);
                }
                sides[end] = self.triangles.clockwise(sides[end]);
                if sides[end] == first[end] {
                    return None;
                }
            }
        }
    }

    /// Finds the corridor of an edge that is missing. `None` if it meets a vertex or another edge on its way.
    fn follow(
        &self,
        [from, to]: [u32; 2],
        spoke: HalfEdgeId,
        Corridor { triangles, walls }: &mut Corridor,
    ) -> Option<()> {
        let start_of = |side: HalfEdgeId| self.triangles[side].from;
        let turn = |vertex: u32| orientation(self.point(from), self.point(to), self.point(vertex));
        let wall = |side: HalfEdgeId| (side, self.triangles[side]);
        let mut around =
            std::iter::successors(Some(spoke), |&side| Some(self.triangles.clockwise(side)).filter(|&it| it != spoke));
        let first = around.find(|side| {
            let [right, left] = [side.next(), side.previous()].map(start_of);
            right != GHOST && left != GHOST && turn(right) < 0 && turn(left) > 0
        })?;
        let [right, left] = walls;
        triangles.clear();
        right.clear();
        left.clear();
        triangles.push(first.triangle());
        right.push(wall(first));
        left.push(wall(first.previous()));
        let mut exit = first.next();
        loop {
            let entry = Some(self.triangles[exit]).filter(|side| side.edge.is_none())?.twin;
            let apex = start_of(entry.previous());
            triangles.push(entry.triangle());
            if apex == to {
                right.push(wall(entry.next()));
                left.push(wall(entry.previous()));
                left.reverse();
                return Some(());
            }
            let (walls, kept, crossed) = match turn(apex) {
                ..0 => (&mut *right, entry.next(), entry.previous()),
                0 => return None,
                1.. => (&mut *left, entry.previous(), entry.next()),
            };
            walls.push(wall(kept));
            exit = crossed;
        }
    }

    /// Fills both gaps of the corridor, and gives the new side between them.
    fn rebuild(&mut self, [from, to]: [u32; 2], corridor: &mut Corridor, spokes: &mut [HalfEdgeId]) -> HalfEdgeId {
        let Corridor { triangles, walls } = corridor;
        let mut free = triangles.iter().copied();
        // Each wall's former side, and its new one.
        let mut moved = Vec::with_capacity(triangles.len() + 2);
        let mut bases = [HalfEdgeId::new(0, 0); 2];
        for ((walls, end), base) in walls.iter().zip([to, from]).zip(&mut bases) {
            let corner = |index: usize| walls.get(index).map_or(end, |(_, side)| side.from);
            // A range of walls, and the side that closes it, if that is made yet.
            let mut gaps = vec![(0..walls.len(), None)];
            while let Some((gap, closing)) = gaps.pop() {
                if let (1, Some(side)) = (gap.len(), closing) {
                    self.triangles[side] = walls[gap.start].1;
                    moved.push((walls[gap.start].0, side));
                    continue;
                }
                let point = |index: usize| self.point(corner(index));
                let is_better = |best: usize, other| is_in_circle([gap.start, best, gap.end].map(point), point(other));
                let apex = (gap.start + 2..gap.end)
                    .fold(gap.start + 1, |best, other| if is_better(best, other) { other } else { best });
                let Some(triangle) = free.next() else { break };
                let own = [0, 1, 2].map(|side| HalfEdgeId::new(triangle, side));
                let corners = [gap.start, apex, gap.end].map(corner);
                self.triangles.set(triangle, corners.map(|from| HalfEdge { from, twin: own[2], edge: None }));
                corners.into_iter().zip(own).for_each(|(vertex, side)| spokes[vertex as usize] = side);
                match closing {
                    Some(side) => self.join(side, own[2]),
                    None => *base = own[2],
                }
                gaps.extend([(gap.start..apex, Some(own[0])), (apex..gap.end, Some(own[1]))]);
            }
        }
        self.join(bases[0], bases[1]);
        // An edge that juts into the corridor is a wall on both of its sides, so a twin may have moved too.
        moved.sort_unstable();
        for &(_, side) in &moved {
            let twin = &mut self.triangles[side].twin;
            *twin = moved.binary_search_by_key(twin, |&(former, _)| former).map_or(*twin, |index| moved[index].1);
        }
        moved.iter().for_each(|&(_, side)| self.join(side, self.triangles[side].twin));
        bases[0]
    }

    fn join(&mut self, one: HalfEdgeId, other: HalfEdgeId) {
        (self.triangles[one].twin, self.triangles[other].twin) = (other, one);
    }
}
