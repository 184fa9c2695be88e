//! The heights that are fitted, and places among them.

use std::fmt;

use crate::grid::{FineAxis, FineGrid, Grid, centimetres, is_void};

/// Marks a sample without data.
pub(super) const NO_DATA: i32 = i32::MIN;

/// A vector load may start at the last sample, or just past it.
const PADDING: usize = 8;

// These limits keep the circle test, the edge walk and the scaled errors within 64 bits.
const MAX_SIDE: usize = u16::MAX as usize;
const MAX_SAMPLES: usize = 1 << 26;
const MAX_HEIGHT: i32 = 1 << 24;

/// A column and a row of a field. Samples sort by column, then by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sample(pub(super) u32);

impl Sample {
    /// The sample at this column and row, counted from 0.
    pub const fn new(column: u16, row: u16) -> Self {
        Self((column as u32) << 16 | row as u32)
    }

    /// Its column.
    pub const fn column(self) -> usize {
        (self.0 >> 16) as usize
    }

    /// Its row.
    pub const fn row(self) -> usize {
        (self.0 & 0xFFFF) as usize
    }

    /// Columns and rows from `origin` to here.
    pub(super) fn offset_from(self, origin: Self) -> [i64; 2] {
        [self.column() as i64 - origin.column() as i64, self.row() as i64 - origin.row() as i64]
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.column(), self.row())
    }
}

/// Twice the area of a triangle: positive if it turns anticlockwise, with columns to the right and rows up.
pub(super) fn double_area([a, b, c]: [Sample; 3]) -> i64 {
    let ([bx, by], [cx, cy]) = (b.offset_from(a), c.offset_from(a));
    bx * cy - by * cx
}

/// Heights that cannot be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// The sides are too short or too long, or do not match the number of heights.
    #[error(
        "cannot fit {samples} samples as {columns} by {rows}: \
         the limits are 2 to {MAX_SIDE} a side and {MAX_SAMPLES} in all"
    )]
    Shape {
        /// The number of columns given.
        columns: usize,
        /// The number of rows given.
        rows: usize,
        /// The number of heights given.
        samples: usize,
    },
    /// A height is too far from 0.
    #[error("cannot fit a height of {0}: the limit is {MAX_HEIGHT} either side of 0")]
    Height(i32),
}

/// Whole-number heights at regular points, column by column.
#[derive(Clone, Debug)]
pub struct Field {
    columns: usize,
    pub(super) rows: usize,
    pub(super) heights: Vec<i32>,
    /// No two heights differ by more.
    pub(super) height_range: i64,
    pub(super) has_voids: bool,
}

impl Field {
    /// A field whose height at a column and row is `heights[column * rows + row]`.
    pub fn new(columns: usize, rows: usize, heights: &[i32]) -> Result<Self, FieldError> {
        let (low, high) =
            heights.iter().fold((MAX_HEIGHT, -MAX_HEIGHT), |(low, high), &height| (low.min(height), high.max(height)));
        match [low, high].into_iter().find(|height| !(-MAX_HEIGHT..=MAX_HEIGHT).contains(height)) {
            Some(height) => Err(FieldError::Height(height)),
            None => Self::collect([columns, rows], heights.iter().copied(), high - low),
        }
    }

    /// The heights of a grid. Its voids are left out of any fit.
    pub(super) fn of_grid(grid: &Grid) -> Result<Self, FieldError> {
        let (low, high) = grid
            .heights()
            .iter()
            .fold((i16::MAX, i16::MIN), |(low, high), &height| (low.min(height), high.max(height)));
        let heights = grid.heights().iter().map(|&height| height.into());
        let size = [grid.columns(), grid.rows()].map(|axis| axis.count as usize);
        let mut field = Self::collect(size, heights, i32::from(high) - i32::from(low))?;
        if is_void(low) {
            let mut lowest = high;
            for (height, &sample) in field.heights.iter_mut().zip(grid.heights()) {
                (*height, lowest) = if is_void(sample) { (NO_DATA, lowest) } else { (*height, lowest.min(sample)) };
            }
            (field.height_range, field.has_voids) = (i64::from(high) - i64::from(lowest), true);
        }
        Ok(field)
    }

    /// The heights of a fine grid, in centimetres. Its voids are left out of any fit.
    pub(super) fn of_fine_grid(grid: &FineGrid) -> Result<Self, FieldError> {
        let heights = grid.heights.iter().map(|&height| centimetres(height).unwrap_or(NO_DATA));
        let mut field = Self::collect(grid.axes.map(FineAxis::count), heights, 0)?;
        let known = field.heights.iter().filter(|&&height| height != NO_DATA);
        let widen =
            |(low, high, count): (i32, i32, usize), &height: &i32| (low.min(height), high.max(height), count + 1);
        let (low, high, count) = known.fold((MAX_HEIGHT, -MAX_HEIGHT, 0), widen);
        (field.height_range, field.has_voids) = ((high - low).max(0).into(), count < grid.heights.len());
        Ok(field)
    }

    fn collect(
        [columns, rows]: [usize; 2],
        source: impl ExactSizeIterator<Item = i32>,
        height_range: i32,
    ) -> Result<Self, FieldError> {
        let samples = source.len();
        let sides = 2..=MAX_SIDE;
        if !(sides.contains(&columns) && sides.contains(&rows) && columns * rows == samples && samples <= MAX_SAMPLES) {
            return Err(FieldError::Shape { columns, rows, samples });
        }
        let mut heights = Vec::with_capacity(samples + PADDING);
        heights.extend(source);
        heights.extend([NO_DATA; PADDING]);
        Ok(Self { columns, rows, heights, height_range: height_range.max(0).into(), has_voids: false })
    }

    /// The heights of a column from `row` on. They run on into the next column, or the padding.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn run<const LENGTH: usize>(&self, column: usize, row: usize) -> Option<&[i32; LENGTH]> {
        // The cast shows the compiler that the sum cannot overflow, which saves a check.
        let start = (column * self.rows + row) as u32 as usize;
        self.heights.get(start..start + LENGTH)?.first_chunk()
    }

    /// The [`run`](Self::run) from `row` in each of `columns`.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn runs<const LENGTH: usize>(
        &self,
        columns: std::ops::Range<usize>,
        row: usize,
    ) -> impl Iterator<Item = &[i32; LENGTH]> {
        // Ending the slice at the last run makes one test do for both the loop and the bounds. The casts show the
        // compiler that no sum overflows.
        let place = |column: usize| (column * self.rows + row) as u32 as usize;
        let heights = self.heights.get(..place(columns.end - 1) + LENGTH).unwrap_or_default();
        let (mut next, step) = (place(columns.start), self.rows as u32 as usize);
        std::iter::from_fn(move || {
            let run = heights.get(next..next + LENGTH)?.first_chunk();
            next += step;
            run
        })
    }

    pub(super) fn height(&self, sample: Sample) -> i32 {
        self.heights[sample.column() * self.rows + sample.row()]
    }

    pub(super) fn has_data(&self, sample: Sample) -> bool {
        sample.column() < self.columns && sample.row() < self.rows && self.height(sample) != NO_DATA
    }

    /// The samples of a column that hold data, by rising row.
    fn data_in(&self, column: u16) -> impl DoubleEndedIterator<Item = Sample> {
        (0..self.rows as u16).map(move |row| Sample::new(column, row)).filter(|&sample| self.has_data(sample))
    }

    /// All samples that hold data, in order.
    #[cfg(test)]
    pub(super) fn data(&self) -> impl Iterator<Item = Sample> {
        (0..self.columns as u16).flat_map(|column| self.data_in(column))
    }

    /// The corners of the convex hull of the samples that hold data, anticlockwise. None if they span no area.
    pub(super) fn outline(&self) -> Vec<Sample> {
        let ends_of = |column| [self.data_in(column).next(), self.data_in(column).next_back()];
        let mut ends: Vec<Sample> = (0..self.columns as u16).flat_map(ends_of).flatten().collect();
        ends.dedup();
        let corners = [half_hull(ends.iter().copied()), half_hull(ends.iter().copied().rev())].concat();
        if corners.len() < 3 { Vec::new() } else { corners }
    }
}

/// The chain of left turns through sorted samples, without its last.
fn half_hull(sorted: impl Iterator<Item = Sample>) -> Vec<Sample> {
    let mut chain = Vec::new();
    for sample in sorted {
        while chain.last_chunk().is_some_and(|&[a, b]| double_area([a, b, sample]) <= 0) {
            chain.pop();
        }
        chain.push(sample);
    }
    chain.pop();
    chain
}
