//! One material's share of a model, with the single index per vertex that glTF asks for.

use rustc_hash::FxHashMap;
use tg_core::geodesy::{EnuFrame, LonLat, Position, Vector};
use tg_mesh::btg::{Corner, Lights, Surface};
use tg_mesh::check::is_paint;

use crate::model::{Model, loaded_triangles};
use crate::palette::look_at_height;

/// Metres by which paint is raised. FlightGear keeps it on top with a shader, which other programs lack.
const PAINT_LIFT: f64 = 0.03;

/// The scene's axes, and the point from which one node's vertices count.
pub(super) struct Axes {
    east_up_south: [Vector; 3],
    scene_origin: Vector,
    node_origin: Vector,
}

impl Axes {
    pub(super) fn new(scene_origin: LonLat, node_origin: LonLat) -> Self {
        let enu = EnuFrame::new(scene_origin);
        let east_up_south = [enu.direction(1.0, 0.0, 0.0), enu.direction(0.0, 0.0, 1.0), enu.direction(0.0, -1.0, 0.0)];
        let [scene_origin, node_origin] = [scene_origin, node_origin].map(|place| place.at_height(0.0).to_ecef());
        Self { east_up_south, scene_origin, node_origin }
    }

    pub(super) fn translation(&self) -> [f64; 3] {
        self.east_up_south.map(|axis| axis.dot(self.node_origin - self.scene_origin))
    }

    fn direction(&self, vector: Vector) -> [f32; 3] {
        self.east_up_south.map(|axis| axis.dot(vector) as f32)
    }

    fn point(&self, position: Position) -> [f32; 3] {
        self.direction(position.to_ecef() - self.node_origin)
    }
}

/// Each list of attributes is empty or as long as `positions`. Without indices, the vertices are points.
#[derive(Default)]
pub(super) struct Primitive {
    pub(super) positions: Vec<[f32; 3]>,
    pub(super) normals: Vec<[f32; 3]>,
    pub(super) uvs: Vec<[f32; 2]>,
    pub(super) colours: Vec<[f32; 3]>,
    pub(super) indices: Vec<u32>,
}

impl Primitive {
    pub(super) fn of_surface(model: &Model, surface: &Surface, axes: &Axes) -> Self {
        let lift = if is_paint(&surface.material) { PAINT_LIFT } else { 0.0 };
        let mut primitive = Self::default();
        let mut known = FxHashMap::default();
        for &corner in loaded_triangles(surface).flatten() {
            let index = *known
                .entry((corner.vertex, corner.normal, corner.tex_coord))
                .or_insert_with(|| primitive.add_vertex(model, corner, lift, axes));
            primitive.indices.push(index);
        }
        primitive
    }

    fn add_vertex(&mut self, model: &Model, corner: Corner, lift: f64, axes: &Axes) -> u32 {
        let Position { place, height } = model.position(corner);
        self.positions.push(axes.point(place.at_height(height + lift)));
        self.normals.push(axes.direction(model.normal(corner)));
        if model.is_bare {
            self.colours.push(look_at_height(height).colour.linear());
        } else {
            // glTF's v runs down the image, and FlightGear's up.
            let [u, v] = model.tex_coord(corner);
            self.uvs.push([u, 1.0 - v]);
        }
        self.positions.len() as u32 - 1
    }

    pub(super) fn of_lights(model: &Model, lights: &Lights, axes: &Axes) -> Self {
        let positions = lights.points.iter().map(|&light| axes.point(model.position(light))).collect();
        Self { positions, ..Self::default() }
    }
}
