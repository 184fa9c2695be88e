//! A Delaunay triangulation of samples that grows one node at a time.

use super::field::{Sample, double_area};

/// A side of a triangle: the triangle's number times 4, plus the corner that the side starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side(u32);

impl Side {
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
    across: [Side; 3],
    /// The sample in it that is furthest from its plane.
    pub(super) worst: Sample,
    /// How far that is.
    pub(super) error: f32,
}

/// An edge of the hole that a new node makes, with the hole on its left.
#[derive(Clone, Copy)]
struct Rim {
    from: Sample,
    to: Sample,
    outside: Side,
}

#[derive(Default)]
pub(super) struct Mesh {
    pub(super) triangles: Vec<Triangle>,
    /// The triangles that the last node made.
    pub(super) fresh: Vec<u32>,
    untested: Vec<Rim>,
    rim: Vec<Rim>,
}

impl Mesh {
    /// Triangulates a convex anticlockwise outline.
    pub(super) fn new(outline: &[Sample]) -> Self {
        let mut mesh = Self::default();
        let mut outside = Side::NONE;
        for pair in outline.windows(2).skip(1) {
            mesh.fresh.clear();
            mesh.untested.push(Rim { from: outline[0], to: pair[0], outside });
            mesh.join(pair[1]);
            outside = Side::new(mesh.fresh[0], 0);
        }
        mesh
    }

    /// The triangle that holds `sample`, which is within the outline. The search walks from triangle `at`.
    pub(super) fn locate(&self, sample: Sample, mut at: u32) -> u32 {
        loop {
            let beyond = self.rims(at).into_iter().find(|rim| double_area([rim.from, rim.to, sample]) < 0);
            match beyond {
                Some(rim) => at = rim.outside.triangle(),
                None => return at,
            }
        }
    }

    fn rims(&self, triangle: u32) -> [Rim; 3] {
        let Triangle { corners, across, .. } = self.triangles[triangle as usize];
        [2, 1, 0].map(|side| Rim { from: corners[side], to: corners[(side + 1) % 3], outside: across[side] })
    }

    /// Adds `node`, which lies in `triangle` or on its side, and is none of its corners.
    pub(super) fn insert(&mut self, node: Sample, triangle: u32) {
        self.fresh.clear();
        self.fresh.push(triangle);
        self.untested.extend(self.rims(triangle));
        self.join(node);
    }

    /// Widens the hole over every triangle whose circle holds `node`, and fills it with a fan (Bowyer and Watson).
    fn join(&mut self, node: Sample) {
        self.rim.clear();
        while let Some(edge) = self.untested.pop() {
            self.widen(node, edge);
        }
        while self.fresh.len() < self.rim.len() {
            self.fresh.push(self.triangles.len() as u32);
            self.triangles.push(Triangle { corners: [node; 3], across: [Side::NONE; 3], worst: node, error: 0.0 });
        }
        let last = self.rim.len() - 1;
        for (index, (edge, &triangle)) in self.rim.iter().zip(&self.fresh).enumerate() {
            let before = if index == 0 { last } else { index - 1 };
            let after = if index == last { 0 } else { index + 1 };
            // The fan has a gap where the node is on the outline.
            let spoke = |is_shared: bool, other: usize, corner| {
                if is_shared { Side::new(self.fresh[other], corner) } else { Side::NONE }
            };
            let across = [
                spoke(self.rim[before].to == edge.from, before, 2),
                edge.outside,
                spoke(self.rim[after].from == edge.to, after, 0),
            ];
            self.triangles[triangle as usize] =
                Triangle { corners: [node, edge.from, edge.to], across, worst: node, error: 0.0 };
            if let Some(neighbour) = self.triangles.get_mut(edge.outside.triangle() as usize) {
                neighbour.across[edge.outside.corners()[0]] = Side::new(triangle, 1);
            }
        }
    }

    /// Pushes the hole out across `edge` as far as it goes. Edges join the rim in anticlockwise order.
    fn widen(&mut self, node: Sample, mut edge: Rim) {
        while let Some(Triangle { corners, across, .. }) = self.triangles.get(edge.outside.triangle() as usize) {
            let [_, second, third] = edge.outside.corners();
            let apex = corners[third];
            if !is_in_circle(node, [edge.to, edge.from, apex]) {
                return self.rim.push(edge);
            }
            self.fresh.push(edge.outside.triangle());
            self.untested.push(Rim { from: apex, to: edge.to, outside: across[third] });
            edge = Rim { from: edge.from, to: apex, outside: across[second] };
        }
        if double_area([node, edge.from, edge.to]) != 0 {
            self.rim.push(edge);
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
