//! The mesh of a site, draped over its surface and banks.

use tg_core::FileError;
use tg_core::geodesy::{LonLat, Vector};
use tg_mesh::texture::Vertex;

use super::dem::Dem;
use super::earthworks::Earthworks;
use super::surface::Surface;
use crate::geometry::{BorderCrossings, Projection, Xy, from_grid};
use crate::layout::PlanMesh;

pub(crate) struct DrapedMesh<'a> {
    pub(crate) projection: &'a Projection,
    pub(crate) plan: &'a PlanMesh,
    pub(crate) surface: &'a Surface,
    /// The place of each point of the mesh. Those on a perimeter are on the world grid, as the terrain's will be.
    pub(crate) places: Vec<LonLat>,
    pub(crate) heights: Vec<f64>,
    vertices: Vec<Vertex>,
    /// The normal of each point that is off the smooth surface, in ECEF and of any length.
    pub(crate) bank_normals: Vec<Option<Vector>>,
    /// The unit vector up, in ECEF.
    pub(crate) up: Vector,
}

impl<'a> DrapedMesh<'a> {
    pub(crate) fn new(
        projection: &'a Projection,
        plan: &'a PlanMesh,
        earthworks: &'a Earthworks,
        crossings: &BorderCrossings,
        dem: &mut Dem,
    ) -> Result<Self, FileError> {
        let (points, surface) = (&plan.mesh.points, &earthworks.surface);
        let mut places: Vec<_> = points.iter().map(|&point| projection.place(from_grid(point))).collect();
        for &index in plan.perimeters.iter().flatten().flatten() {
            places[index as usize] = crossings.place(points[index as usize]);
        }
        let (mut heights, mut bank_normals) = (Vec::new(), Vec::new());
        for ((&point, &place), is_paved) in points.iter().zip(&places).zip(plan.paved_points()) {
            let on_bank = if is_paved { None } else { earthworks.off_surface(from_grid(point), || place, dem)? };
            heights.push(on_bank.unwrap_or_else(|| surface.height(from_grid(point))));
            bank_normals.push(on_bank.map(|_| Vector::default()));
        }
        let vertices: Vec<_> =
            places.iter().zip(&heights).map(|(place, &height)| Vertex::new(place.at_height(height))).collect();
        for corners in &plan.mesh.triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize].point());
            for &corner in corners {
                if let Some(sum) = &mut bank_normals[corner as usize] {
                    *sum += (b - a).cross(c - a);
                }
            }
        }
        let up = projection.direction(Xy::zero(), 1.0);
        Ok(Self { projection, plan, surface, places, heights, vertices, bank_normals, up })
    }

    /// The normal that all of the smooth surface shares, in ECEF.
    pub(crate) fn normal(&self) -> Vector {
        self.projection.direction(-self.surface.tilt, 1.0)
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
    ///
    /// A light on a mast stays on that surface where the ground falls away beneath it.
    pub(crate) fn point(&self, at: Xy, is_on_mast: bool) -> Vector {
        let on_surface = || self.projection.place(at).at_height(self.surface.height(at)).to_ecef();
        let Some(triangle) = self.plan.triangle_at(at) else { return on_surface() };
        let on_mesh = self.on_triangle(triangle, at);
        let is_on_bank =
            self.plan.mesh.triangles[triangle].iter().any(|&corner| self.bank_normals[corner as usize].is_some());
        (is_on_mast && is_on_bank)
            .then(on_surface)
            .filter(|&mast| (mast - on_mesh).dot(self.up) > 0.0)
            .unwrap_or(on_mesh)
    }
}
