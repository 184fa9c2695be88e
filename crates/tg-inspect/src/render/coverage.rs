//! How much of each pixel a shape covers, exactly.
//!
//! Triangles that share a pixel add up to the whole of it, so a mesh shows no seams, and a line far thinner than a
//! pixel still tints it.

use std::ops::Range;

/// Pixels to the right of, and down from, the picture's top left corner.
pub(super) type Pixel = [f64; 2];

/// Coverage below this is rounding error.
const NO_COVER: f32 = 1e-5;

/// Accumulates rings, then yields their coverage pixel by pixel.
pub(super) struct Coverage {
    width: usize,
    height: usize,
    /// For each pixel, its cover less that of the pixel to its left. A row has two spare cells.
    steps: Vec<f32>,
    /// For each row, the cells in use.
    columns: Vec<Range<usize>>,
    rows: Range<usize>,
}

const UNUSED: Range<usize> = Range { start: usize::MAX, end: 0 };

fn include(range: &mut Range<usize>, start: usize, end: usize) {
    *range = range.start.min(start)..range.end.max(end);
}

impl Coverage {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, height, steps: vec![0.0; (width + 2) * height], columns: vec![UNUSED; height], rows: UNUSED }
    }

    /// Adds the area inside `ring`, whichever way it runs, or takes it away if it is a hole.
    pub(super) fn add_ring(&mut self, ring: &[Pixel], is_hole: bool) {
        let limits = [self.width as f64, self.height as f64];
        let is_outside = |axis: usize| {
            ring.iter().all(|point| point[axis] <= 0.0) || ring.iter().all(|point| point[axis] >= limits[axis])
        };
        if is_outside(0) || is_outside(1) {
            return;
        }
        let sides = || ring.iter().zip(ring.iter().cycle().skip(1));
        let area: f64 = sides().map(|(from, to)| (from[0] + to[0] - 2.0 * ring[0][0]) * (from[1] - to[1])).sum();
        let sign = if (area < 0.0) == is_hole { 1.0 } else { -1.0 };
        for (&from, &to) in sides() {
            if from[1] < to[1] {
                self.add_side(from, to, sign);
            } else if to[1] < from[1] {
                self.add_side(to, from, -sign);
            }
        }
    }

    /// Adds `sign` to the cover of everything to the right of a side.
    fn add_side(&mut self, top: Pixel, bottom: Pixel, sign: f64) {
        let (start, end) = (top[1].max(0.0), bottom[1].min(self.height as f64));
        let x_at = |y: f64| top[0] + (y - top[1]) / (bottom[1] - top[1]) * (bottom[0] - top[0]);
        let (mut y, mut x) = (start, x_at(start));
        while y < end {
            let row = y as usize;
            let next_y = end.min((row + 1) as f64);
            let next_x = x_at(next_y);
            self.add_piece(row, x.min(next_x), x.max(next_x), sign * (next_y - y));
            (y, x) = (next_y, next_x);
        }
    }

    /// Adds the piece of a side that falls by `drop` within one row, between `left` and `right`.
    fn add_piece(&mut self, row: usize, left: f64, right: f64, drop: f64) {
        let cells = &mut self.steps[row * (self.width + 2)..][..self.width + 2];
        let mut deposit = |column: usize, x: f64, drop: f64| {
            let into_pixel = x - column as f64;
            cells[column] += (drop * (1.0 - into_pixel)) as f32;
            cells[column + 1] += (drop * into_pixel) as f32;
        };
        let (start, end) = (left.clamp(0.0, self.width as f64), right.clamp(0.0, self.width as f64));
        let (first, last) = (start as usize, end as usize);
        if start == end || (first == last && left >= 0.0) {
            deposit(first, (start + end) / 2.0, drop);
        } else {
            let drop_per_column = drop / (right - left);
            deposit(0, 0.0, (start - left) * drop_per_column);
            for column in first..=last {
                let (from, to) = (start.max(column as f64), end.min((column + 1) as f64));
                deposit(column, (from + to) / 2.0, (to - from) * drop_per_column);
            }
        }
        include(&mut self.columns[row], first, last + 2);
        include(&mut self.rows, row, row + 1);
    }

    /// Calls `visit` with the column, row and cover (up to 1) of each pixel that is touched, and starts afresh.
    pub(super) fn drain(&mut self, mut visit: impl FnMut(usize, usize, f32)) {
        for row in std::mem::replace(&mut self.rows, UNUSED) {
            let mut cover = 0.0;
            for column in std::mem::replace(&mut self.columns[row], UNUSED) {
                cover += std::mem::take(&mut self.steps[row * (self.width + 2) + column]);
                if cover > NO_COVER && column < self.width {
                    visit(column, row, cover.min(1.0));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fan_that_overhangs_the_picture_covers_every_pixel_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut coverage = Coverage::new(13, 9);
        for _ in 0..200 {
            let hub = [random.f64() * 13.0, random.f64() * 9.0];
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|[x, y]| [x * (14.0 + random.f64() * 1e4), y * (14.0 + random.f64() * 1e4)]);
            let mut sums = [[0.0; 13]; 9];
            for side in 0..4 {
                let mut triangle = [hub, corners[side], corners[(side + 1) % 4]];
                random.shuffle(&mut triangle);
                coverage.add_ring(&triangle, false);
                coverage.drain(|column, row, cover| sums[row][column] += cover);
            }
            assert!(sums.as_flattened().iter().all(|sum| (sum - 1.0).abs() < 1e-4), "{sums:?}");
        }
    }

    #[test]
    fn cover_adds_up_to_the_area_less_the_holes() {
        let mut coverage = Coverage::new(10, 10);
        coverage.add_ring(&[[0.5, 0.5], [9.5, 0.5], [0.5, 8.5]], false);
        coverage.add_ring(&[[1.25, 1.25], [3.25, 1.25], [3.25, 2.75], [1.25, 2.75]], true);
        let mut sum = 0.0;
        coverage.drain(|_, _, cover| sum += cover);
        assert!((sum - 33.0_f32).abs() < 1e-4, "{sum}");
    }
}
