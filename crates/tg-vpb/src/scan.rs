//! Which samples of a grid lie in a triangle.

use std::ops::Range;

/// A corner, with `x` and `y` in steps of the grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) height: f64,
}

impl Corner {
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from, to| lerp(from, to, share);
        Self { x: mix(self.x, other.x), y: mix(self.y, other.y), height: mix(self.height, other.height) }
    }
}

/// The samples of one row that lie in a triangle.
pub(crate) struct Span {
    pub(crate) row: usize,
    pub(crate) columns: Range<usize>,
    west: Corner,
    east: Corner,
}

impl Span {
    pub(crate) fn height(&self, column: usize) -> f64 {
        let width = self.east.x - self.west.x;
        lerp(self.west.height, self.east.height, if width > 0.0 { (column as f64 - self.west.x) / width } else { 0.0 })
    }
}

/// Visits the samples among `columns` and `rows` that lie in the triangle or on its edges.
///
/// What lies on an edge depends on the edge's two ends alone. So triangles leave no gap between them, and two cells get
/// the same heights on the side that they share.
#[inline]
pub(crate) fn triangle(mut corners: [Corner; 3], [columns, rows]: &[Range<usize>; 2], mut visit: impl FnMut(Span)) {
    for (lower, upper) in [(0, 1), (1, 2), (0, 1)] {
        if corners[upper].y < corners[lower].y {
            corners.swap(lower, upper);
        }
    }
    let [low, middle, high] = corners;
    if low.y == high.y {
        return;
    }
    for row in whole_numbers(low.y, high.y, rows) {
        let y = row as f64;
        let crossing = |from: Corner, to: Corner| from.towards(to, (y - from.y) / (to.y - from.y));
        let long = crossing(low, high);
        let short = if y < middle.y || middle.y == high.y { crossing(low, middle) } else { crossing(middle, high) };
        let (west, east) = if long.x < short.x { (long, short) } else { (short, long) };
        let columns = whole_numbers(west.x, east.x, columns);
        if !columns.is_empty() {
            visit(Span { row, columns, west, east });
        }
    }
}

/// Those from `low` to `high`, ends included, that are `within`.
#[inline]
fn whole_numbers(low: f64, high: f64, within: &Range<usize>) -> Range<usize> {
    let (below, end) = (low.max(0.0) as u32, (high + 1.0) as u32);
    let start = below as usize + usize::from(f64::from(below) < low);
    start.max(within.start)..(end as usize).min(within.end)
}

/// Exact at both ends, and if they are equal.
#[inline]
fn lerp(from: f64, to: f64, share: f64) -> f64 {
    if share == 1.0 { to } else { from + (to - from) * share }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fan_over_a_square_gives_each_sample_the_height_of_its_plane() {
        let mut random = fastrand::Rng::with_seed(1);
        let plane = |x: f64, y: f64| 3.0 * x - 2.0 * y + 7.0;
        for round in 0..200 {
            let mut inner = || if round % 2 == 0 { 8.0 * random.f64() } else { f64::from(random.u8(..=8)) };
            let [hub, rim @ ..] = [(inner(), inner()), (0.0, 0.0), (inner(), 0.0), (8.0, 0.0), (8.0, 8.0), (0.0, 8.0)]
                .map(|(x, y)| Corner { x, y, height: plane(x, y) });
            let mut is_covered = [[false; 9]; 9];
            for side in 0..rim.len() {
                triangle([hub, rim[side], rim[(side + 1) % rim.len()]], &[0..20, 0..20], |span| {
                    for column in span.columns.clone() {
                        assert!((span.height(column) - plane(column as f64, span.row as f64)).abs() < 1e-9);
                        is_covered[span.row][column] = true;
                    }
                });
            }
            assert_eq!(is_covered, [[true; 9]; 9], "{hub:?}");
        }
    }
}
