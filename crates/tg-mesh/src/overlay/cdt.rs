//! The constrained Delaunay triangulation. This is the only module that names spade.
//!
//! Points are inserted one by one. spade's bulk loader finishes in the order of a randomly seeded hash set, so its
//! triangles differ from run to run.
//!
//! Most edges are in the triangulation as soon as their ends are, and to find one costs a fraction of what it costs to
//! make it a constraint. So spade is told only of those that are missing.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use rayon::prelude::*;
use spade::handles::{DirectedEdgeHandle, FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation};
use tg_core::lattice::Point;

use super::{MeshError, hilbert};
use crate::mesh::{Mesh, NO_TRIANGLE};

/// Fewer are not worth handing to another thread.
const EDGES_PER_TASK: usize = 4000;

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

type Side<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<Option<EdgeIndex>>, ()>;

pub(super) struct Cdt {
    inner: ConstrainedDelaunayTriangulation<Point2<f64>, (), Option<EdgeIndex>>,
    points: Vec<Point>,
    /// For each of spade's vertices, its place in `points`.
    point_indices: Vec<u32>,
    /// For each of `points`, spade's vertex.
    vertices: Vec<FixedVertexHandle>,
    edges: Vec<TrackedEdge>,
}

/// An edge, and spade's handle for it. Unless it is a constraint, a flip may since have given that handle other ends.
struct TrackedEdge {
    ends: [FixedVertexHandle; 2],
    side: FixedDirectedEdgeHandle,
}

/// Grid coordinates are far below 2^53, so this is exact.
fn widen(point: Point) -> Point2<f64> {
    Point2::new(point.x as f64, point.y as f64)
}

impl Cdt {
    /// Triangulates `points`, with room for `spare` more.
    pub(super) fn new(points: &[Point], spare: usize) -> Result<Self, MeshError> {
        let count = points.len() + spare;
        let mut cdt = Self {
            inner: ConstrainedDelaunayTriangulation::with_capacity(count, 3 * count, 2 * count),
            points: Vec::with_capacity(count),
            point_indices: Vec::with_capacity(count),
            vertices: Vec::with_capacity(count),
            edges: Vec::new(),
        };
        cdt.insert(points).map(|()| cdt)
    }

    /// Adds points that lie on no edge. One that is there already gets an index, but no triangle.
    pub(super) fn insert(&mut self, points: &[Point]) -> Result<(), MeshError> {
        if points.is_empty() {
            return Ok(());
        }
        let first = self.points.len();
        self.vertices.resize(first + points.len(), FixedVertexHandle::from_index(0));
        for index in insertion_order(points) {
            let vertex = self.inner.insert(widen(points[index])).map_err(|_| MeshError::TooWide)?;
            if vertex.index() == self.point_indices.len() {
                self.point_indices.push((first + index) as u32);
            }
            self.vertices[first + index] = vertex;
        }
        self.points.extend_from_slice(points);
        for TrackedEdge { side, .. } in &self.edges {
            *self.inner.undirected_edge_data_mut(side.as_undirected()).data_mut() = None;
        }
        self.restore_edges()
    }

    /// Sets the edges, which must meet only at their ends. The points so far must be distinct.
    pub(super) fn constrain(&mut self, edges: impl IndexedParallelIterator<Item = [u32; 2]>) -> Result<(), MeshError> {
        if self.points.len() != self.inner.num_vertices() {
            return Err(MeshError::Tangled);
        }
        let find = |ends: [u32; 2]| {
            let ends = ends.map(|end| self.vertices[end as usize]);
            (ends, self.inner.get_edge_from_neighbors(ends[0], ends[1]).map(|side| side.fix()))
        };
        let sought: Vec<_> = edges.with_min_len(EDGES_PER_TASK).map(find).collect();
        self.edges.reserve(sought.len());
        for (ends, present) in sought {
            let side = present.map_or_else(|| self.add_constraint(ends), Ok)?;
            self.edges.push(TrackedEdge { ends, side });
        }
        self.restore_edges()
    }

    fn add_constraint(&mut self, [from, to]: [FixedVertexHandle; 2]) -> Result<FixedDirectedEdgeHandle, MeshError> {
        let [side] = self.inner.try_add_constraint(from, to)[..] else { return Err(MeshError::Tangled) };
        Ok(side)
    }

    /// Restores as constraints the edges that flips have removed, and numbers all edges. A constraint is never flipped,
    /// so the loop ends.
    fn restore_edges(&mut self) -> Result<(), MeshError> {
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for index in 0..self.edges.len() {
                let TrackedEdge { ends, side } = self.edges[index];
                let now = self.inner.directed_edge(side).vertices().map(|vertex| vertex.fix());
                if now != ends && now != [ends[1], ends[0]] {
                    (self.edges[index].side, is_settled) = (self.add_constraint(ends)?, false);
                }
            }
        }
        for (number, TrackedEdge { side, .. }) in (1..).zip(&self.edges) {
            *self.inner.undirected_edge_data_mut(side.as_undirected()).data_mut() =
                NonZeroU32::new(number).map(EdgeIndex);
        }
        Ok(())
    }

    /// The triangles, all with one `owner`, and the edges on their sides.
    pub(super) fn into_mesh<Owner: Clone>(self, owner: Owner) -> (Mesh<Owner>, Vec<SideEdges>) {
        let count = self.inner.num_inner_faces();
        let (mut triangles, mut neighbours, mut side_edges) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        for face in self.inner.inner_faces() {
            let sides = face.adjacent_edges();
            triangles.push(sides.map(|side| self.start_of(side)));
            // Face 0 is spade's outer face.
            neighbours.push(
                sides.map(|side| {
                    side.rev().face().fix().index().checked_sub(1).map_or(NO_TRIANGLE, |index| index as u32)
                }),
            );
            side_edges.push(sides.map(edge_on));
        }
        drop((self.inner, self.edges));
        (Mesh { points: self.points, triangles, owners: vec![owner; count], neighbours }, side_edges)
    }

    fn start_of(&self, side: Side) -> u32 {
        self.point_indices[side.from().fix().index()]
    }

    /// An edge of the face that holds `point`, and the end to run it from to have that face on the left.
    ///
    /// `None` if the point is outside, or within `clearance` of a vertex or an edge. Every vertex must have an edge.
    pub(super) fn edge_beside(&self, point: Point, clearance: f64) -> Option<(EdgeIndex, u32)> {
        let point = widen(point);
        let face = match self.inner.locate(point) {
            PositionInTriangulation::OnFace(face) => self.inner.face(face),
            PositionInTriangulation::OnEdge(edge) => self.inner.directed_edge(edge).face().as_inner()?,
            _ => return None,
        };
        let distance_squared = |side: Side| match edge_on(side) {
            Some(_) => side.as_undirected().distance_2(point),
            None => side.from().position().distance_2(point),
        };
        let sides = face.adjacent_edges();
        if sides.into_iter().any(|side| distance_squared(side) <= clearance * clearance) {
            return None;
        }
        // Rotating about all three corners at once is quick even if one of them has thousands of edges.
        let turning = std::iter::successors(Some(sides), |sides| Some(sides.map(|side| side.cw())));
        turning.take(self.points.len()).flatten().find_map(|side| Some((edge_on(side)?, self.start_of(side))))
    }
}

fn edge_on(side: Side) -> Option<EdgeIndex> {
    *side.as_undirected().data().data()
}

/// Hilbert order keeps each point near the last. Rounds from coarse to fine keep the number of flips low.
fn insertion_order(points: &[Point]) -> impl Iterator<Item = usize> {
    let mut order: Vec<(u32, u32)> = (0_u32..)
        .zip(hilbert::order(points))
        .map(|(place, index)| (place.trailing_zeros() / 3, index as u32))
        .collect();
    order.sort_by_key(|&(round, _)| Reverse(round));
    order.into_iter().map(|(_, index)| index as usize)
}
