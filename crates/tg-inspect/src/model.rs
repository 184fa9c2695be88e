//! Triangles and lights on the map, whether from a `.btg` file, a grid or a fit.

mod heights;
mod triangulate;

use std::path::Path;

use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::geodesy::{Position, Vector, wrap_lon};
use tg_mesh::btg::{self, Corner, Lights, Surface};
use tg_mesh::check::{is_paint, stray_vertex};

use crate::extent::bounds_of;

/// Every vertex index is in range, and longitudes do not jump at 180.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Model {
    pub(crate) positions: Vec<Position>,
    normals: Vec<Vector>,
    tex_coords: Vec<[f32; 2]>,
    /// One for each material.
    pub(crate) surfaces: Vec<Surface>,
    pub(crate) lights: Vec<Lights>,
    /// Whether it has heights alone, and no materials to colour it by.
    pub(crate) is_bare: bool,
}

/// Reads a `.btg` file whose vertices are all on the earth.
pub(crate) fn read_btg(path: &Path) -> Result<btg::Model, FileError> {
    let stored = btg::Model::read(path)?;
    match stray_vertex(&stored) {
        Some(vertex) => Err(FileError::invalid(path, format!("vertex {vertex} is not on the earth"))),
        None => Ok(stored),
    }
}

impl Model {
    pub(crate) fn read(path: &Path) -> Result<Self, FileError> {
        read_btg(path).map(Self::of_btg)
    }

    /// Leaves out the triangles and lights that have no position, so that a faulty file can still be looked at.
    pub(crate) fn of_btg(stored: btg::Model) -> Self {
        let points = (0..).map_while(|vertex| stored.position(vertex));
        let positions = unwrapped(points.map(Position::from_ecef).collect(), stored.centre);
        let normals = (0..).map_while(|normal| stored.normal(normal)).collect();
        let exists = |corner: &Corner| (corner.vertex as usize) < positions.len();
        let (mut surfaces, mut lights) = (stored.surfaces, stored.lights);
        surfaces.iter_mut().for_each(|surface| surface.triangles.retain(|triangle| triangle.iter().all(exists)));
        lights.iter_mut().for_each(|group| group.points.retain(exists));
        surfaces.sort_by(|a, b| a.material.cmp(&b.material));
        surfaces.dedup_by(|later, kept| {
            let is_alike = later.material == kept.material;
            kept.triangles.extend(later.triangles.iter().filter(|_| is_alike));
            is_alike
        });
        let finite = |pair: [f32; 2]| pair.map(|value| if value.is_finite() { value } else { 0.0 });
        let tex_coords = stored.tex_coords.into_iter().map(finite).collect();
        Self { positions, normals, tex_coords, surfaces, lights, is_bare: false }
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        bounds_of(self.positions.iter().map(|position| position.place))
    }

    /// All surfaces but paint.
    pub(crate) fn ground(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().filter(|surface| !is_paint(&surface.material))
    }

    pub(crate) fn position(&self, corner: Corner) -> Position {
        self.positions[corner.vertex as usize]
    }

    pub(crate) fn corners(&self, triangle: &[Corner; 3]) -> [Position; 3] {
        triangle.map(|corner| self.position(corner))
    }

    /// The unit normal, in ECEF; upwards if the file has none.
    pub(crate) fn normal(&self, corner: Corner) -> Vector {
        let stored = self.normals.get(corner.normal as usize).copied();
        stored.unwrap_or_else(|| self.position(corner).to_ecef().unit())
    }

    pub(crate) fn tex_coord(&self, corner: Corner) -> [f32; 2] {
        corner.tex_coord.and_then(|index| self.tex_coords.get(index as usize)).copied().unwrap_or_default()
    }
}

/// The triangles that FlightGear loads: it drops those that use a vertex twice.
pub(crate) fn loaded_triangles(surface: &Surface) -> impl Iterator<Item = &[Corner; 3]> {
    surface.triangles.iter().filter(|[a, b, c]| a.vertex != b.vertex && b.vertex != c.vertex && c.vertex != a.vertex)
}

/// Brings longitudes to the side of 180 where `centre` is. A vertex on a pole, which has none, takes the centre's.
fn unwrapped(mut positions: Vec<Position>, centre: Vector) -> Vec<Position> {
    let middle = Position::from_ecef(centre).place.lon;
    for Position { place, .. } in &mut positions {
        place.lon = if place.lat.abs() > 90.0 - 1e-7 { middle } else { wrap_lon(place.lon, middle) };
    }
    positions
}
