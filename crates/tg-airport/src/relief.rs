//! The ground of a site in space: its mesh, lifted onto the fitted surface.

use tg_core::geodesy::{LonLat, Vector};
use tg_mesh::texture::Vertex;

use crate::ground::Ground;
use crate::plane::{Plane, Xy, from_grid};
use crate::stakes::Stakes;
use crate::surface::Surface;

pub(crate) struct Relief<'a> {
    pub(crate) plane: &'a Plane,
    pub(crate) ground: &'a Ground,
    pub(crate) surface: &'a Surface,
    /// Where each point of the mesh is on the map. Those of a rim are on the world grid, as the terrain's will be.
    pub(crate) places: Vec<LonLat>,
    vertices: Vec<Vertex>,
    /// The earth-centred vertical, of length 1.
    pub(crate) up: Vector,
}

impl<'a> Relief<'a> {
    pub(crate) fn new(plane: &'a Plane, ground: &'a Ground, surface: &'a Surface, stakes: &Stakes) -> Self {
        let points = &ground.mesh.points;
        let mut places: Vec<_> = points.iter().map(|&point| plane.place(from_grid(point))).collect();
        for &index in ground.rims.iter().flatten().flatten() {
            places[index as usize] = stakes.place(points[index as usize]);
        }
        let vertex = |(place, &point): (&LonLat, _)| Vertex::new(place.at_height(surface.height(from_grid(point))));
        let vertices = places.iter().zip(points).map(vertex).collect();
        Self { plane, ground, surface, places, vertices, up: plane.direction(Xy::zero(), 1.0) }
    }

    pub(crate) fn corners(&self, triangle: usize) -> [&Vertex; 3] {
        self.ground.mesh.triangles[triangle].map(|corner| &self.vertices[corner as usize])
    }

    /// The earth-centred point of a triangle that is above `at`.
    pub(crate) fn on_triangle(&self, triangle: usize, at: Xy) -> Vector {
        let ([a, b, c], [_, of_b, of_c]) =
            (self.corners(triangle).map(Vertex::point), self.ground.weights(triangle, at));
        a + (b - a) * of_b + (c - a) * of_c
    }

    /// The earth-centred point of the mesh above `at`, or of the fitted surface where there is no mesh.
    pub(crate) fn point(&self, at: Xy) -> Vector {
        match self.ground.triangle_at(at) {
            Some(triangle) => self.on_triangle(triangle, at),
            None => self.plane.place(at).at_height(self.surface.height(at)).to_cartesian(),
        }
    }
}
