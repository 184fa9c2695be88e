//! The final triangles of a tile, and the heights of their corners.

mod t_junctions;

use tg_core::geodesy::Vector;
use tg_core::lattice::Point;
use tg_mesh::{Mesh, MeshError, Outline};

use crate::area::{Area, Owner, drawn, triangles_of};
use crate::border::{Seam, SeamVertex};
use crate::cover::Cover;
use crate::geometry::Perimeter;
use crate::heights::{HeightOverride, roads};
use crate::input::Class;

/// Grid steps, about half a metre, that a fitted point keeps from edges. Closer, it would only make a sliver.
const NODE_CLEARANCE: u32 = 500;

pub(crate) struct TileMesh {
    pub(crate) points: Vec<Point>,
    pub(crate) heights: Vec<f64>,
    /// The vertices on the perimeter, with the normals that the neighbours use too.
    pub(crate) seam_normals: Vec<(usize, Vector)>,
    /// The triangles that are drawn, anticlockwise.
    pub(crate) triangles: Vec<([u32; 3], Area)>,
}

impl TileMesh {
    pub(crate) fn new(perimeter: &Perimeter, cover: &mut Cover, seam: &Seam) -> Result<Self, MeshError> {
        add_seam_vertices(&mut cover.outline, perimeter, seam);
        let mut mesh = triangulate(cover, perimeter)?;
        let on_seam: Vec<Option<&SeamVertex>> =
            mesh.points.iter().map(|&point| seam.vertex_at(perimeter.along(point)?)).collect();

        let overrides = overrides(cover, &mesh);
        let overridden: Vec<Option<f64>> = (on_seam.iter().zip(overrides))
            .map(|(vertex, HeightOverride { airport_height, is_at_sea, lake })| {
                let water = is_at_sea.then_some(0.0).or(lake.map(|lake| seam.lake_level(lake)));
                vertex.map(|vertex| vertex.height).or(airport_height).or(water)
            })
            .collect();
        let on_ground =
            |(&point, overridden): (&Point, &Option<f64>)| overridden.unwrap_or_else(|| cover.elevation.height(point));
        let mut heights: Vec<f64> = mesh.points.iter().zip(&overridden).map(on_ground).collect();
        let scale = perimeter.scale();
        let strips: Vec<usize> = triangles_of(&mesh, Class::is_levelled).collect();
        roads::level(&mesh, &strips, scale, &mut heights, |vertex| overridden[vertex as usize].is_none());

        let is_t_junction = |(&point, vertex): (&Point, &Option<&SeamVertex>)| {
            vertex.map_or(cover.airports.is_t_junction(point), |vertex| vertex.is_t_junction)
        };
        let marked: Vec<bool> = mesh.points.iter().zip(&on_seam).map(is_t_junction).collect();
        let fillers = t_junctions::remove(&mut mesh, &marked, scale);

        let drawn =
            mesh.triangles.into_iter().zip(mesh.owners).filter_map(|(corners, owner)| Some((corners, drawn(owner)?)));
        let seam_normals = on_seam.iter().enumerate().filter_map(|(index, vertex)| Some((index, (*vertex)?.normal())));
        Ok(Self {
            points: mesh.points,
            heights,
            seam_normals: seam_normals.collect(),
            triangles: drawn.chain(fillers).collect(),
        })
    }

    pub(crate) fn has_land(&self) -> bool {
        self.triangles.iter().any(|(_, area)| area.class != Class::Sea)
    }
}

fn add_seam_vertices(outline: &mut Outline<Owner>, perimeter: &Perimeter, seam: &Seam) {
    for index in 0..outline.edges().len() {
        let edge = outline.edges()[index];
        let ends = edge.ends.map(|end| outline.points()[end as usize]);
        let between = |start, end| Some(seam.vertices_between(perimeter.along(start)?, perimeter.along(end)?));
        let split = |vertex: &SeamVertex| outline.split(index, perimeter.point(vertex.along));
        // A split leaves the index to the first part, so the point nearest the edge's end comes first.
        match (edge.left, edge.right) {
            (Some(_), None) => between(ends[0], ends[1]).into_iter().flatten().rev().for_each(split),
            (None, Some(_)) => between(ends[1], ends[0]).into_iter().flatten().for_each(split),
            _ => {}
        }
    }
}

/// Inserts the fitted points into land. Water, and the land of a tile with no fit, gets the coarse lattice instead.
fn triangulate(cover: &Cover, perimeter: &Perimeter) -> Result<Mesh<Owner>, MeshError> {
    let nodes: Vec<Point> = cover.nodes.iter().copied().chain(perimeter.lattice()).collect();
    cover.outline.triangulate(&nodes, NODE_CLEARANCE, |index, owner| {
        let is_fitted = index < cover.nodes.len();
        drawn(owner).is_some_and(|area| match area.class {
            Class::Sea | Class::Lake => !is_fitted,
            _ => is_fitted || cover.nodes.is_empty(),
        })
    })
}

fn overrides(cover: &Cover, mesh: &Mesh<Owner>) -> Vec<HeightOverride> {
    let mut overrides = cover.overrides();
    overrides.resize(mesh.points.len(), HeightOverride::default());
    for (corners, owner) in mesh.triangles.iter().zip(&mesh.owners) {
        if let Some(area) = owner.filter(|area| matches!(area.class, Class::Sea | Class::Lake)) {
            for &corner in corners {
                overrides[corner as usize] = overrides[corner as usize].with(area);
            }
        }
    }
    overrides
}
