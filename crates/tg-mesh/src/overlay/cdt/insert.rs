//! Inserting points (Bowyer and Watson): the triangles whose circles hold a point make way for a fan around it.

use tg_core::lattice::Point;

use super::predicates::{is_in_circle, orientation};
use super::triangles::{GHOST, HalfEdge, HalfEdgeId};
use super::{Cdt, EdgeIndex};
use crate::overlay::hilbert;

/// The triangles that one point replaces.
#[derive(Default)]
struct Cavity {
    triangles: Vec<usize>,
    /// Anticlockwise.
    sides: Vec<HalfEdge<Option<EdgeIndex>>>,
    pending: Vec<HalfEdgeId>,
}

impl Cdt {
    /// Adds points that lie on no edge, and within the bounds of the first ones. One that is there already gets an
    /// index, but no triangle.
    pub(in crate::overlay) fn insert(&mut self, points: &[Point]) {
        let first = self.points.len() as u32;
        self.points.extend_from_slice(points);
        let mut order = insertion_order(points);
        order.iter_mut().for_each(|vertex| *vertex += first);
        if self.triangles.is_empty() && !self.start(&mut order) {
            return;
        }
        let mut cavity = Cavity::default();
        for vertex in order {
            let point = self.point(vertex);
            let side = self.locate(point);
            let corners = [side, side.next(), side.previous()].map(|side| self.triangles[side].from);
            if corners.iter().any(|&corner| corner != GHOST && self.point(corner) == point) {
                self.has_duplicates = true;
            } else {
                self.dig(side, point, &mut cavity);
                self.fill(vertex, &mut cavity);
            }
        }
    }

    /// Takes three of `vertices` for the first triangle. Returns whether there are three that are not on one line.
    fn start(&mut self, vertices: &mut Vec<u32>) -> bool {
        let Some(&a) = vertices.first() else { return false };
        let Some(&b) = vertices.iter().find(|&&b| self.point(b) != self.point(a)) else { return false };
        let turn = |c: u32| orientation(self.point(a), self.point(b), self.point(c));
        let Some(&c) = vertices.iter().find(|&&c| turn(c) != 0) else { return false };
        let corners = if turn(c) > 0 { [a, b, c] } else { [b, a, c] };
        vertices.retain(|vertex| !corners.contains(vertex));

        let side = |from, triangle, side| HalfEdge { from, twin: HalfEdgeId::new(triangle, side), edge: None };
        let real = self.triangles.add();
        let ghosts = [(); 3].map(|()| self.triangles.add());
        self.triangles.set(real, [0, 1, 2].map(|index| side(corners[index], ghosts[index], 0)));
        for (index, [next, previous]) in [[1, 2], [2, 0], [0, 1]].into_iter().enumerate() {
            let hull = side(corners[next], real, index as u32);
            let sides = [hull, side(corners[index], ghosts[previous], 2), side(GHOST, ghosts[next], 1)];
            self.triangles.set(ghosts[index], sides);
        }
        true
    }

    /// Finds the cavity of a point, starting from the triangle that holds it. No vertex lies inside a cavity, so no
    /// triangle is reached twice.
    fn dig(&self, start: HalfEdgeId, point: Point, Cavity { triangles, sides, pending }: &mut Cavity) {
        triangles.clear();
        sides.clear();
        triangles.push(start.triangle());
        pending.extend([start.previous(), start.next(), start]);
        while let Some(inner) = pending.pop() {
            let side = self.triangles[inner];
            if side.edge.is_none() && self.conflicts(side.twin, point) {
                triangles.push(side.twin.triangle());
                pending.extend([side.twin.previous(), side.twin.next()]);
            } else {
                sides.push(side);
            }
        }
    }

    /// Whether the circle of the triangle with this side holds `point`. That of a ghost is the half-plane outside.
    fn conflicts(&self, side: HalfEdgeId, point: Point) -> bool {
        let turn = |from, to| orientation(self.point(from), self.point(to), point);
        match [side, side.next(), side.previous()].map(|side| self.triangles[side].from) {
            [from, to, GHOST] => turn(from, to) >= 0,
            [GHOST, from, to] | [to, GHOST, from] => turn(from, to) > 0,
            corners => is_in_circle(corners.map(|corner| self.point(corner)), point),
        }
    }

    fn fill(&mut self, vertex: u32, Cavity { triangles, sides, .. }: &mut Cavity) {
        triangles.extend([self.triangles.add(), self.triangles.add()]);
        let mut previous = triangles[triangles.len() - 1];
        for (index, (&triangle, &side)) in triangles.iter().zip(sides.iter()).enumerate() {
            let following = if index + 1 == sides.len() { 0 } else { index + 1 };
            let (to, own) = (sides[following].from, HalfEdgeId::new(triangle, 0));
            let inward = HalfEdge { from: to, twin: HalfEdgeId::new(triangles[following], 2), edge: None };
            let outward = HalfEdge { from: vertex, twin: HalfEdgeId::new(previous, 1), edge: None };
            self.triangles.set(triangle, [side, inward, outward]);
            self.triangles[side.twin].twin = own;
            if side.from != GHOST && to != GHOST {
                self.last = own;
            }
            previous = triangle;
        }
    }
}

/// Hilbert order keeps each point near the last. Rounds from coarse to fine keep the cavities small.
fn insertion_order(points: &[Point]) -> Vec<u32> {
    let mut rounds: [Vec<u32>; 11] = Default::default();
    for (place, index) in (0_u32..).zip(hilbert::order(points)) {
        rounds[place.trailing_zeros() as usize / 3].push(index as u32);
    }
    rounds.reverse();
    rounds.concat()
}
