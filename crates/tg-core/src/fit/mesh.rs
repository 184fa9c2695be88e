//! A Delaunay triangulation of samples that grows one node at a time.

use super::field::{Sample, double_area};

/// A side of a triangle: the triangle's number times 4, plus the corner that the side starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct HalfEdge(u32);

impl HalfEdge {
    /// What lies across a side on the outline.
    const NONE: Self = Self(u32::MAX);

    fn new(triangle: u32, corner: usize) -> Self {
        Self(triangle << 2 | corner as u32)
    }

    fn triangle(self) -> u32 {
        self.0 >> 2
    }

    /// The corner that it starts from, and the next two.
    fn corners(self) -> [usize; 3] {
        let order = 0b01_00_10_01_00 >> (2 * (self.0 & 3));
        [order & 3, order >> 2 & 3, order >> 4 & 3]
    }
}

/// Two of these fill a cache line, so what the fitter knows of a triangle is kept with it.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Triangle {
    /// Anticlockwise.
    pub(super) corners: [Sample; 3],
    across: [HalfEdge; 3],
    /// The sample in it that is furthest from its plane.
    pub(super) worst: Sample,
    /// How far that is.
    pub(super) error: f32,
}

/// An edge of the cavity that a new node makes, with the cavity on its left.
#[derive(Clone, Copy)]
struct CavityEdge {
    from: Sample,
    to: Sample,
    outside: HalfEdge,
}

#[derive(Default)]
pub(super) struct Mesh {
    pub(super) triangles: Vec<Triangle>,
    /// The triangles that the last node made.
    pub(super) fresh: Vec<u32>,
    untested: Vec<CavityEdge>,
    boundary: Vec<CavityEdge>,
}

impl Mesh {
    /// Triangulates a convex anticlockwise outline.
    pub(super) fn new(outline: &[Sample]) -> Self {
        let mut mesh = Self::default();
        let mut outside = HalfEdge::NONE;
        for pair in outline.windows(2).skip(1) {
            mesh.fresh.clear();
            mesh.untested.push(CavityEdge { from: outline[0], to: pair[0], outside });
            mesh.join(pair[1]);
            outside = HalfEdge::new(mesh.fresh[0], 0);
        }
        mesh
    }

    /// The triangle that holds `sample`, which is within the outline. The search walks from triangle `at`.
    pub(super) fn locate(&self, sample: Sample, mut at: u32) -> u32 {
        loop {
            let beyond = self.edges_of(at).into_iter().find(|edge| double_area([edge.from, edge.to, sample]) < 0);
            match beyond {
                Some(edge) => at = edge.outside.triangle(),
                None => return at,
            }
        }
    }

    fn edges_of(&self, triangle: u32) -> [CavityEdge; 3] {
        let Triangle { corners, across, .. } = self.triangles[triangle as usize];
        [2, 1, 0].map(|side| CavityEdge { from: corners[side], to: corners[(side + 1) % 3], outside: across[side] })
    }

    /// Adds `node`, which lies in `triangle` or on its side, and is none of its corners.
    pub(super) fn insert(&mut self, node: Sample, triangle: u32) {
        self.fresh.clear();
        self.fresh.push(triangle);
        self.untested.extend(self.edges_of(triangle));
        self.join(node);
    }

    /// Widens the cavity over every triangle whose circle holds `node`, and fills it with a fan (Bowyer and Watson).
    fn join(&mut self, node: Sample) {
        self.boundary.clear();
        while let Some(edge) = self.untested.pop() {
            self.widen(node, edge);
        }
        while self.fresh.len() < self.boundary.len() {
            self.fresh.push(self.triangles.len() as u32);
            self.triangles.push(Triangle { corners: [node; 3], across: [HalfEdge::NONE; 3], worst: node, error: 0.0 });
        }
        let last = self.boundary.len() - 1;
        for (index, (edge, &triangle)) in self.boundary.iter().zip(&self.fresh).enumerate() {
            let before = if index == 0 { last } else { index - 1 };
            let after = if index == last { 0 } else { index + 1 };
            // The fan has a gap where the node is on the outline.
            let spoke = |is_shared: bool, other: usize, corner| {
                if is_shared { HalfEdge::new(self.fresh[other], corner) } else { HalfEdge::NONE }
            };
            let across = [
                spoke(self.boundary[before].to == edge.from, before, 2),
                edge.outside,
                spoke(self.boundary[after].from == edge.to, after, 0),
            ];
            self.triangles[triangle as usize] =
                Triangle { corners: [node, edge.from, edge.to], across, worst: node, error: 0.0 };
            if let Some(neighbour) = self.triangles.get_mut(edge.outside.triangle() as usize) {
                neighbour.across[edge.outside.corners()[0]] = HalfEdge::new(triangle, 1);
            }
        }
    }

    /// Pushes the cavity out across `edge` as far as it goes. Edges join the boundary in anticlockwise order.
    fn widen(&mut self, node: Sample, mut edge: CavityEdge) {
        while let Some(Triangle { corners, across, .. }) = self.triangles.get(edge.outside.triangle() as usize) {
            let [_, second, third] = edge.outside.corners();
            let apex = corners[third];
            if !is_in_circle(node, [edge.to, edge.from, apex]) {
                return self.boundary.push(edge);
            }
            self.fresh.push(edge.outside.triangle());
            self.untested.push(CavityEdge { from: apex, to: edge.to, outside: across[third] });
            edge = CavityEdge { from: edge.from, to: apex, outside: across[second] };
        }
        if double_area([node, edge.from, edge.to]) != 0 {
            self.boundary.push(edge);
        }
    }
}

/// Whether `sample` is strictly inside the circle through an anticlockwise triangle.
fn is_in_circle(sample: Sample, corners: [Sample; 3]) -> bool {
    let [[ax, ay], [bx, by], [cx, cy]] = corners.map(|corner| corner.offset_from(sample));
    (ax * ax + ay * ay) * (bx * cy - by * cx)
        + (bx * bx + by * by) * (cx * ay - cy * ax)
        + (cx * cx + cy * cy) * (ax * by - ay * bx)
        > 0
}
