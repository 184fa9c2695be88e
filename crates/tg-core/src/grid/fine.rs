//! Grids with steps under an arc-second and heights in fractions of a metre, which an `.arr.gz` file cannot hold.

use std::ops::Range;

use super::pixels::{Mean, Pixels};
use super::{Axis, Grid, VOID, is_void};
use crate::geodesy::lon_shift;

/// The most samples in an arc-second.
pub(super) const MAX_PER_SECOND: f64 = 16.0;

/// The part of a step within which two places are one.
const SLACK: f64 = 1e-4;

/// Heights closer than this many metres are equal in a file.
const HALF_CENTIMETRE: f32 = 0.005;

/// Where the samples of a fine grid lie along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FineAxis {
    /// Arc-seconds.
    pub(crate) origin: f64,
    /// Arc-seconds.
    pub(crate) step: f64,
    pub(crate) count: usize,
}

impl From<Axis> for FineAxis {
    fn from(Axis { origin, step, count }: Axis) -> Self {
        Self { origin: origin.into(), step: step.into(), count: count as usize }
    }
}

impl FineAxis {
    /// The number of samples.
    pub fn count(self) -> usize {
        self.count
    }

    /// The distance between samples, in arc-seconds.
    pub fn step(self) -> f64 {
        self.step
    }

    /// The longitude or latitude of sample `index`, in degrees.
    pub fn degrees(self, index: usize) -> f64 {
        self.seconds(index) / 3600.0
    }

    pub(super) fn seconds(self, index: usize) -> f64 {
        self.origin + index as f64 * self.step
    }

    pub(super) fn end(self) -> f64 {
        self.seconds(self.count - 1)
    }

    /// The same stretch in steps of `step`, which should divide it.
    pub(super) fn in_steps_of(self, step: f64) -> Self {
        Self { step, count: ((self.end() - self.origin) / step).round() as usize + 1, ..self }
    }

    /// With `samples` more at each end.
    pub(super) fn widened(self, samples: usize) -> Self {
        Self { origin: self.origin - samples as f64 * self.step, count: self.count + 2 * samples, ..self }
    }

    pub(super) fn part(self, samples: &Range<usize>) -> Self {
        Self { origin: self.seconds(samples.start), count: samples.len(), ..self }
    }

    /// The samples from `low` to `high` arc-seconds.
    pub(super) fn between(self, low: f64, high: f64) -> Range<usize> {
        let end = (((high - self.origin) / self.step + SLACK + 1.0) as usize).min(self.count);
        (((low - self.origin) / self.step - SLACK).ceil() as usize).min(end)..end
    }

    /// This axis of longitude, moved by the whole turns that bring it nearest to `other`.
    pub(super) fn turned_towards(self, other: Self) -> Self {
        Self { origin: self.origin + lon_shift(self.degrees(0), other.degrees(0)) * 3600.0, ..self }
    }
}

/// Heights in metres, in the order of a [`Grid`]'s. NaN is void.
#[derive(Clone, Debug)]
pub struct FineGrid {
    /// Columns and rows.
    pub(crate) axes: [FineAxis; 2],
    pub(crate) heights: Vec<f32>,
}

/// Voids are equal to each other.
impl PartialEq for FineGrid {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&f32, &f32)| own == other || (own.is_nan() && other.is_nan());
        self.axes == other.axes && self.heights.iter().zip(&other.heights).all(is_same)
    }
}

impl From<&Grid> for FineGrid {
    fn from(grid: &Grid) -> Self {
        let heights = grid.heights.iter().map(|&height| metres(height)).collect();
        Self { axes: [grid.columns.into(), grid.rows.into()], heights }
    }
}

impl FineGrid {
    /// The west-to-east and the south-to-north axis. They may span only the part of the bucket that has heights.
    pub fn axes(&self) -> [FineAxis; 2] {
        self.axes
    }

    /// All samples; the one at a column and row is at `column * rows + row`.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Whether it says nothing that `grid` does not.
    pub(super) fn is_same_as(&self, grid: &Grid) -> bool {
        let is_same = |(&fine, &whole): (&f32, &i16)| {
            if is_void(whole) { fine.is_nan() } else { (fine - f32::from(whole)).abs() < HALF_CENTIMETRE }
        };
        self.axes.map(FineAxis::count) == [grid.columns.count as usize, grid.rows.count as usize]
            && self.heights.iter().zip(&grid.heights).all(is_same)
    }

    /// Its heights in whole metres, as a grid with these axes, which must be its own.
    pub(super) fn rounded(&self, [columns, rows]: [Axis; 2]) -> Grid {
        let whole = |&height: &f32| if height.is_nan() { VOID } else { height.round() as i16 };
        Grid { columns, rows, heights: self.heights.iter().map(whole).collect() }
    }

    pub(super) fn part(&self, [columns, rows]: [Range<usize>; 2]) -> Self {
        let axes = [self.axes[0].part(&columns), self.axes[1].part(&rows)];
        let lines: Vec<_> = columns.map(|column| &self.heights[column * self.axes[1].count..][rows.clone()]).collect();
        Self { axes, heights: lines.concat() }
    }

    /// The columns and rows of the box around all its heights. `None` unless that has an area.
    pub(super) fn data_box(&self) -> Option<[Range<usize>; 2]> {
        let mut found: Option<[Range<usize>; 2]> = None;
        for (column, heights) in self.heights.chunks(self.axes[1].count).enumerate() {
            let Some(first) = heights.iter().position(|height| !height.is_nan()) else { continue };
            let end = heights.iter().rposition(|height| !height.is_nan()).unwrap_or(first) + 1;
            let [columns, rows] = found.unwrap_or([column..column, first..end]);
            found = Some([columns.start..column + 1, rows.start.min(first)..rows.end.max(end)]);
        }
        found.filter(|ranges| ranges.iter().all(|range| range.len() >= 2))
    }

    /// Gives each void within the ends of `other` the height there, if it has one.
    pub(super) fn fill_voids_from(&mut self, other: &Self) {
        let rows = self.axes[1].count;
        other.visit_means(self.axes, 0.0, |column, row, mean| {
            let height = &mut self.heights[column * rows + row];
            if height.is_nan() {
                *height = mean().height();
            }
        });
    }

    /// Visits the column and row of each sample of `axes` that lies on this grid, or whose cell overlaps it by `reach`:
    /// 0 for none, 1 for any overlap. The last argument works out the mean height over that cell.
    pub(super) fn visit_means(
        &self,
        axes: [FineAxis; 2],
        reach: f64,
        mut visit: impl FnMut(usize, usize, &dyn Fn() -> Mean),
    ) {
        let own = [self.axes[0].turned_towards(axes[0]), self.axes[1]];
        let [columns, rows] = [0, 1].map(|axis| {
            let margin = reach * own[axis].step.max(axes[axis].step);
            axes[axis].between(own[axis].origin - margin, own[axis].end() + margin)
        });
        // A column is what lies together in memory, so it is a row of the pixels.
        let pixels = Pixels::new(&self.heights, own[1].count, [1, 0].map(|axis| axes[axis].step / own[axis].step));
        let position = |axis: usize, index| (axes[axis].seconds(index) - own[axis].origin) / own[axis].step + 0.5;
        for column in columns {
            let across = position(0, column);
            rows.clone().for_each(|row| visit(column, row, &|| pixels.mean([position(1, row), across])));
        }
    }
}

/// NaN for a void.
pub(super) fn metres(height: i16) -> f32 {
    if is_void(height) { f32::NAN } else { height.into() }
}
