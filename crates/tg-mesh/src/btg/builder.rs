//! Putting a model together, with each vertex, normal and texture coordinate stored once.

use rustc_hash::FxHashMap;
use tg_core::geodesy::Vector;

use super::{Corner, Lights, Model, Surface};

/// A vertex of the model being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexIndex(u32);

/// A normal of the model being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NormalIndex(u32);

/// How many of a vertex's texture coordinates are searched for one to share. The centre of a fan may have thousands.
const SHARING_DEPTH: usize = 8;

/// Collects the triangles and lights of a [`Model`].
///
/// ```
/// use tg_core::geodesy::Vector;
/// use tg_mesh::btg::Builder;
///
/// let (centre, up) = (Vector::new(6_378_137.0, 0.0, 0.0), Vector::new(1.0, 0.0, 0.0));
/// let mut builder = Builder::new(centre);
/// let corners = [(0.0, 0.0), (10.0, 0.0), (0.0, 10.0)].map(|(y, z)| builder.vertex(centre + Vector::new(0.0, y, z)));
/// let normal = builder.normal(up);
/// builder.triangle("Grass", corners, [normal; 3], [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
///
/// let model = builder.finish();
/// assert_eq!(model.surfaces[0].material, "Grass");
/// assert_eq!(model.position(1), Some(Vector::new(6_378_137.0, 10.0, 0.0)));
/// ```
#[derive(Debug, Default)]
pub struct Builder {
    model: Model,
    vertices: FxHashMap<[u32; 3], u32>,
    normals: FxHashMap<[u8; 3], u32>,
    /// For each vertex, the last texture coordinate that it was given.
    latest_tex_coord: Vec<Option<u32>>,
    /// For each texture coordinate, the one before it at the same vertex.
    earlier_tex_coord: Vec<Option<u32>>,
    current_surface: usize,
}

impl Builder {
    /// An empty model around an ECEF point.
    pub fn new(centre: Vector) -> Self {
        Self { model: Model { centre, ..Model::default() }, ..Self::default() }
    }

    /// The vertex at an ECEF point. Points that the file cannot tell apart are one vertex.
    pub fn vertex(&mut self, point: Vector) -> VertexIndex {
        let Vector { x, y, z } = point - self.model.centre;
        let offset = [x as f32, y as f32, z as f32];
        VertexIndex(*self.vertices.entry(offset.map(f32::to_bits)).or_insert_with(|| {
            self.latest_tex_coord.push(None);
            push(&mut self.model.vertices, offset)
        }))
    }

    /// The normal in an ECEF direction of any length.
    pub fn normal(&mut self, direction: Vector) -> NormalIndex {
        let Vector { x, y, z } = direction.unit();
        let bytes = [x, y, z].map(|component| ((component + 1.0) * 127.5 + 0.5) as u8);
        NormalIndex(*self.normals.entry(bytes).or_insert_with(|| push(&mut self.model.normals, bytes)))
    }

    /// Adds a triangle, anticlockwise from above, unless two corners are one vertex.
    ///
    /// Materials keep the order in which they first come.
    pub fn triangle(
        &mut self,
        material: &str,
        vertices: [VertexIndex; 3],
        normals: [NormalIndex; 3],
        tex_coords: [[f32; 2]; 3],
    ) {
        let [a, b, c] = vertices;
        if a == b || b == c || c == a {
            return;
        }
        let corners = [0, 1, 2].map(|corner| Corner {
            vertex: vertices[corner].0,
            normal: normals[corner].0,
            tex_coord: Some(self.tex_coord(vertices[corner], tex_coords[corner])),
        });
        self.surface(material).triangles.push(corners);
    }

    /// Adds one group of lights, unless it is empty.
    pub fn lights(&mut self, material: &str, lights: impl IntoIterator<Item = (VertexIndex, NormalIndex)>) {
        let corner = |(vertex, normal): (VertexIndex, NormalIndex)| Corner {
            vertex: vertex.0,
            normal: normal.0,
            tex_coord: None,
        };
        let points: Vec<_> = lights.into_iter().map(corner).collect();
        if !points.is_empty() {
            self.model.lights.push(Lights { material: material.to_owned(), points });
        }
    }

    /// The model.
    pub fn finish(self) -> Model {
        self.model
    }

    fn surface(&mut self, material: &str) -> &mut Surface {
        let surfaces = &mut self.model.surfaces;
        if surfaces.get(self.current_surface).is_none_or(|surface| surface.material != material) {
            let known = surfaces.iter().position(|surface| surface.material == material);
            let new = || Surface { material: material.to_owned(), triangles: Vec::new() };
            self.current_surface = known.unwrap_or_else(|| push(surfaces, new()) as usize);
        }
        &mut surfaces[self.current_surface]
    }

    fn tex_coord(&mut self, VertexIndex(vertex): VertexIndex, value: [f32; 2]) -> u32 {
        let latest = &mut self.latest_tex_coord[vertex as usize];
        let at_vertex = std::iter::successors(*latest, |&index| self.earlier_tex_coord[index as usize]);
        if let Some(shared) =
            at_vertex.take(SHARING_DEPTH).find(|&index| self.model.tex_coords[index as usize] == value)
        {
            return shared;
        }
        self.earlier_tex_coord.push(*latest);
        *latest.insert(push(&mut self.model.tex_coords, value))
    }
}

/// Appends an item and gives its index.
fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
