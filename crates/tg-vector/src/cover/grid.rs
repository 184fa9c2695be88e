//! The world-wide grid of cells on which classes are sampled.

use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::metres_per_degree;
use tg_core::lattice::UNITS_PER_DEGREE;

/// The fewest and the most cells along an eighth of a degree. The most are ESA WorldCover's pixels, of about 9 m.
const CELLS_PER_EIGHTH: [f64; 2] = [120.0, 1500.0];

const METRES_PER_EIGHTH: f64 = 13_900.0;
const EIGHTHS_AROUND: i64 = 360 * 8;

/// A patch of fewer pixels is a speck, within these square metres.
const SPECK_PIXELS: f64 = 6.0;
const SPECK_AREA: [f64; 2] = [2000.0, 60_000.0];

/// The size of a raster's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PixelSize {
    /// East and north.
    Degrees([f64; 2]),
    /// The side of a pixel in a projection.
    Metres(f64),
}

impl PixelSize {
    /// How many span an eighth of a degree at the equator, east and north.
    pub fn per_eighth(self) -> [f64; 2] {
        let exact = match self {
            Self::Degrees(degrees) => degrees.map(|degrees| 0.125 / degrees),
            Self::Metres(metres) => [METRES_PER_EIGHTH / metres; 2],
        };
        // Files of one product differ in the last digits.
        exact.map(|pixels| ((pixels * 256.0).round() / 256.0).max(1.0 / 256.0))
    }
}

/// Cells in columns from longitude -180 and in rows from the north pole. A whole number span an eighth of a degree.
#[derive(Clone, Copy, Debug)]
pub struct CellGrid {
    pub(super) per_eighth: [usize; 2],
    pixel: PixelSize,
}

/// A rectangle of cells. It may pass longitude 180 or a pole.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CellWindow {
    /// The grid that they belong to.
    pub grid: CellGrid,
    /// The first column and row.
    pub corner: [i64; 2],
    /// Columns and rows.
    pub size: [usize; 2],
}

/// Sizes at one latitude, in metres east and north.
pub(super) struct CellScale {
    pub(super) cell: [f64; 2],
    /// No smaller than a cell.
    pub(super) pixel: [f64; 2],
}

impl CellGrid {
    /// Two cells span a pixel where they can, so that a line of single pixels stays whole when it is turned.
    pub fn new(pixel: PixelSize) -> Self {
        let [fewest, most] = CELLS_PER_EIGHTH;
        let cells = |pixels: f64| ((fewest / pixels).ceil().max(2.0) * pixels).ceil().min(most) as usize;
        Self { per_eighth: pixel.per_eighth().map(cells), pixel }
    }

    /// The longitude of the middle of a column, from -180 to 180.
    pub fn lon(&self, column: i64) -> f64 {
        let cells = self.per_eighth[0] as i64;
        (column.rem_euclid(EIGHTHS_AROUND * cells) as f64 + 0.5) / (8 * cells) as f64 - 180.0
    }

    /// The latitude of the middle of a row.
    pub fn lat(&self, row: i64) -> f64 {
        90.0 - (row as f64 + 0.5) / (8 * self.per_eighth[1]) as f64
    }

    /// The cells of `bucket`, and `margin` more on each side.
    pub(super) fn window(self, bucket: Bucket, margin: usize) -> CellWindow {
        let [low, high] = bucket.corners().map(|corner| [corner.x, corner.y].map(|at| at * 8 / UNITS_PER_DEGREE));
        let [columns, rows] = self.per_eighth.map(|cells| cells as i64);
        let corner = [(low[0] + 180 * 8) * columns, (90 * 8 - high[1]) * rows];
        let size = [(high[0] - low[0]) * columns, rows];
        CellWindow {
            grid: self,
            corner: corner.map(|first| first - margin as i64),
            size: size.map(|cells| cells as usize + 2 * margin),
        }
    }

    pub(super) fn scale(&self, lat: f64) -> CellScale {
        let (degree, pixels) = (metres_per_degree(lat), self.pixel.per_eighth());
        let cell = [0, 1].map(|axis| degree[axis] / 8.0 / self.per_eighth[axis] as f64);
        let pixel = match self.pixel {
            PixelSize::Degrees(_) => [0, 1].map(|axis| (degree[axis] / 8.0 / pixels[axis]).max(cell[axis])),
            PixelSize::Metres(_) => [(METRES_PER_EIGHTH / pixels[1]).max(cell[1]); 2],
        };
        CellScale { cell, pixel }
    }
}

impl CellWindow {
    /// The box around the middles of its cells. Its east may pass 180.
    pub fn bounds(&self) -> Bounds {
        let Self { grid, corner: [left, top], size: [columns, rows] } = *self;
        let west = grid.lon(left);
        let east = west + (columns - 1) as f64 / (8 * grid.per_eighth[0]) as f64;
        Bounds { west, south: grid.lat(top + rows as i64 - 1), east, north: grid.lat(top) }
    }
}

impl CellScale {
    pub(super) fn cell_area(&self) -> f64 {
        self.cell[0] * self.cell[1]
    }

    pub(super) fn cells_per_pixel(&self) -> f64 {
        self.pixel[0] * self.pixel[1] / self.cell_area()
    }

    /// The cells of the smallest patch that is no speck.
    pub(super) fn least_patch(&self) -> usize {
        let area = (SPECK_PIXELS * self.pixel[0] * self.pixel[1]).clamp(SPECK_AREA[0], SPECK_AREA[1]);
        (area / self.cell_area()).round() as usize
    }
}
