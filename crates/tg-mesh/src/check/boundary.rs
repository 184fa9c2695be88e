//! The edges at which a model's ground ends.

use rustc_hash::FxHashMap;
use tg_core::geodesy::Vector;

use super::is_paint;
use crate::btg::Model;

/// The edges of a model's ground that have a triangle on their left and none on their right.
///
/// It is all that the search for cracks needs, and a small part of the model's size.
#[derive(Clone, Debug, Default)]
pub struct Boundary {
    pub(super) edges: Vec<[Vector; 2]>,
}

impl Boundary {
    /// The boundary of `model`. A triangle with a vertex out of range counts as missing.
    pub fn of(model: &Model) -> Self {
        let mut first_at = FxHashMap::with_capacity_and_hasher(model.vertices.len(), Default::default());
        let vertices = (0..).zip(&model.vertices);
        let merged: Vec<u32> =
            vertices.map(|(index, offset)| *first_at.entry(offset.map(f32::to_bits)).or_insert(index)).collect();
        let mut edges = Vec::new();
        for triangle in model.surfaces.iter().filter(|surface| !is_paint(&surface.material)).flat_map(|s| &s.triangles)
        {
            if let [Some(&a), Some(&b), Some(&c)] = triangle.map(|corner| merged.get(corner.vertex as usize)) {
                edges.extend([[a, b], [b, c], [c, a]]);
            }
        }
        let ends = |at: usize| Some([model.position(edges[at][0])?, model.position(edges[at][1])?]);
        Self { edges: unmatched(&edges).into_iter().filter_map(ends).collect() }
    }
}

/// The indices, ascending, of the edges that remain when opposite ones cancel. Of several alike, the first remain.
pub(super) fn unmatched(edges: &[[u32; 2]]) -> Vec<usize> {
    let mut sorted: Vec<(u64, u32)> = (0..)
        .zip(edges)
        .filter(|(_, [from, to])| from != to)
        .map(|(at, &[from, to])| (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), at))
        .collect();
    sorted.sort_unstable_by_key(|&(ends, _)| ends);
    let rises = |at: u32| edges[at as usize].is_sorted();
    let mut remaining = Vec::new();
    for alike in sorted.chunk_by_mut(|a, b| a.0 == b.0) {
        let balance: isize = alike.iter().map(|&(_, at)| if rises(at) { 1 } else { -1 }).sum();
        if balance != 0 {
            alike.sort_unstable();
            let winners = alike.iter().filter(|&&(_, at)| rises(at) == (balance > 0));
            remaining.extend(winners.take(balance.unsigned_abs()).map(|&(_, at)| at as usize));
        }
    }
    remaining.sort_unstable();
    remaining
}
