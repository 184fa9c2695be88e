//! Connected faces of a tile, with their sizes and what they border on.

use tg_mesh::Mesh;

use crate::area::{Area, Owner};
use crate::geometry::Scale;

pub(super) struct Region {
    pub(super) triangles: Vec<usize>,
}

impl Region {
    /// The regions of the triangles that `belongs` accepts.
    pub(super) fn all(mesh: &Mesh<Owner>, belongs: impl Fn(usize) -> bool) -> Vec<Self> {
        let mut is_seen = vec![false; mesh.triangles.len()];
        let mut regions = Vec::new();
        for start in (0..mesh.triangles.len()).filter(|&triangle| belongs(triangle)) {
            if std::mem::replace(&mut is_seen[start], true) {
                continue;
            }
            let (mut triangles, mut done) = (vec![start], 0);
            while let Some(&triangle) = triangles.get(done) {
                done += 1;
                let around = (0..3).filter_map(|side| mesh.neighbour(triangle, side)).filter(|&next| belongs(next));
                triangles.extend(around.filter(|&next| !std::mem::replace(&mut is_seen[next], true)));
            }
            regions.push(Self { triangles });
        }
        regions
    }

    /// Square metres of its faces that `counts` accepts.
    pub(super) fn area(&self, mesh: &Mesh<Owner>, scale: Scale, counts: impl Fn(Area) -> bool) -> f64 {
        let counted = self.triangles.iter().filter(|&&triangle| mesh.owners[triangle].is_some_and(&counts));
        counted.map(|&triangle| scale.area(mesh.corners(triangle))).sum()
    }

    /// The owner beyond each side of its triangles, with the metres of that side. `None` is beyond the tile.
    pub(super) fn sides(&self, mesh: &Mesh<Owner>, scale: Scale) -> impl Iterator<Item = (Owner, f64)> {
        self.triangles.iter().flat_map(|&triangle| (0..3).map(move |side| (triangle, side))).map(
            move |(triangle, side)| {
                let [from, to] = mesh.side(triangle, side).map(|end| mesh.points[end as usize]);
                (mesh.neighbour(triangle, side).and_then(|next| mesh.owners[next]), scale.distance(from, to))
            },
        )
    }

    /// Metres of its sides beyond which lies what `counts` accepts.
    pub(super) fn border(&self, mesh: &Mesh<Owner>, scale: Scale, counts: impl Fn(Owner) -> bool) -> f64 {
        self.sides(mesh, scale).filter(|&(beyond, _)| counts(beyond)).map(|(_, metres)| metres).sum()
    }
}
