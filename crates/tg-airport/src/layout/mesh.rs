//! The patches and bases of a site, clipped and triangulated into one watertight mesh in plan view.

use std::collections::BTreeMap;

use geo::Vector2DOps;
use tg_core::lattice::Point;
use tg_mesh::{Mesh, MeshError, Outline, Shapes};

use super::patches::Patch;
use crate::geometry::{GridIndex, Xy, convex, from_grid, to_grid};

/// Grid steps that a height node keeps from edges. Closer, it would make a steep sliver.
const NODE_CLEARANCE: u32 = 5000;

/// Whose model a triangle goes into, and what is drawn on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Owner {
    pub(crate) airport: usize,
    /// `None` is the grass of the base.
    pub(crate) patch: Option<usize>,
}

pub(crate) struct PlanMesh {
    pub(crate) mesh: Mesh<Option<Owner>>,
    /// For each airport, the outer rings of its triangles, as indices of the mesh's points.
    pub(crate) perimeters: Vec<Vec<Vec<u32>>>,
    /// The corners of each triangle.
    pub(crate) corners: Vec<[Xy; 3]>,
    cells: GridIndex,
    outline: Outline<Option<Owner>>,
}

impl PlanMesh {
    /// Where patches overlap the earlier is seen. Where bases overlap, the ground goes to the later airport.
    pub(crate) fn new(bases: &[Vec<Vec<Point>>], patches: &[Patch]) -> Result<Self, MeshError> {
        let mut shapes = Shapes::default();
        for base in bases {
            shapes.push(base.iter().map(|ring| ring.iter().copied()));
        }
        for patch in patches {
            shapes.push(patch.rings.iter().map(|ring| ring.iter().copied().map(to_grid)));
        }
        let owner = |covering: &[usize]| {
            let (airports, patches) = covering.split_at(covering.partition_point(|&shape| shape < bases.len()));
            Some(Owner { airport: *airports.last()?, patch: patches.first().map(|shape| shape - bases.len()) })
        };
        let outline = Outline::new(&shapes, owner)?;
        let perimeters = (0..bases.len()).map(|airport| perimeter(&outline, airport)).collect();
        Self::triangulate(outline, perimeters, &[])
    }

    /// The same mesh, with those of `nodes` that lie in the grass. The patches keep their triangles.
    pub(crate) fn with_nodes(self, nodes: &[Xy]) -> Result<Self, MeshError> {
        if nodes.is_empty() { Ok(self) } else { Self::triangulate(self.outline, self.perimeters, nodes) }
    }

    fn triangulate(
        outline: Outline<Option<Owner>>,
        perimeters: Vec<Vec<Vec<u32>>>,
        nodes: &[Xy],
    ) -> Result<Self, MeshError> {
        let nodes: Vec<_> = nodes.iter().copied().map(to_grid).collect();
        let mesh = outline.triangulate(&nodes, NODE_CLEARANCE, |_, owner| is_grass(owner))?;
        let corners: Vec<_> = (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle).map(from_grid)).collect();
        Ok(Self { mesh, perimeters, cells: GridIndex::new(&corners), corners, outline })
    }

    /// For each point, whether it is a corner of a patch.
    pub(crate) fn paved_points(&self) -> Vec<bool> {
        let mut is_paved = vec![false; self.mesh.points.len()];
        let paved = self.mesh.triangles.iter().zip(&self.mesh.owners).filter(|&(_, &owner)| !is_grass(owner));
        paved.flat_map(|(corners, _)| corners).for_each(|&corner| is_paved[corner as usize] = true);
        is_paved
    }

    pub(crate) fn has_grass_in(&self, polygon: &[Xy]) -> bool {
        let is_grass_in =
            |near: usize| is_grass(self.mesh.owners[near]) && convex::overlap(&self.corners[near], polygon);
        self.cells.near(polygon).into_iter().any(is_grass_in)
    }

    /// The visible parts of a convex polygon, each with the triangle that it lies on.
    pub(crate) fn parts_of(&self, polygon: &[Xy]) -> impl Iterator<Item = (usize, Vec<Xy>)> {
        let beneath =
            self.cells.near(polygon).into_iter().filter(|&near| convex::overlap(&self.corners[near], polygon));
        let parts = beneath.map(|triangle| (triangle, convex::intersection(polygon, &self.corners[triangle])));
        parts.filter(|(_, part)| convex::is_visible(part))
    }

    pub(crate) fn triangle_at(&self, at: Xy) -> Option<usize> {
        // A point on an edge may round to the outside of both its triangles.
        self.cells.around(at).find(|&triangle| self.areas(triangle, at).iter().all(|&area| area > -1e-9))
    }

    /// The barycentric coordinates of `at` in a triangle.
    pub(crate) fn weights(&self, triangle: usize, at: Xy) -> [f64; 3] {
        let areas = self.areas(triangle, at);
        let whole: f64 = areas.iter().sum();
        areas.map(|area| area / whole)
    }

    /// Twice the area between `at` and the side opposite each corner.
    fn areas(&self, triangle: usize, at: Xy) -> [f64; 3] {
        let [a, b, c] = self.corners[triangle].map(|corner| corner - at);
        [b.wedge_product(c), c.wedge_product(a), a.wedge_product(b)]
    }
}

fn is_grass(owner: Option<Owner>) -> bool {
    owner.is_some_and(|owner| owner.patch.is_none())
}

/// Joins the edges that have `airport` on one side only into rings.
fn perimeter(outline: &Outline<Option<Owner>>, airport: usize) -> Vec<Vec<u32>> {
    let mut onward = BTreeMap::<u32, Vec<u32>>::new();
    for edge in outline.edges() {
        let [from, to] = edge.ends;
        match [edge.left, edge.right].map(|side| side.is_some_and(|owner| owner.airport == airport)) {
            [true, false] => onward.entry(from).or_default().push(to),
            [false, true] => onward.entry(to).or_default().push(from),
            _ => {}
        }
    }
    let starts: Vec<u32> = onward.keys().copied().collect();
    let mut step = |from: u32| onward.get_mut(&from)?.pop();
    // As many edges leave each vertex as reach it, so a walk can end only where it started.
    let rings = starts.into_iter().map(|start| std::iter::successors(step(start), |&from| step(from)).collect());
    rings.filter(|ring: &Vec<u32>| !ring.is_empty()).collect()
}
