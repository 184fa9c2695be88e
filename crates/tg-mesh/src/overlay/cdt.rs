//! The constrained Delaunay triangulation. This is the only module that names spade.

use spade::handles::{FixedVertexHandle, InnerTag};
use spade::{ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation};
use tg_core::lattice::Point;

use super::MeshError;
use crate::mesh::{Mesh, NO_TRIANGLE};

pub(super) struct Cdt {
    inner: ConstrainedDelaunayTriangulation<Point2<f64>>,
}

/// Grid coordinates are far below 2^53, so this is exact.
fn widen(point: Point) -> Point2<f64> {
    Point2::new(point.x as f64, point.y as f64)
}

/// Face 0 is spade's outer face.
fn triangle_index(face: spade::handles::FixedFaceHandle<InnerTag>) -> usize {
    face.index() - 1
}

impl Cdt {
    /// Triangulates distinct points. The edges must meet only at their ends.
    pub(super) fn new(points: &[Point], edges: impl Iterator<Item = [u32; 2]>) -> Result<Self, MeshError> {
        let vertices = points.iter().copied().map(widen).collect();
        let edges = edges.map(|ends| ends.map(|end| end as usize)).collect();
        let mut has_crossing = false;
        match ConstrainedDelaunayTriangulation::try_bulk_load_cdt(vertices, edges, |_| has_crossing = true) {
            Ok(inner) if !has_crossing && inner.num_vertices() == points.len() => Ok(Self { inner }),
            _ => Err(MeshError::Tangled),
        }
    }

    pub(super) fn mesh(&self) -> Mesh<()> {
        let points =
            self.inner.vertices().map(|vertex| Point::new(vertex.data().x as i64, vertex.data().y as i64)).collect();
        let (triangles, neighbours): (Vec<_>, Vec<_>) = (self.inner.inner_faces())
            .map(|face| {
                let sides = face.adjacent_edges();
                let beyond = sides.map(|side| {
                    side.rev().face().as_inner().map_or(NO_TRIANGLE, |face| triangle_index(face.fix()) as u32)
                });
                (sides.map(|side| side.from().fix().index() as u32), beyond)
            })
            .unzip();
        Mesh { points, owners: vec![(); triangles.len()], triangles, neighbours }
    }

    /// For each side of each triangle, the index of the one of `edges` that lies there.
    pub(super) fn side_edges(&self, edges: impl Iterator<Item = [u32; 2]>) -> Result<Vec<[Option<u32>; 3]>, MeshError> {
        let mut marks = vec![None; self.inner.num_undirected_edges()];
        for (index, ends) in (0..).zip(edges) {
            let [from, to] = ends.map(|end| FixedVertexHandle::from_index(end as usize));
            let edge = self.inner.get_edge_from_neighbors(from, to).ok_or(MeshError::Tangled)?;
            marks[edge.as_undirected().fix().index()] = Some(index);
        }
        let mark_sides = |face: spade::handles::FaceHandle<'_, InnerTag, _, _, _, _>| {
            face.adjacent_edges().map(|side| marks[side.as_undirected().fix().index()])
        };
        Ok(self.inner.inner_faces().map(mark_sides).collect())
    }

    /// The triangle that holds `point`, unless that is outside, or within `clearance` of a vertex or a constraint.
    pub(super) fn clear_triangle(&self, point: Point, clearance: f64) -> Option<usize> {
        let point = widen(point);
        let face = match self.inner.locate(point) {
            PositionInTriangulation::OnFace(face) => self.inner.face(face),
            PositionInTriangulation::OnEdge(edge) => self.inner.directed_edge(edge).face().as_inner()?,
            _ => return None,
        };
        let is_crowded = face.adjacent_edges().iter().any(|side| {
            let distance_squared = if side.is_constraint_edge() {
                side.as_undirected().distance_2(point)
            } else {
                side.from().position().distance_2(point)
            };
            distance_squared <= clearance * clearance
        });
        (!is_crowded).then(|| triangle_index(face.fix()))
    }

    pub(super) fn insert(&mut self, point: Point) -> Result<(), MeshError> {
        self.inner.insert(widen(point)).map(drop).map_err(|_| MeshError::TooWide)
    }
}
