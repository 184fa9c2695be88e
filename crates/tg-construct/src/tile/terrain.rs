//! The final triangles of a tile, and the heights of their corners.

use tg_core::geodesy::Vector;
use tg_core::lattice::Point;
use tg_mesh::{Mesh, MeshError, Outline};

use super::intruders;
use crate::border::{Perimeter, Seam, SeamVertex};
use crate::layout::{Area, Contact, Layout, Owner, triangles_of};
use crate::levelling;
use crate::priorities::Class;

/// Grid steps, about half a metre, that a fitted point keeps from edges. Closer, it would only make a sliver.
const NODE_CLEARANCE: u32 = 500;

pub(super) struct Terrain {
    pub(super) points: Vec<Point>,
    pub(super) heights: Vec<f64>,
    /// The vertices on the perimeter, with the normals that the neighbours use too.
    pub(super) seam_normals: Vec<(usize, Vector)>,
    /// All that are drawn, anticlockwise.
    pub(super) triangles: Vec<([u32; 3], Area)>,
}

impl Terrain {
    pub(super) fn new(perimeter: &Perimeter, layout: &mut Layout, seam: &Seam) -> Result<Self, MeshError> {
        add_seam_vertices(&mut layout.outline, perimeter, seam);
        let mut mesh = triangulate(layout, perimeter)?;
        let on_seam: Vec<Option<&SeamVertex>> =
            mesh.points.iter().map(|&point| seam.vertex_at(perimeter.along(point)?)).collect();

        let contacts = contacts(layout, &mesh);
        let imposed: Vec<Option<f64>> = (on_seam.iter().zip(contacts))
            .map(|(vertex, Contact { fixed_height, is_at_sea, lake })| {
                let water = is_at_sea.then_some(0.0).or(lake.map(|lake| seam.lake_level(lake)));
                vertex.map(|vertex| vertex.height).or(fixed_height).or(water)
            })
            .collect();
        let on_ground =
            |(&point, imposed): (&Point, &Option<f64>)| imposed.unwrap_or_else(|| layout.relief.height(point));
        let mut heights: Vec<f64> = mesh.points.iter().zip(&imposed).map(on_ground).collect();
        let scale = perimeter.scale();
        let ways: Vec<usize> = triangles_of(&mesh, Class::Way).collect();
        levelling::level(&mesh, &ways, scale, &mut heights, |vertex| imposed[vertex as usize].is_none());

        let is_intruder = |(&point, vertex): (&Point, &Option<&SeamVertex>)| {
            vertex.map_or(layout.fixed.is_intruder(point), |vertex| vertex.is_intruder)
        };
        let intruding: Vec<bool> = mesh.points.iter().zip(&on_seam).map(is_intruder).collect();
        let fillers = intruders::move_aside(&mut mesh, &intruding, scale);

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

    pub(super) fn has_land(&self) -> bool {
        self.triangles.iter().any(|(_, area)| area.class != Class::Sea)
    }
}

pub(super) fn drawn(owner: Owner) -> Option<Area> {
    owner.filter(|area| area.class != Class::Hole)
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

/// Land takes the fitted points. Water, and land that has none, takes the lattice.
fn triangulate(layout: &Layout, perimeter: &Perimeter) -> Result<Mesh<Owner>, MeshError> {
    let nodes: Vec<Point> = layout.nodes.iter().copied().chain(perimeter.lattice()).collect();
    layout.outline.triangulate(&nodes, NODE_CLEARANCE, |index, owner| {
        let is_fitted = index < layout.nodes.len();
        drawn(owner).is_some_and(|area| match area.class {
            Class::Sea | Class::Lake => !is_fitted,
            _ => is_fitted || layout.nodes.is_empty(),
        })
    })
}

fn contacts(layout: &Layout, mesh: &Mesh<Owner>) -> Vec<Contact> {
    let mut contacts = layout.contacts();
    contacts.resize(mesh.points.len(), Contact::default());
    for (corners, owner) in mesh.triangles.iter().zip(&mesh.owners) {
        if let Some(area) = owner.filter(|area| matches!(area.class, Class::Sea | Class::Lake)) {
            for &corner in corners {
                contacts[corner as usize] = contacts[corner as usize].with(area);
            }
        }
    }
    contacts
}
