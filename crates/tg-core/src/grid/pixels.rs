//! The mean height of a box of pixels.
//!
//! A box of one pixel gives bilinear interpolation, and a larger one an average, so one filter serves both.

/// Positions are rounded to this many bits of a pixel, so that a sample on a pixel's centre takes that pixel alone.
const BITS: u32 = 12;
const PIXEL: i64 = 1 << BITS;

/// A box that is hardly wider than a pixel would only blur it.
const SINGLE_PIXEL: f64 = 1.06;

/// A sample on the very corner of a raster has a quarter of its box on it, and must not be void.
const LEAST_WEIGHT: f32 = 0.24;

/// A mean height, and the part of its box that had data, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    pub(super) metres: f32,
    pub(super) weight: f32,
}

impl Mean {
    /// Whether its whole box had data.
    pub fn is_full(self) -> bool {
        self.weight > 0.999
    }

    /// Lets `other` stand in for the part that had no data. So two rasters that abut are interpolated as one.
    pub fn complete_with(&mut self, other: Self) {
        let taken = other.weight.min(1.0 - self.weight);
        if taken > 0.0 {
            self.weight += taken;
            self.metres += (other.metres - self.metres) * (taken / self.weight);
        }
    }

    /// NaN if too little of its box had data.
    pub(super) fn height(self) -> f32 {
        if self.weight >= LEAST_WEIGHT { self.metres } else { f32::NAN }
    }
}

/// Heights in metres, row by row, of which NaN is void; and the size of the box to average them over.
pub struct Pixels<'a> {
    heights: &'a [f32],
    size: [i64; 2],
    box_size: [i64; 2],
}

impl<'a> Pixels<'a> {
    /// Rows of `columns` pixels. `box_size` is in columns and rows, and counts as at least one of each.
    pub fn new(heights: &'a [f32], columns: usize, box_size: [f64; 2]) -> Self {
        let box_size =
            box_size.map(|pixels| if pixels > SINGLE_PIXEL { (pixels * PIXEL as f64) as i64 } else { PIXEL });
        Self { heights, size: [columns, heights.len() / columns.max(1)].map(|pixels| pixels as i64), box_size }
    }

    /// The mean over the box around a column and a row. The first pixel reaches from 0 to 1, and beyond them all is void.
    #[inline]
    pub fn mean(&self, [x, y]: [f64; 2]) -> Mean {
        let ([left, right], [top, bottom]) = (self.ends(0, x), self.ends(1, y));
        let share = |pixel: i64, low: i64, high: i64| high.min((pixel + 1) << BITS) - low.max(pixel << BITS);
        let (mut sum, mut weight) = (0.0, 0.0);
        for row in top >> BITS..(bottom + PIXEL - 1) >> BITS {
            let row_share = share(row, top, bottom);
            for column in left >> BITS..(right + PIXEL - 1) >> BITS {
                let height = self.heights[(row * self.size[0] + column) as usize];
                if !height.is_nan() {
                    let area = (row_share * share(column, left, right)) as f64;
                    (sum, weight) = (sum + area * f64::from(height), weight + area);
                }
            }
        }
        if weight == 0.0 {
            return Mean::default();
        }
        let whole = self.box_size[0] as f64 * self.box_size[1] as f64;
        Mean { metres: (sum / weight) as f32, weight: (weight / whole) as f32 }
    }

    /// The sides of the box along one axis, cut to the pixels.
    #[inline]
    fn ends(&self, axis: usize, centre: f64) -> [i64; 2] {
        let low = ((centre * PIXEL as f64 + 0.5) as i64).saturating_sub(self.box_size[axis] / 2);
        let limit = self.size[axis] << BITS;
        [low.clamp(0, limit), low.saturating_add(self.box_size[axis]).clamp(0, limit)]
    }
}
