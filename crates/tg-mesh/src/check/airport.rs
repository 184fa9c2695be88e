//! Telling the cracks of an airport from its outline, where there is no terrain to meet it.

use rustc_hash::{FxHashMap, FxHashSet};
use tg_core::geodesy::{EnuFrame, Position};

use super::Boundary;
use super::weld::{OpenEdge, open_edges};

/// Metres to the right of an edge at which other ground is looked for.
const PROBE: f64 = 0.05;

/// The indices of the open edges that have ground just beyond them, or surround a missing triangle.
pub(super) fn inner_edges(boundary: &Boundary) -> FxHashSet<usize> {
    let open = open_edges([boundary].into_iter());
    let Some(first) = open.first() else { return FxHashSet::default() };
    let enu = EnuFrame::new(Position::from_ecef(first.ends[0]).place);
    let plan: Vec<[[f64; 2]; 2]> = open.iter().map(|edge| edge.ends.map(|end| enu.project(end))).collect();

    let gaps = missing_triangles(&open, &plan);
    let windings = windings_to_the_right(&plan);
    (0..open.len()).filter(|&at| windings[at] != 0 || gaps.contains(&at)).map(|at| open[at].index).collect()
}

/// The edges of clockwise loops of three. A longer loop may be an enclave, such as a lagoon, which terrain will fill.
fn missing_triangles(open: &[OpenEdge], plan: &[[[f64; 2]; 2]]) -> FxHashSet<usize> {
    let leaving: FxHashMap<u32, usize> = open.iter().map(|edge| edge.vertices[0]).zip(0..).collect();
    let next = |at: usize| leaving.get(&open[at].vertices[1]).copied();
    let is_gap = |first: usize| {
        let second = next(first)?;
        let ([a, b], [_, c]) = (plan[first], plan[second]);
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        let longest = [[a, b], [b, c], [c, a]].map(length).into_iter().fold(0.0, f64::max);
        Some(next(next(second)?)? == first && twice_area < -PROBE * longest)
    };
    (0..open.len()).filter(|&at| is_gap(at) == Some(true)).collect()
}

fn length([from, to]: [[f64; 2]; 2]) -> f64 {
    libm::hypot(to[0] - from[0], to[1] - from[1])
}

/// How many times the edges wind round a point just to the right of each.
fn windings_to_the_right(edges: &[[[f64; 2]; 2]]) -> Vec<i32> {
    let probe = |&[from, to]: &[[f64; 2]; 2]| {
        let (east, north) = (to[0] - from[0], to[1] - from[1]);
        let scale = PROBE / length([from, to]).max(f64::EPSILON);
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
