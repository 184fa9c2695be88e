//! Elevation grids: their file, and the ground that they describe.

mod arr;
mod ground;

pub use arr::find;
pub use ground::Ground;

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
}
