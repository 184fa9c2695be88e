//! Triangles on an integer grid, each with an owner.

use tg_core::lattice::Point;

/// Stands for the neighbour beyond the boundary of a mesh.
pub(crate) const NO_TRIANGLE: u32 = u32::MAX;

/// Triangles that meet edge to edge. Side `i` of a triangle runs from corner `i` to the next.
#[derive(Clone, Debug)]
pub struct Mesh<Owner> {
    /// The vertices.
    pub points: Vec<Point>,
    /// Indices of points, anticlockwise.
    pub triangles: Vec<[u32; 3]>,
    /// The owner of each triangle.
    pub owners: Vec<Owner>,
    pub(crate) neighbours: Vec<[u32; 3]>,
}

impl<Owner> Mesh<Owner> {
    /// The triangle beyond a side, unless that is on the boundary.
    pub fn neighbour(&self, triangle: usize, side: usize) -> Option<usize> {
        let neighbour = self.neighbours[triangle][side];
        (neighbour != NO_TRIANGLE).then_some(neighbour as usize)
    }

    /// The start and the end of a side. The triangle lies to its left.
    pub fn side(&self, triangle: usize, side: usize) -> [u32; 2] {
        let corners = self.triangles[triangle];
        [corners[side], corners[(side + 1) % 3]]
    }

    /// The points at the corners of a triangle.
    pub fn corners(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|corner| self.points[corner as usize])
    }
}
