//! Triangles as half-edges: each side knows its start, and its twin in the triangle beyond.

use std::ops::{Index, IndexMut};

/// The vertex at infinity.
pub(super) const GHOST: u32 = u32::MAX;

/// A triangle's index times four, plus the number of one of its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HalfEdgeId(u32);

impl HalfEdgeId {
    pub(super) fn new(triangle: usize, side: u32) -> Self {
        Self((triangle as u32) << 2 | side)
    }

    pub(super) fn triangle(self) -> usize {
        (self.0 >> 2) as usize
    }

    /// The side that starts at this one's end.
    pub(super) fn next(self) -> Self {
        Self(if self.0 & 3 == 2 { self.0 - 2 } else { self.0 + 1 })
    }

    pub(super) fn previous(self) -> Self {
        Self(if self.0 & 3 == 0 { self.0 + 2 } else { self.0 - 1 })
    }
}

/// Its triangle lies to its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfEdge<Edge> {
    pub(super) from: u32,
    pub(super) twin: HalfEdgeId,
    /// The same as its twin's.
    pub(super) edge: Edge,
}

pub(super) struct Triangles<Edge>(Vec<[HalfEdge<Edge>; 3]>);

impl<Edge: Copy + Default> Triangles<Edge> {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self(Vec::with_capacity(count))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn iter(&self) -> std::slice::Iter<'_, [HalfEdge<Edge>; 3]> {
        self.0.iter()
    }

    /// Makes room for a triangle, and gives its index.
    pub(super) fn add(&mut self) -> usize {
        self.0.push([HalfEdge { from: GHOST, twin: HalfEdgeId(0), edge: Edge::default() }; 3]);
        self.0.len() - 1
    }

    pub(super) fn set(&mut self, triangle: usize, sides: [HalfEdge<Edge>; 3]) {
        self.0[triangle] = sides;
    }

    /// The next side around the start of this one.
    pub(super) fn clockwise(&self, side: HalfEdgeId) -> HalfEdgeId {
        self[side].twin.next()
    }
}

impl<Edge> Index<HalfEdgeId> for Triangles<Edge> {
    type Output = HalfEdge<Edge>;

    fn index(&self, side: HalfEdgeId) -> &HalfEdge<Edge> {
        &self.0[side.triangle()][side.0 as usize & 3]
    }
}

impl<Edge> IndexMut<HalfEdgeId> for Triangles<Edge> {
    fn index_mut(&mut self, side: HalfEdgeId) -> &mut HalfEdge<Edge> {
        &mut self.0[side.triangle()][side.0 as usize & 3]
    }
}
