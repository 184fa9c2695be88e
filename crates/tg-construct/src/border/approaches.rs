//! Roads and rivers near a tile's perimeter, levelled as if the tile stood alone.

use rustc_hash::FxHashMap;
use tg_core::lattice::Point;
use tg_mesh::Mesh;

use super::crossings::Reach;
use crate::area::{Area, Owner};
use crate::geometry::Perimeter;
use crate::heights::{Elevation, roads};

/// Metres from a side within which a road affects its own height on that side, and within which a river does.
const ROAD_DEPTH: f64 = 300.0;
const RIVER_DEPTH: f64 = 1000.0;

pub(super) struct Approaches {
    /// How far levelling moves the vertices on the perimeter.
    pub(super) offsets: FxHashMap<Point, f64>,
    pub(super) reaches: Vec<Reach>,
}

impl Approaches {
    pub(super) fn new(perimeter: &Perimeter, elevation: &Elevation, mesh: &Mesh<Owner>) -> Self {
        let scale = perimeter.scale();
        let is_near = |triangle: usize, area: Area| {
            let depth = if area.is_on_river { RIVER_DEPTH } else { ROAD_DEPTH };
            mesh.corners(triangle).into_iter().any(|point| scale.distance(point, perimeter.nearest(point)) < depth)
        };
        let is_wanted = |&triangle: &usize| {
            mesh.owners[triangle].is_some_and(|area| area.class.is_levelled() && is_near(triangle, area))
        };
        let mut strips: Vec<usize> =
            (0..mesh.triangles.len()).filter(|_| elevation.grid().is_some()).filter(is_wanted).collect();
        let mut heights = vec![f64::NAN; mesh.points.len()];
        let mut offsets = FxHashMap::default();
        let vertices = || strips.iter().flat_map(|&triangle| mesh.triangles[triangle]).map(|vertex| vertex as usize);
        for vertex in vertices() {
            if heights[vertex].is_nan() {
                heights[vertex] = elevation.height(mesh.points[vertex]);
            }
        }
        roads::level(mesh, &strips, scale, &mut heights, |_| true);
        for vertex in vertices().filter(|&vertex| perimeter.along(mesh.points[vertex]).is_some()) {
            offsets.insert(mesh.points[vertex], heights[vertex] - elevation.height(mesh.points[vertex]));
        }
        strips.retain(|&triangle| mesh.owners[triangle].is_some_and(|area| area.is_on_river));
        Self { offsets, reaches: Reach::all(perimeter, mesh, &strips, &heights) }
    }
}
