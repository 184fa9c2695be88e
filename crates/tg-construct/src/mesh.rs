//! The final triangles of a tile, and the heights of their corners.

mod heights;
mod t_junctions;
mod walls;

use tg_core::geodesy::Vector;
use tg_core::lattice::Point;
use tg_mesh::{Mesh, MeshError, Outline};

use crate::area::{Area, Owner, drawn, triangles_of};
use crate::border::{Seam, SeamVertex};
use crate::cover::Cover;
use crate::geometry::{Offset, Perimeter, Scale, point_between};
use crate::input::Class;

/// Grid steps, about half a metre, that a fitted point keeps from edges. Closer, it would only make a sliver.
const NODE_CLEARANCE: u32 = 500;

/// Metres from a dam on the border at which a lake has its own level, and between the vertices that give it that.
const DAM_WIDTH: f64 = 10.0;
const DAM_NODE_SPACING: f64 = 50.0;

pub(crate) struct TileMesh {
    pub(crate) points: Vec<Point>,
    pub(crate) heights: Vec<f64>,
    /// The vertices on the perimeter, with the normals that the neighbours use too.
    pub(crate) seam_normals: Vec<(usize, Vector)>,
    /// The triangles that are drawn, anticlockwise.
    pub(crate) triangles: Vec<([u32; 3], Area)>,
    /// The triangles that are left out for airports.
    pub(crate) holes: Vec<([u32; 3], Area)>,
}

impl TileMesh {
    pub(crate) fn new(perimeter: &Perimeter, cover: &mut Cover, seam: &Seam) -> Result<Self, MeshError> {
        add_seam_vertices(&mut cover.outline, perimeter, seam);
        let mut mesh = triangulate(cover, perimeter, seam)?;
        let on_seam: Vec<Option<&SeamVertex>> =
            mesh.points.iter().map(|&point| seam.vertex_at(perimeter.along(point)?)).collect();

        let (heights, scale) = (heights::of(&mesh, cover, seam, &on_seam, perimeter.scale()), perimeter.scale());

        let is_t_junction = |(&point, vertex): (&Point, &Option<&SeamVertex>)| {
            vertex.map_or(cover.airports.is_t_junction(point), |vertex| vertex.is_t_junction)
        };
        let marked: Vec<bool> = mesh.points.iter().zip(&on_seam).map(is_t_junction).collect();
        let holes = triangles_of(&mesh, |class| class == Class::Hole);
        let holes = holes.filter_map(|hole| Some((mesh.triangles[hole], mesh.owners[hole]?))).collect();
        let fillers = t_junctions::remove(&mut mesh, &marked, scale);

        let drawn =
            mesh.triangles.into_iter().zip(mesh.owners).filter_map(|(corners, owner)| Some((corners, drawn(owner)?)));
        let seam_normals = on_seam.iter().enumerate().filter_map(|(index, vertex)| Some((index, (*vertex)?.normal())));
        let mut tile = Self {
            points: mesh.points,
            heights,
            seam_normals: seam_normals.collect(),
            triangles: drawn.chain(fillers).collect(),
            holes,
        };
        let is_free = |vertex: usize, point| {
            on_seam[vertex].is_none() && !marked[vertex] && cover.airports.height(point).is_none()
        };
        walls::ease(&mut tile, &cover.elevation, scale, is_free);
        Ok(tile)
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
fn triangulate(cover: &Cover, perimeter: &Perimeter, seam: &Seam) -> Result<Mesh<Owner>, MeshError> {
    let beside_dams =
        seam.dams.iter().flat_map(|dam| foot_of_dam(dam.map(|end| perimeter.point(end)), perimeter.scale()));
    let nodes: Vec<Point> = cover.nodes.iter().copied().chain(perimeter.lattice()).chain(beside_dams).collect();
    cover.outline.triangulate(&nodes, NODE_CLEARANCE, |index, owner| {
        let is_fitted = index < cover.nodes.len();
        drawn(owner).is_some_and(|area| match area.class {
            Class::Sea | Class::Lake => !is_fitted,
            _ => is_fitted || cover.nodes.is_empty(),
        })
    })
}

/// A row of points inside a stretch of the perimeter. It ends a metre short of the banks.
fn foot_of_dam([from, to]: [Point; 2], scale: Scale) -> impl Iterator<Item = Point> {
    let along = scale.offset(from, to);
    let (metre, count) = (along.length().recip(), (along.length() / DAM_NODE_SPACING) as u32 + 1);
    let inward = Offset(-along.1 * metre * DAM_WIDTH, along.0 * metre * DAM_WIDTH);
    let fractions = (0..=count).map(move |node| (f64::from(node) / f64::from(count)).min(1.0 - metre).max(metre));
    fractions.filter(move |_| metre < 0.5).map(move |fraction| scale.moved(point_between(from, to, fraction), inward))
}
