//! Elevation grids: their files, interpolation in them, and chopping them from sources of heights.

mod arr;
mod blend;
mod fine;
mod fine_file;
mod ground;
mod hgt;
mod merge;
mod mosaic;
mod pair;
mod pixels;
mod source;
mod store;
mod voids;
mod weighted;

pub use arr::find;
pub use fine::{FineAxis, FineGrid};
pub(crate) use fine_file::centimetres;
pub use fine_file::{files_of, fine_path};
pub use ground::Ground;
pub use hgt::HgtTile;
pub use mosaic::Mosaic;
pub use pixels::{Mean, Pixels};
pub use source::{Reader, Source};
pub use store::{Policy, fill_voids};
pub use weighted::WeightedGrid;

use crate::geodesy::lon_shift;

/// The height stored where there is no data.
pub const VOID: i16 = i16::MIN;

/// Whether a sample holds no data. Sources mark that in several ways, all far below any ground.
pub fn is_void(height: i16) -> bool {
    height < -9000
}

/// Where the samples of a grid lie along one axis, in whole arc-seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The longitude of the western column, or the latitude of the southern row.
    pub origin: i32,
    /// The distance between samples.
    pub step: u32,
    /// The number of samples, both borders included.
    pub count: u32,
}

impl Axis {
    /// The longitude or latitude of sample `index`, in degrees.
    pub fn degrees(self, index: u32) -> f64 {
        (f64::from(self.origin) + f64::from(index) * f64::from(self.step)) / 3600.0
    }

    /// The whole turns, in arc-seconds, that bring this axis of longitude nearest to `other`.
    fn turn_towards(self, other: Self) -> f64 {
        lon_shift(self.degrees(0), other.degrees(0)) * 3600.0
    }

    /// Each index whose sample lies within the ends of `other`, with the index of the nearest sample there.
    fn matches(self, other: Self, is_longitude: bool) -> Vec<(usize, usize)> {
        let turn = if is_longitude { self.turn_towards(other) as i64 } else { 0 };
        let (start, step) = (i64::from(self.origin) + turn - i64::from(other.origin), i64::from(other.step));
        let offsets = (0..self.count).map(|index| start + i64::from(index) * i64::from(self.step)).enumerate();
        let within = offsets.filter(|(_, offset)| (0..=step * i64::from(other.count - 1)).contains(offset));
        within.map(|(index, offset)| (index, ((offset + step / 2) / step) as usize)).collect()
    }
}

/// Heights in whole metres at regular points, column by column from the west, each from the south.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    columns: Axis,
    rows: Axis,
    heights: Vec<i16>,
}

/// Axes and samples that do not make a grid.
#[derive(Debug, thiserror::Error)]
#[error("{samples} samples do not make a grid of {} by {} with steps of {} and {} arc-seconds", columns.count, rows.count, columns.step, rows.step)]
pub struct ShapeError {
    columns: Axis,
    rows: Axis,
    samples: usize,
}

impl Grid {
    /// A grid of at least two samples each way, with steps above 0.
    pub fn new(columns: Axis, rows: Axis, heights: Vec<i16>) -> Result<Self, ShapeError> {
        let is_sound = |axis: Axis| axis.count >= 2 && axis.step > 0;
        if is_sound(columns)
            && is_sound(rows)
            && heights.len() as u64 == u64::from(columns.count) * u64::from(rows.count)
        {
            Ok(Self { columns, rows, heights })
        } else {
            Err(ShapeError { columns, rows, samples: heights.len() })
        }
    }

    fn void([columns, rows]: [Axis; 2]) -> Self {
        Self { columns, rows, heights: vec![VOID; columns.count as usize * rows.count as usize] }
    }

    /// The west-to-east axis.
    pub fn columns(&self) -> Axis {
        self.columns
    }

    /// The south-to-north axis.
    pub fn rows(&self) -> Axis {
        self.rows
    }

    /// All samples; the one at a column and row is at `column * rows + row`.
    pub fn heights(&self) -> &[i16] {
        &self.heights
    }

    /// The samples of a column, from the south. Panics if there is no such column.
    pub fn column_mut(&mut self, column: usize) -> &mut [i16] {
        let rows = self.rows.count as usize;
        &mut self.heights[column * rows..][..rows]
    }
}
