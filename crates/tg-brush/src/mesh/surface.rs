//! One triangulated height field, facing one way.

use super::triangle::Triangle;
use crate::geometry::{Bounds, Point, Prism};
use crate::heights::HeightField;
use crate::settings::Plane;

#[derive(Debug)]
pub(crate) struct SurfaceMesh {
    pub(crate) plane: Plane,
    pub(crate) heights: HeightField,
    pub(crate) triangles: Vec<Triangle>,
    /// In surface coordinates, from the back plane to a plane that no vertex passes.
    pub(crate) bounds: Bounds,
}

impl SurfaceMesh {
    pub(crate) fn corners(&self, triangle: Triangle) -> [Point; 3] {
        triangle.map(|vertex| self.heights.point(vertex))
    }

    /// The brush behind a triangle, in surface coordinates.
    pub(crate) fn prism(&self, triangle: Triangle) -> Prism<3> {
        Prism::down_to(self.corners(triangle), self.bounds.min[2])
    }

    pub(crate) fn world_bounds(&self) -> Bounds {
        self.plane.bounds_to_world(self.bounds)
    }

    /// The box around the vertices alone, in the world.
    pub(crate) fn front_bounds(&self) -> Bounds {
        let mut front = self.bounds;
        [front.min[2], front.max[2]] = self.heights.range();
        self.plane.bounds_to_world(front)
    }
}
