//! From a tile's mesh to its `.btg` model: normals, materials and texture coordinates.

use rayon::prelude::*;
use tg_core::bucket::Bucket;
use tg_core::geodesy::Vector;
use tg_mesh::btg::{Builder, Model};
use tg_mesh::texture::Vertex;

use super::textures;
use crate::area::{Style, StyleIndex};
use crate::input::Priorities;
use crate::mesh::TileMesh;

pub(crate) fn assemble(bucket: Bucket, mesh: &TileMesh, styles: &[Style], priorities: &Priorities) -> Model {
    let (vertices, order) = rayon::join(|| vertices(mesh), || by_style(mesh));
    let (normals, tex_coords) = rayon::join(|| normals(mesh, &vertices), || textures::lay(&order, &vertices, styles));

    let mut builder = Builder::new(bucket.centre().at_height(0.0).to_ecef());
    // Numbering vertices in order of first use keeps indices close together, which compresses well.
    let mut indices = vec![None; vertices.len()];
    for ((style, corners), tex_coords) in order.into_iter().zip(tex_coords) {
        let stored = corners.map(|corner| corner as usize).map(|corner| {
            *indices[corner]
                .get_or_insert_with(|| (builder.vertex(vertices[corner].point()), builder.normal(normals[corner])))
        });
        let material = priorities.name(styles[style.index()].rank);
        builder.triangle(material, stored.map(|(vertex, _)| vertex), stored.map(|(_, normal)| normal), tex_coords);
    }
    builder.finish()
}

fn vertices(mesh: &TileMesh) -> Vec<Vertex> {
    let placed = mesh.points.par_iter().zip(&mesh.heights);
    placed.map(|(point, &height)| Vertex::new(point.lon_lat().at_height(height))).collect()
}

fn by_style(mesh: &TileMesh) -> Vec<(StyleIndex, [u32; 3])> {
    let mut order: Vec<_> = mesh.triangles.iter().map(|&(corners, area)| (area.style, corners)).collect();
    order.sort_by_key(|&(style, _)| style);
    order
}

/// The mean of the normals of the triangles around each vertex, weighted by area.
fn normals(mesh: &TileMesh, vertices: &[Vertex]) -> Vec<Vector> {
    // A square centimetre of level ground, for a vertex that has only slivers.
    let mut normals: Vec<Vector> = vertices.iter().map(|vertex| vertex.point().unit() * 2e-4).collect();
    for (corners, _) in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].point());
        let normal = (b - a).cross(c - a);
        for &corner in corners {
            normals[corner as usize] += normal;
        }
    }
    for &(vertex, normal) in &mesh.seam_normals {
        normals[vertex] = normal;
    }
    normals
}
