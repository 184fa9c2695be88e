//! Telling the cracks of an airport from its outline, where there is no terrain to meet it.

use rustc_hash::{FxHashMap, FxHashSet};
use tg_core::geodesy::{Position, TangentPlane};

use super::Rim;
use super::weld::{Groups, open_edges};

/// Metres to the right of an edge at which other ground is looked for.
const PROBE: f64 = 0.05;

/// The indices of the edges that are open and yet not the outline: they have ground just beyond them, or surround a hole.
pub(super) fn inner_edges(rim: &Rim) -> FxHashSet<usize> {
    let open = open_edges([rim].into_iter());
    let Some(first) = open.first() else { return FxHashSet::default() };
    let plane = TangentPlane::new(Position::from_cartesian(first.ends[0]).place);
    let plan: Vec<[[f64; 2]; 2]> = open.iter().map(|edge| edge.ends.map(|end| plane.project(end))).collect();

    let mut loops = Groups::new(2 * rim.edges.len());
    open.iter().for_each(|edge| loops.join(edge.vertices[0], edge.vertices[1]));
    let loop_of: Vec<u32> = open.iter().map(|edge| loops.leader(edge.vertices[0])).collect();
    let holes = holes(&plan, &loop_of);
    let windings = windings_to_the_right(&plan);
    (0..open.len()).filter(|&at| windings[at] != 0 || holes.contains(&loop_of[at])).map(|at| open[at].index).collect()
}

/// The loops that run clockwise round a gap too wide for a probe to reach across.
fn holes(edges: &[[[f64; 2]; 2]], loop_of: &[u32]) -> FxHashSet<u32> {
    // Twice the area, about a point of the loop since its welded corners do not quite close, and a probe's sweep.
    let mut sums: FxHashMap<u32, ([f64; 2], f64)> = FxHashMap::default();
    for (&[from, to], &number) in edges.iter().zip(loop_of) {
        let (origin, sum) = sums.entry(number).or_insert((from, 0.0));
        *sum += (from[0] - origin[0]) * (to[1] - origin[1]) - (from[1] - origin[1]) * (to[0] - origin[0]);
        *sum += PROBE / 2.0 * libm::hypot(to[0] - from[0], to[1] - from[1]);
    }
    sums.into_iter().filter(|(_, (_, sum))| *sum < 0.0).map(|(number, _)| number).collect()
}

/// How many times the edges wind round a point just to the right of each.
fn windings_to_the_right(edges: &[[[f64; 2]; 2]]) -> Vec<i32> {
    let probe = |&[from, to]: &[[f64; 2]; 2]| {
        let (east, north) = (to[0] - from[0], to[1] - from[1]);
        let scale = PROBE / (east * east + north * north).sqrt().max(f64::EPSILON);
        [(from[0] + to[0]) / 2.0 + north * scale, (from[1] + to[1]) / 2.0 - east * scale]
    };
    let mut probes: Vec<(usize, [f64; 2])> = edges.iter().map(probe).enumerate().collect();
    probes.sort_by(|a, b| a.1[1].total_cmp(&b.1[1]));
    let mut windings = vec![0; edges.len()];
    for &[from, to] in edges {
        let [start, end] = [from[1], to[1]].map(|north| probes.partition_point(|(_, probe)| probe[1] < north));
        for &(at, [east, north]) in &probes[start.min(end)..start.max(end)] {
            if east < from[0] + (north - from[1]) / (to[1] - from[1]) * (to[0] - from[0]) {
                windings[at] += if start < end { 1 } else { -1 };
            }
        }
    }
    windings
}
