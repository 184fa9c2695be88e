//! The constrained Delaunay triangulation. This is the only module that names spade.
//!
//! Points are inserted one by one. spade's bulk loader finishes in the order of a randomly seeded hash set, so its
//! triangles differ from run to run.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use spade::handles::{DirectedEdgeHandle, FixedVertexHandle};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation};
use tg_core::lattice::Point;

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

type Side<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<Option<EdgeIndex>>, ()>;

pub(super) struct Cdt {
    inner: ConstrainedDelaunayTriangulation<Point2<f64>, (), Option<EdgeIndex>>,
    points: Vec<Point>,
    /// For each of spade's vertices, its place in `points`.
    point_indices: Vec<u32>,
}

/// Grid coordinates are far below 2^53, so this is exact.
fn widen(point: Point) -> Point2<f64> {
    Point2::new(point.x as f64, point.y as f64)
}

impl Cdt {
    /// Triangulates distinct points, with room for `spare` more. The edges must meet only at their ends.
    pub(super) fn new(
        points: &[Point],
        edges: impl Iterator<Item = [u32; 2]>,
        spare: usize,
    ) -> Result<Self, MeshError> {
        let count = points.len() + spare;
        let inner = ConstrainedDelaunayTriangulation::with_capacity(count, 3 * count, 2 * count);
        let mut cdt = Self { inner, points: Vec::with_capacity(count), point_indices: Vec::with_capacity(count) };
        cdt.insert(points)?;
        if cdt.points.len() != cdt.inner.num_vertices() {
            return Err(MeshError::Tangled);
        }
        let mut vertices = vec![0; points.len()];
        for (vertex, &point) in (0..).zip(&cdt.point_indices) {
            vertices[point as usize] = vertex;
        }
        for (number, ends) in (1..).zip(edges) {
            let [from, to] = ends.map(|end| FixedVertexHandle::from_index(vertices[end as usize]));
            let [edge] = cdt.inner.try_add_constraint(from, to)[..] else { return Err(MeshError::Tangled) };
            *cdt.inner.undirected_edge_data_mut(edge.as_undirected()).data_mut() =
                NonZeroU32::new(number).map(EdgeIndex);
        }
        Ok(cdt)
    }

    /// Adds points that lie on no edge. One that is there already gets an index, but no triangle.
    pub(super) fn insert(&mut self, points: &[Point]) -> Result<(), MeshError> {
        for index in insertion_order(points) {
            let vertex = self.inner.insert(widen(points[index as usize])).map_err(|_| MeshError::TooWide)?;
            if vertex.index() == self.point_indices.len() {
                self.point_indices.push(self.points.len() as u32 + index);
            }
        }
        self.points.extend_from_slice(points);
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
        drop(self.inner);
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
        // Turning about all three corners at once is quick even if one is the hub of a great fan.
        let turning = std::iter::successors(Some(sides), |sides| Some(sides.map(|side| side.cw())));
        turning.take(self.points.len()).flatten().find_map(|side| Some((edge_on(side)?, self.start_of(side))))
    }
}

fn edge_on(side: Side) -> Option<EdgeIndex> {
    *side.as_undirected().data().data()
}

/// Along a Z-shaped curve, so that each point is near the last, in rounds from coarse to fine, so that it flips few edges.
fn insertion_order(points: &[Point]) -> impl Iterator<Item = u32> {
    let origin = super::south_west(points);
    let spread = |steps: i64| {
        let masks = [
            0x0000_FFFF_0000_FFFF,
            0x00FF_00FF_00FF_00FF,
            0x0F0F_0F0F_0F0F_0F0F,
            0x3333_3333_3333_3333,
            0x5555_5555_5555_5555,
        ];
        masks
            .into_iter()
            .zip([16, 8, 4, 2, 1])
            .fold(u64::from(steps as u32), |bits, (mask, shift)| (bits | bits << shift) & mask)
    };
    let on_curve = |point: &Point| spread(point.x.wrapping_sub(origin.x)) << 1 | spread(point.y.wrapping_sub(origin.y));
    let mut curve: Vec<(u64, u32)> = points.iter().map(on_curve).zip(0..).collect();
    curve.sort_unstable();
    let mut order: Vec<(u32, u32)> =
        (0_u32..).zip(curve).map(|(place, (_, index))| (place.trailing_zeros() / 3, index)).collect();
    order.sort_by_key(|&(round, _)| Reverse(round));
    order.into_iter().map(|(_, index)| index)
}
