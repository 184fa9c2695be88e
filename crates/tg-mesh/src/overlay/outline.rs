//! The borders between owners, and the final triangulation within them.

use tg_core::lattice::Point;

use super::cdt::{Cdt, EdgeIndex, SideEdges};
use super::{MeshError, hilbert};
use crate::mesh::{Mesh, NO_TRIANGLE};

/// A border between two owners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge<Owner> {
    /// The indices of its start and its end among the outline's points.
    pub ends: [u32; 2],
    /// The owner to its left.
    pub left: Owner,
    /// The owner to its right.
    pub right: Owner,
}

impl<Owner: Copy> Edge<Owner> {
    /// The same edge, run from the given one of its ends.
    pub(super) fn starting_at(self, start: u32) -> Self {
        let [from, to] = self.ends;
        if from == start { self } else { Self { ends: [to, from], left: self.right, right: self.left } }
    }
}

/// Borders that meet only at their ends.
#[derive(Clone, Debug)]
pub struct Outline<Owner> {
    points: Vec<Point>,
    edges: Vec<Edge<Owner>>,
    outside: Owner,
}

impl<Owner: Copy + Eq> Outline<Owner> {
    /// Keeps the points that `edges` use.
    pub(super) fn new(all_points: &[Point], mut edges: Vec<Edge<Owner>>, outside: Owner) -> Self {
        let (mut points, mut indices) = (Vec::new(), vec![None; all_points.len()]);
        for end in edges.iter_mut().flat_map(|edge| &mut edge.ends) {
            *end = *indices[*end as usize].get_or_insert_with(|| {
                points.push(all_points[*end as usize]);
                points.len() as u32 - 1
            });
        }
        Self { points, edges, outside }
    }

    /// The ends of the edges.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The edges. One that has the outside on a side may have it on either.
    pub fn edges(&self) -> &[Edge<Owner>] {
        &self.edges
    }

    /// Cuts an edge at a point that lies exactly on it. The first part keeps the index; the second is added last.
    pub fn split(&mut self, edge: usize, point: Point) {
        let (middle, whole) = (self.points.len() as u32, self.edges[edge]);
        self.points.push(point);
        self.edges[edge].ends[1] = middle;
        self.edges.push(Edge { ends: [middle, whole.ends[1]], ..whole });
    }

    /// Triangulates all but the outside. The mesh's points begin with the outline's.
    ///
    /// Each of `nodes` becomes a vertex too, if `accepts` takes its index and the owner that it falls in, and it is
    /// more than `clearance` grid steps from the edges around it.
    pub fn triangulate(
        &self,
        nodes: &[Point],
        clearance: u32,
        accepts: impl Fn(usize, Owner) -> bool,
    ) -> Result<Mesh<Owner>, MeshError> {
        let mut cdt = Cdt::new(&self.points, nodes.len())?;
        cdt.constrain(self.edges.iter().map(|edge| edge.ends))?;
        let mut is_wanted = vec![false; nodes.len()];
        // Each search starts where the last one ended.
        for index in hilbert::order(nodes) {
            let beside = cdt.edge_beside(nodes[index], clearance.max(1).into());
            let owner = beside.map(|(edge, start)| self.owner_left_of(edge, start));
            is_wanted[index] = owner.is_some_and(|owner| owner != self.outside && accepts(index, owner));
        }
        let wanted: Vec<Point> = nodes.iter().zip(is_wanted).filter_map(|(&node, is)| is.then_some(node)).collect();
        cdt.insert(&wanted);
        let (bare, side_edges) = cdt.into_mesh(());
        let owners = self.fill(&bare, side_edges);
        Ok(self.without_outside(bare, &owners))
    }

    fn owner_left_of(&self, edge: EdgeIndex, start: u32) -> Owner {
        self.edges[edge.get()].starting_at(start).left
    }

    /// The owners of the triangles, by a flood fill from the edges.
    fn fill(&self, mesh: &Mesh<()>, side_edges: Vec<SideEdges>) -> Vec<Owner> {
        let beside = |(corners, sides): (&[u32; 3], SideEdges)| {
            (0..3).find_map(|side| Some(self.owner_left_of(sides[side]?, corners[side])))
        };
        let mut owners: Vec<Option<Owner>> = mesh.triangles.iter().zip(side_edges).map(beside).collect();
        let mut known: Vec<usize> = (0..owners.len()).filter(|&triangle| owners[triangle].is_some()).collect();
        while let Some(triangle) = known.pop() {
            // A triangle with no owner yet has no edge on any side.
            for next in (0..3).filter_map(|side| mesh.neighbour(triangle, side)) {
                if owners[next].is_none() {
                    owners[next] = owners[triangle];
                    known.push(next);
                }
            }
        }
        owners.into_iter().map(|owner| owner.unwrap_or(self.outside)).collect()
    }

    /// Drops the outside, and lists adjacent triangles together, which makes files compress better and draw faster.
    fn without_outside(&self, bare: Mesh<()>, owners: &[Owner]) -> Mesh<Owner> {
        let (mut order, mut new_index, mut pending) = (Vec::new(), vec![NO_TRIANGLE; owners.len()], Vec::new());
        for seed in (0..owners.len()).filter(|&seed| owners[seed] != self.outside) {
            pending.push(seed);
            while let Some(triangle) = pending.pop() {
                if new_index[triangle] == NO_TRIANGLE {
                    new_index[triangle] = order.len() as u32;
                    order.push(triangle);
                    let around = (0..3).filter_map(|side| bare.neighbour(triangle, side));
                    pending
                        .extend(around.filter(|&next| new_index[next] == NO_TRIANGLE && owners[next] == owners[seed]));
                }
            }
        }
        let renumbered = |old: u32| new_index.get(old as usize).copied().unwrap_or(NO_TRIANGLE);
        Mesh {
            triangles: order.iter().map(|&old| bare.triangles[old]).collect(),
            owners: order.iter().map(|&old| owners[old]).collect(),
            neighbours: order.iter().map(|&old| bare.neighbours[old].map(renumbered)).collect(),
            points: bare.points,
        }
    }
}
