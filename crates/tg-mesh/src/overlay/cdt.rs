//! The constrained Delaunay triangulation (CDT) of grid points, with exact integer predicates.
//!
//! Beyond each side of the convex hull lies a *ghost* triangle, whose third corner is at infinity. So every side has a
//! twin, and a point outside the hull is inserted like any other.

mod constrain;
mod insert;
mod locate;
mod predicates;
#[cfg(test)]
mod tests;
mod triangles;

use std::num::NonZeroU32;

use tg_core::lattice::Point;

use self::triangles::{GHOST, HalfEdge, HalfEdgeId, Triangles};
use super::MeshError;
use crate::mesh::{Mesh, NO_TRIANGLE};

/// The place of an edge in the caller's list. It is stored plus one, so that an optional one takes four bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct EdgeIndex(NonZeroU32);

impl EdgeIndex {
    pub(super) fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// For each side of a triangle, the edge that lies there.
pub(super) type SideEdges = [Option<EdgeIndex>; 3];

pub(super) struct Cdt {
    points: Vec<Point>,
    /// The south-west and north-east corners of the first points.
    bounds: [Point; 2],
    /// There are none while all points lie on one line.
    triangles: Triangles<Option<EdgeIndex>>,
    has_duplicates: bool,
    /// A side of a real triangle, where the next search starts.
    last: HalfEdgeId,
}

impl Cdt {
    /// Triangulates `points`, with room for `spare` more.
    pub(super) fn new(points: &[Point], spare: usize) -> Result<Self, MeshError> {
        let most = |axis: fn(&Point) -> i64| points.iter().map(axis).max().unwrap_or(0);
        let [low, high] = [super::south_west(points), Point::new(most(|point| point.x), most(|point| point.y))];
        if high.x.abs_diff(low.x).max(high.y.abs_diff(low.y)) > predicates::MAX_SPAN {
            return Err(MeshError::TooWide);
        }
        let count = points.len() + spare;
        let mut cdt = Self {
            points: Vec::with_capacity(count),
            bounds: [low, high],
            triangles: Triangles::with_capacity(2 * count),
            has_duplicates: false,
            last: HalfEdgeId::new(0, 0),
        };
        cdt.insert(points);
        Ok(cdt)
    }

    fn point(&self, vertex: u32) -> Point {
        self.points[vertex as usize]
    }

    /// The real triangles, and the edges on their sides. `left_of` gives the owner beside an edge that is run from
    /// the given end.
    pub(super) fn into_mesh<Owner: Copy>(
        self,
        left_of: impl Fn(EdgeIndex, u32) -> Owner,
        outside: Owner,
    ) -> (Mesh<Owner>, Vec<SideEdges>) {
        let is_real = |sides: &[HalfEdge<_>; 3]| sides.iter().all(|side| side.from != GHOST);
        let mut count = 0;
        let number = |sides| {
            count += u32::from(is_real(sides));
            if is_real(sides) { count - 1 } else { NO_TRIANGLE }
        };
        let numbers: Vec<u32> = self.triangles.iter().map(number).collect();
        let count = count as usize;
        let (mut triangles, mut neighbours, mut side_edges) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        for sides in self.triangles.iter().filter(|sides| is_real(sides)) {
            triangles.push(sides.map(|side| side.from));
            neighbours.push(sides.map(|side| numbers[side.twin.triangle()]));
            side_edges.push(sides.map(|side| side.edge));
        }
        drop(self.triangles);
        let mut mesh = Mesh { points: self.points, triangles, owners: vec![outside; count], neighbours };
        fill_owners(&mut mesh, &side_edges, left_of);
        (mesh, side_edges)
    }

    /// An edge of the face that holds `point`, and the end to run it from to have that face on the left.
    ///
    /// `None` if the point is outside, or within `clearance` of a vertex or an edge. Every vertex must have an edge.
    pub(super) fn edge_beside(&mut self, point: Point, clearance: f64) -> Option<(EdgeIndex, u32)> {
        if self.triangles.is_empty() || point.clamped(self.bounds[0], self.bounds[1]) != point {
            return None;
        }
        let side = self.locate(point);
        let (triangles, sides) = (&self.triangles, [side, side.next(), side.previous()]);
        let is_near = |side: HalfEdgeId| {
            let from = self.point(triangles[side].from);
            let to = if triangles[side].edge.is_some() { self.point(triangles[side.next()].from) } else { from };
            predicates::distance_squared([from, to], point) <= clearance * clearance
        };
        if sides.iter().any(|&side| triangles[side].from == GHOST) || sides.into_iter().any(is_near) {
            return None;
        }
        // Rotating about all three corners at once is quick even if one of them has thousands of edges.
        let turning = std::iter::successors(Some(sides), |sides| Some(sides.map(|side| triangles.clockwise(side))));
        turning.take(self.points.len()).flatten().find_map(|side| Some((triangles[side].edge?, triangles[side].from)))
    }
}

/// A flood fill from the edges.
fn fill_owners<Owner: Copy>(
    mesh: &mut Mesh<Owner>,
    side_edges: &[SideEdges],
    left_of: impl Fn(EdgeIndex, u32) -> Owner,
) {
    let mut is_open: Vec<bool> = side_edges.iter().map(|sides| sides.iter().all(Option::is_none)).collect();
    let mut known = Vec::new();
    for (first, sides) in side_edges.iter().enumerate() {
        let Some((edge, side)) = (0..3).find_map(|side| Some((sides[side]?, side))) else { continue };
        let owner = left_of(edge, mesh.triangles[first][side]);
        known.push(first);
        while let Some(triangle) = known.pop() {
            mesh.owners[triangle] = owner;
            let around = (0..3).filter_map(|side| mesh.neighbour(triangle, side));
            known.extend(around.filter(|&next| std::mem::take(&mut is_open[next])));
        }
    }
}
