//! Laying one source beneath another without a step where the upper one ends.
//!
//! The upper source is left as it is. Its difference from the lower one is carried outwards from its edge, ring by ring,
//! and fades there. So the lower source keeps its own relief, and a sample depends on nothing beyond [`REACH`].

use super::fine::FineAxis;
use super::weighted::WeightedGrid;

/// Arc-seconds, about 600 m, within which any difference has faded.
pub(super) const REACH: f64 = 20.0;

/// Metres of difference that fade in an arc-second: a slope of about 4%.
const FADE_RATE: f32 = 1.2;

/// Sources that share fewer samples than this only abut, and differ there by the slope of the ground.
pub(super) const LEAST_OVERLAP: usize = 3;

/// The samples that [`REACH`] spans.
pub(super) fn rings(axes: [FineAxis; 2]) -> usize {
    (REACH / axes[0].step.max(axes[1].step) + 1e-6) as usize
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The lower source has nothing, or too little to compare.
    Apart,
    /// Both sources have it.
    Shared,
    /// The lower source will show.
    Open,
    /// Open, and in a ring.
    Reached,
}

/// What is carried outwards, in metres.
#[derive(Clone, Copy)]
struct Edge {
    /// The upper source over the lower.
    difference: f32,
    /// The upper source.
    height: f32,
}

/// Completes `upper` with `lower`, whose first sample lies at the column and row `corner` of it.
pub(super) fn underlay(upper: &mut WeightedGrid, mut lower: WeightedGrid, corner: [usize; 2]) {
    let (rows, upper_rows) = (lower.axes[1].count, upper.axes[1].count);
    let in_upper = |at: usize| (at / rows + corner[0]) * upper_rows + at % rows + corner[1];
    let mut states = Vec::with_capacity(lower.samples.len());
    for (column, below) in lower.samples.chunks(rows).enumerate() {
        let pairs = upper.samples[in_upper(column * rows)..].iter().zip(below);
        states.extend(pairs.map(|(above, below)| match above.is_full() {
            true if below.is_full() => State::Shared,
            false if below.weight > 0.0 => State::Open,
            _ => State::Apart,
        }));
    }
    bend(&mut lower, states, |at| upper.samples[in_upper(at)].metres);
    for (column, below) in lower.samples.chunks(rows).enumerate() {
        let above = &mut upper.samples[in_upper(column * rows)..];
        above.iter_mut().zip(below).for_each(|(above, &below)| above.complete_with(below));
    }
}

/// Moves the open samples of `lower` towards the nearest heights of the `upper` source.
fn bend(lower: &mut WeightedGrid, mut states: Vec<State>, upper: impl Fn(usize) -> f32) {
    let [columns, rows] = lower.axes.map(FineAxis::count);
    let around = |at: usize| {
        let span = |index: usize, count: usize| index.saturating_sub(1)..(index + 2).min(count);
        span(at / rows, columns).flat_map(move |column| span(at % rows, rows).map(move |row| column * rows + row))
    };
    let (rings, step) = (rings(lower.axes), lower.axes[0].step.max(lower.axes[1].step) as f32);
    let mut ring = first_ring(&mut states, rows);
    // The ring before, sorted by sample. A ring touches no earlier one.
    let mut inner: Vec<(usize, Edge)> = Vec::new();
    for number in 1..=rings {
        ring.sort_unstable();
        let known = |at: usize| match states[at] {
            State::Shared => Some(Edge { difference: upper(at) - lower.samples[at].metres, height: upper(at) }),
            State::Reached => inner.binary_search_by_key(&at, |entry| entry.0).ok().map(|index| inner[index].1),
            _ => None,
        };
        inner = ring.iter().map(|&at| (at, mean(around(at).filter_map(known)))).collect();
        ring.clear();
        for &(at, edge) in &inner {
            let height = &mut lower.samples[at].metres;
            let width = (edge.difference.abs() / FADE_RATE / step).max(3.0).min(rings as f32 + 1.0);
            let left = (1.0 - number as f32 / width).max(0.0);
            let moved = *height + edge.difference * left * left * (3.0 - 2.0 * left);
            // No hill or hollow is made that neither source has.
            *height = moved.max(height.min(edge.height)).min(height.max(edge.height));
            for next in around(at) {
                if states[next] == State::Open {
                    states[next] = State::Reached;
                    ring.push(next);
                }
            }
        }
    }
}

/// The open samples beside those that the sources share.
fn first_ring(states: &mut [State], rows: usize) -> Vec<usize> {
    let mut ring = Vec::new();
    for stride in [1, rows] {
        let length = LEAST_OVERLAP * stride;
        for start in 0..states.len().saturating_sub(length) {
            let (open, shared) = match (states[start], states[start + length]) {
                (State::Open, State::Shared) => (start, start + stride),
                (State::Shared, State::Open) => (start + length, start),
                _ => continue,
            };
            let is_one_line = stride == rows || start % rows + length < rows;
            if is_one_line && (0..LEAST_OVERLAP).all(|index| states[shared + index * stride] == State::Shared) {
                states[open] = State::Reached;
                ring.push(open);
            }
        }
    }
    ring
}

fn mean(edges: impl Iterator<Item = Edge>) -> Edge {
    let add = |[difference, height, count]: [f32; 3], edge: Edge| {
        [difference + edge.difference, height + edge.height, count + 1.0]
    };
    let [difference, height, count] = edges.fold([0.0; 3], add);
    Edge { difference: difference / count, height: height / count }
}
