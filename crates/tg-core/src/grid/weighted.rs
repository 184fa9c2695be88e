//! A fine grid while sources are resampled into it.

use std::ops::Range;

use super::fine::{FineAxis, FineGrid};
use super::pixels::Mean;

/// The mean height around each sample, in the order of a [`Grid`](super::Grid)'s. The first source to cover one keeps it.
pub struct WeightedGrid {
    pub(super) axes: [FineAxis; 2],
    pub(super) samples: Vec<Mean>,
}

impl WeightedGrid {
    pub(super) fn void(axes: [FineAxis; 2]) -> Self {
        Self { axes, samples: vec![Mean::default(); axes[0].count * axes[1].count] }
    }

    /// `grid`, interpolated or averaged onto other axes.
    pub(super) fn resampled(grid: &FineGrid, axes: [FineAxis; 2]) -> Self {
        let mut resampled = Self::void(axes);
        resampled.complete_with(grid);
        resampled
    }

    /// The west-to-east and the south-to-north axis.
    pub fn axes(&self) -> [FineAxis; 2] {
        self.axes
    }

    /// The samples of a column, from the south. Panics if there is no such column.
    pub fn column_mut(&mut self, column: usize) -> &mut [Mean] {
        let rows = self.axes[1].count;
        &mut self.samples[column * rows..][..rows]
    }

    pub(super) fn complete_with(&mut self, grid: &FineGrid) {
        let rows = self.axes[1].count;
        grid.visit_means(self.axes, 1.0, |column, row, mean| {
            let sample = &mut self.samples[column * rows + row];
            if !sample.is_full() {
                sample.complete_with(mean());
            }
        });
    }

    /// Whether every sample in these columns and rows is wholly covered.
    pub(super) fn is_full(&self, [columns, rows]: &[Range<usize>; 2]) -> bool {
        let mut lines = columns.clone().map(|column| &self.samples[column * self.axes[1].count..][rows.clone()]);
        lines.all(|line| line.iter().all(|sample| sample.is_full()))
    }

    pub(super) fn finish(self) -> FineGrid {
        FineGrid { axes: self.axes, heights: self.samples.iter().map(|sample| sample.height()).collect() }
    }
}
