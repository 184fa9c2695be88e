//! From terrain to the model in the file: normals, materials and texture coordinates.

use tg_core::bucket::Bucket;
use tg_core::geodesy::Vector;
use tg_mesh::btg::{Builder, Model};
use tg_mesh::texture::{Mapping, Vertex};

use super::terrain::Terrain;
use crate::Priorities;
use crate::layout::Style;

pub(super) fn assemble(bucket: Bucket, terrain: &Terrain, styles: &[Style], priorities: &Priorities) -> Model {
    let placed = terrain.points.iter().zip(&terrain.heights);
    let vertices: Vec<Vertex> = placed.map(|(point, &height)| Vertex::new(point.lon_lat().at_height(height))).collect();
    let normals = normals(terrain, &vertices);
    let mut order: Vec<_> = terrain.triangles.iter().map(|&(corners, area)| (area.style, corners)).collect();
    order.sort_by_key(|&(style, _)| style);

    let mut builder = Builder::new(bucket.centre().at_height(0.0).to_cartesian());
    // Numbered as they are first used, indices stay close to each other and pack well.
    let mut indices = vec![None; vertices.len()];
    for run in order.chunk_by(|one, next| one.0 == next.0) {
        let style = &styles[run[0].0.index()];
        let (material, mapping) = (priorities.name(style.rank), Mapping::new(&style.texture));
        for (_, corners) in run {
            let corners = corners.map(|corner| corner as usize);
            let stored = corners.map(|corner| {
                *indices[corner]
                    .get_or_insert_with(|| (builder.vertex(vertices[corner].point()), builder.normal(normals[corner])))
            });
            let tex_coords = mapping.triangle(corners.map(|corner| &vertices[corner]));
            builder.triangle(material, stored.map(|(vertex, _)| vertex), stored.map(|(_, normal)| normal), tex_coords);
        }
    }
    builder.finish()
}

/// The mean of the normals of the triangles around each vertex, by area.
fn normals(terrain: &Terrain, vertices: &[Vertex]) -> Vec<Vector> {
    // A square centimetre of level ground, for a vertex that has only slivers.
    let mut normals: Vec<Vector> = vertices.iter().map(|vertex| vertex.point().unit() * 2e-4).collect();
    for (corners, _) in &terrain.triangles {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].point());
        let normal = (b - a).cross(c - a);
        for &corner in corners {
            normals[corner as usize] += normal;
        }
    }
    for &(vertex, normal) in &terrain.seam_normals {
        normals[vertex] = normal;
    }
    normals
}
