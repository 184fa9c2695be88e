//! Welding vertices that rounding has separated, to see which edges stay open.

use disjoint::DisjointSet;
use rustc_hash::FxHashMap;
use tg_core::geodesy::Vector;

use super::ROUNDING;
use super::boundary::{Boundary, unmatched};

/// An edge that no other cancels.
pub(super) struct OpenEdge {
    /// Which of the boundaries it belongs to.
    pub(super) boundary: usize,
    /// Its index among that boundary's edges.
    pub(super) index: usize,
    pub(super) ends: [Vector; 2],
    /// The numbers of its welded ends.
    pub(super) vertices: [u32; 2],
}

/// The edges that no opposite one cancels once close vertices are welded, boundary by boundary.
pub(super) fn open_edges<'a>(boundaries: impl Iterator<Item = &'a Boundary>) -> Vec<OpenEdge> {
    let (owners, edges): (Vec<(usize, usize)>, Vec<[Vector; 2]>) = boundaries
        .enumerate()
        .flat_map(|(owner, boundary)| {
            boundary.edges.iter().enumerate().map(move |(index, &ends)| ((owner, index), ends))
        })
        .unzip();
    let welded = weld(edges.as_flattened());
    let (pairs, _) = welded.as_chunks();
    let open =
        |at: usize| OpenEdge { boundary: owners[at].0, index: owners[at].1, ends: edges[at], vertices: pairs[at] };
    unmatched(pairs).into_iter().map(open).collect()
}

/// For each point a number, which it shares with all within [`ROUNDING`] of it.
fn weld(points: &[Vector]) -> Vec<u32> {
    const CELL: f64 = 16.0 * ROUNDING;
    let cell = |value: f64| (value / CELL).floor() as i32;
    let mut groups = DisjointSet::with_len(points.len());
    let mut cells: FxHashMap<[i32; 3], Vec<u32>> = FxHashMap::default();
    for (index, &point) in (0..).zip(points) {
        let near = |value: f64| cell(value - ROUNDING)..=cell(value + ROUNDING);
        let around = near(point.x).flat_map(|x| near(point.y).flat_map(move |y| near(point.z).map(move |z| [x, y, z])));
        let mut is_new = true;
        for &other in around.filter_map(|cell| cells.get(&cell)).flatten() {
            let distance = (points[other as usize] - point).length();
            is_new &= distance > 0.0;
            if distance <= ROUNDING {
                groups.join(index as usize, other as usize);
            }
        }
        if is_new {
            cells.entry([point.x, point.y, point.z].map(cell)).or_default().push(index);
        }
    }
    (0..points.len()).map(|index| groups.root_of(index) as u32).collect()
}
