//! Scan conversion: the rows that a triangle covers in each of its columns, its sides included.

use std::hint::select_unpredictable as select;

use super::field::{Sample, double_area};

/// Rows are fixed-point numbers with this many bits of fraction.
const FRACTION: u32 = 36;

/// More than a line drifts over 65535 columns, and less than the least distance from a line to a sample not on it.
const SLACK: i64 = 1 << (FRACTION - 18);

/// A side of a triangle, as it is followed from column to column.
#[derive(Clone, Copy)]
struct Line {
    row: i64,
    slope: i64,
}

impl Line {
    /// The line through two samples, at the column of `start`.
    #[inline(always)]
    fn through(left: Sample, right: Sample, start: Sample) -> Self {
        let [run, rise] = right.offset_from(left);
        let slope = (rise << FRACTION) / run.max(1);
        Self { row: ((left.row() as i64) << FRACTION) + slope * start.offset_from(left)[0], slope }
    }

    #[inline(always)]
    fn advance(&mut self) -> i64 {
        let row = self.row;
        self.row += self.slope;
        row
    }
}

/// The samples of one column from row `start` up to, but not including, row `end`. There may be none.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) column: usize,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// The spans of a triangle that has some area, from left to right.
#[inline(always)]
pub(super) fn spans([a, b, c]: [Sample; 3]) -> impl Iterator<Item = Span> {
    let (left, right) = (a.min(b).min(c), a.max(b).max(c));
    let middle = Sample(a.0 ^ b.0 ^ c.0 ^ left.0 ^ right.0);
    let long = Line::through(left, right, left);
    let (first, second) = (Line::through(left, middle, left), Line::through(middle, right, left));
    // A vertical side limits no rows, so the other short side is used in its place.
    let short = [
        select(left.column() == middle.column(), second, first),
        select(middle.column() == right.column(), first, second),
    ];
    let middle_is_above = double_area([left, right, middle]) > 0;
    let mut below = short.map(|side| select(middle_is_above, long, side));
    let mut above = short.map(|side| select(middle_is_above, side, long));
    (left.column()..right.column() + 1).map(move |column| {
        let (low, high) = (below[0].advance().max(below[1].advance()), above[0].advance().min(above[1].advance()));
        let next_row = |row: i64| ((row >> FRACTION) + 1) as usize;
        Span { column, start: next_row(low - SLACK), end: next_row(high + SLACK) }
    })
}
