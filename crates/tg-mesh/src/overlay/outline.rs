//! The borders between owners, and the final triangulation within them.

use tg_core::lattice::Point;

use super::border::{Border, Borders};
use super::cdt::{Cdt, EdgeIndex};
use super::faces::OUTSIDE;
use super::{MeshError, Shapes, hilbert};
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

/// Borders that meet only at their ends.
#[derive(Clone, Debug)]
pub struct Outline<Owner> {
    points: Vec<Point>,
    edges: Vec<Edge<Owner>>,
    outside: Owner,
}

impl<Owner: Copy + Eq> Outline<Owner> {
    /// What [`Overlay::outline`](super::Overlay::outline) gives for `shapes`, without triangulating them first.
    pub fn new(shapes: &Shapes, owner: impl FnMut(&[usize]) -> Owner) -> Result<Self, MeshError> {
        let Borders { points, borders, owners } = Borders::new(shapes, owner, |[left, right]| left != right)?;
        Ok(Self::along(points, &borders, |face| owners[face as usize], owners[OUTSIDE as usize]))
    }

    pub(super) fn along(points: Vec<Point>, borders: &[Border], owner: impl Fn(u32) -> Owner, outside: Owner) -> Self {
        let edge = |&Border { piece, faces: [left, right] }: &Border| Edge {
            ends: piece.ends,
            left: owner(left),
            right: owner(right),
        };
        Self { points, edges: borders.iter().map(edge).collect(), outside }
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
        let (whole, _) = cdt.into_mesh(|edge, start| self.owner_left_of(edge, start), self.outside);
        Ok(self.without_outside(whole))
    }

    fn owner_left_of(&self, edge: EdgeIndex, start: u32) -> Owner {
        let edge = &self.edges[edge.get()];
        if edge.ends[0] == start { edge.left } else { edge.right }
    }

    /// Drops the outside, and lists adjacent triangles together, which makes files compress better and draw faster.
    fn without_outside(&self, whole: Mesh<Owner>) -> Mesh<Owner> {
        let owners = &whole.owners;
        let (mut order, mut new_index, mut pending) = (Vec::new(), vec![NO_TRIANGLE; owners.len()], Vec::new());
        for seed in (0..owners.len()).filter(|&seed| owners[seed] != self.outside) {
            pending.push(seed);
            while let Some(triangle) = pending.pop() {
                if new_index[triangle] == NO_TRIANGLE {
                    new_index[triangle] = order.len() as u32;
                    order.push(triangle);
                    let around = (0..3).filter_map(|side| whole.neighbour(triangle, side));
                    pending
                        .extend(around.filter(|&next| new_index[next] == NO_TRIANGLE && owners[next] == owners[seed]));
                }
            }
        }
        let renumbered = |old: u32| new_index.get(old as usize).copied().unwrap_or(NO_TRIANGLE);
        Mesh {
            triangles: order.iter().map(|&old| whole.triangles[old]).collect(),
            owners: order.iter().map(|&old| owners[old]).collect(),
            neighbours: order.iter().map(|&old| whole.neighbours[old].map(renumbered)).collect(),
            points: whole.points,
        }
    }
}
