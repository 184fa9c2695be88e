//! From terrain to the model in the file: normals, materials and texture coordinates.

use rayon::prelude::*;
use tg_core::bucket::Bucket;
use tg_core::geodesy::Vector;
use tg_mesh::btg::{Builder, Model};
use tg_mesh::texture::{Mapping, Vertex};

use super::terrain::Terrain;
use crate::Priorities;
use crate::layout::{Style, StyleIndex};

pub(super) fn assemble(bucket: Bucket, terrain: &Terrain, styles: &[Style], priorities: &Priorities) -> Model {
    let (vertices, order) = rayon::join(|| vertices(terrain), || by_style(terrain));
    let (normals, tex_coords) = rayon::join(|| normals(terrain, &vertices), || tex_coords(&order, &vertices, styles));

    let mut builder = Builder::new(bucket.centre().at_height(0.0).to_cartesian());
    // Numbered as they are first used, indices stay close to each other and pack well.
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

fn vertices(terrain: &Terrain) -> Vec<Vertex> {
    let placed = terrain.points.par_iter().zip(&terrain.heights);
    placed.map(|(point, &height)| Vertex::new(point.lon_lat().at_height(height))).collect()
}

fn by_style(terrain: &Terrain) -> Vec<(StyleIndex, [u32; 3])> {
    let mut order: Vec<_> = terrain.triangles.iter().map(|&(corners, area)| (area.style, corners)).collect();
    order.sort_by_key(|&(style, _)| style);
    order
}

fn tex_coords(triangles: &[(StyleIndex, [u32; 3])], vertices: &[Vertex], styles: &[Style]) -> Vec<[[f32; 2]; 3]> {
    let mappings: Vec<Mapping> = styles.par_iter().map(|style| Mapping::new(&style.texture)).collect();
    let map = |(style, corners): &(StyleIndex, [u32; 3])| {
        mappings[style.index()].triangle(corners.map(|corner| &vertices[corner as usize]))
    };
    triangles.par_iter().map(map).collect()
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
