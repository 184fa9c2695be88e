//! The mesh of a site, draped over the fitted surface.

use tg_core::geodesy::{LonLat, Vector};
use tg_mesh::texture::Vertex;

use super::surface::Surface;
use crate::geometry::{BorderCrossings, Projection, Xy, from_grid};
use crate::layout::PlanMesh;

pub(crate) struct DrapedMesh<'a> {
    pub(crate) projection: &'a Projection,
    pub(crate) plan: &'a PlanMesh,
    pub(crate) surface: &'a Surface,
    /// The place of each point of the mesh. Those on a perimeter are on the world grid, as the terrain's will be.
    pub(crate) places: Vec<LonLat>,
    vertices: Vec<Vertex>,
    /// The unit vector up, in ECEF.
    pub(crate) up: Vector,
}

impl<'a> DrapedMesh<'a> {
    pub(crate) fn new(
        projection: &'a Projection,
        plan: &'a PlanMesh,
        surface: &'a Surface,
        crossings: &BorderCrossings,
    ) -> Self {
        let points = &plan.mesh.points;
        let mut places: Vec<_> = points.iter().map(|&point| projection.place(from_grid(point))).collect();
        for &index in plan.perimeters.iter().flatten().flatten() {
            places[index as usize] = crossings.place(points[index as usize]);
        }
        let vertex = |(place, &point): (&LonLat, _)| Vertex::new(place.at_height(surface.height(from_grid(point))));
        let vertices = places.iter().zip(points).map(vertex).collect();
        Self { projection, plan, surface, places, vertices, up: projection.direction(Xy::zero(), 1.0) }
    }

    pub(crate) fn corners(&self, triangle: usize) -> [&Vertex; 3] {
        self.plan.mesh.triangles[triangle].map(|corner| &self.vertices[corner as usize])
    }

    /// The ECEF point of a triangle that is above `at`.
    pub(crate) fn on_triangle(&self, triangle: usize, at: Xy) -> Vector {
        let ([a, b, c], [_, of_b, of_c]) = (self.corners(triangle).map(Vertex::point), self.plan.weights(triangle, at));
        a + (b - a) * of_b + (c - a) * of_c
    }

    /// The ECEF point of the mesh above `at`, or of the fitted surface where there is no mesh.
    pub(crate) fn point(&self, at: Xy) -> Vector {
        match self.plan.triangle_at(at) {
            Some(triangle) => self.on_triangle(triangle, at),
            None => self.projection.place(at).at_height(self.surface.height(at)).to_ecef(),
        }
    }
}
