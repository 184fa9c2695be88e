//! Fixed points: vertices held at a height, with a falloff around them.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::RangeInclusive;

use super::{Layout, ReachError, Span};

/// Rates are clamped to this either side of 0.
const MAX_RATE: f64 = 30.0;

/// The most vertices that the ranges of all fixed points may cover, each counted once for each point.
pub(super) const MAX_REACH: usize = 1_000_000_000;

/// A vertex held at a height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// Its column and row.
    pub vertex: (usize, usize),
    /// Its height.
    pub value: f64,
    /// The radius of the falloff. 0 makes a spike.
    pub range: f64,
    /// The shape of the falloff: pointed below 0, a cosine at 0, boxlike above.
    pub rate: f64,
}

impl Fix {
    /// The falloff weight at `distance`, which is a fraction of the range.
    fn weight(&self, distance: f64) -> f64 {
        let cosine = || (1.0 + libm::cos(PI * distance)) / 2.0;
        match self.rate.clamp(-MAX_RATE, MAX_RATE) {
            rate if rate < -1.0 => libm::pow(1.0 - distance, 1.0 - rate),
            rate if rate < 0.0 => (1.0 + rate) * cosine() - rate * (1.0 - distance) * (1.0 - distance),
            rate if rate <= 1.0 => (1.0 - rate) * cosine() + rate * (1.0 - distance * distance),
            rate => 1.0 - libm::pow(distance, rate + 1.0),
        }
    }

    /// The columns and rows that the range may reach.
    fn window(&self, layout: Layout) -> [RangeInclusive<usize>; 2] {
        let around = |centre: usize, span: Span| {
            let reach = (self.range / span.offset(1)) as usize;
            centre.saturating_sub(reach)..=centre.saturating_add(reach).min(span.cells)
        };
        [around(self.vertex.0, layout.h), around(self.vertex.1, layout.v)]
    }
}

/// The last fix of each vertex of `layout` that has one, in the order of the vertices.
pub(super) fn in_order(fixes: &[Fix], layout: Layout) -> Vec<Fix> {
    let inside = fixes.iter().filter(|fix| fix.vertex.0 <= layout.h.cells && fix.vertex.1 <= layout.v.cells);
    let mut by_vertex = BTreeMap::new();
    by_vertex.extend(inside.map(|&fix| (fix.vertex, fix)));
    by_vertex.into_values().collect()
}

/// Gives each fixed vertex its height, and tells for every vertex whether it is one.
pub(super) fn pin(fixes: &[Fix], layout: Layout, heights: &mut [f64]) -> Vec<bool> {
    let mut fixed = vec![false; heights.len()];
    for fix in fixes {
        let index = layout.index(fix.vertex);
        (heights[index], fixed[index]) = (fix.value, true);
    }
    fixed
}

/// Moves the vertices within each range, other than `fixed` ones, towards the height of its point.
pub(super) fn apply_falloff(
    fixes: &[Fix],
    layout: Layout,
    spares_edges: bool,
    fixed: &[bool],
    heights: &mut [f64],
) -> Result<(), ReachError> {
    let reach = fixes.iter().map(|fix| fix.window(layout).map(Iterator::count).iter().product::<usize>()).sum();
    if reach > MAX_REACH {
        return Err(ReachError(reach));
    }
    for fix in fixes {
        let [columns, rows] = fix.window(layout);
        for (i, j) in columns.flat_map(|i| rows.clone().map(move |j| (i, j))) {
            let index = layout.index((i, j));
            if fixed[index] || (spares_edges && layout.is_edge((i, j))) {
                continue;
            }
            let (h, v) = (layout.h.offset(i.abs_diff(fix.vertex.0)), layout.v.offset(j.abs_diff(fix.vertex.1)));
            let distance = (h * h + v * v).sqrt() / fix.range;
            if distance < 1.0 {
                heights[index] += fix.weight(distance) * (fix.value - heights[index]);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rate_has_its_weight_half_way_out() {
        let rates = [(-3.0, 0.0625), (-0.5, 0.375), (0.0, 0.5), (0.5, 0.625), (2.0, 0.875), (-99.0, 0.5_f64.powi(31))];
        for (rate, weight) in rates {
            let fix = Fix { vertex: (0, 0), value: 0.0, range: 1.0, rate };
            assert!((fix.weight(0.5) - weight).abs() < 1e-15, "rate {rate}");
        }
    }
}
