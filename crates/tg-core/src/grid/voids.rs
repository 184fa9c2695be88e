//! Filling the voids of a grid from its own heights.

use super::fine::{FineAxis, FineGrid};
use super::{Grid, is_void};

/// Arc-seconds. Copernicus tiles stop one sample short of their south and east sides, and none has wider rows.
const BORDER_GAP: f64 = 3.0;

impl FineGrid {
    /// Gives each void a height from the nearest ones in its column and its row, of which the nearer count for more.
    ///
    /// A plane stays a plane across an enclosed void, and no height leaves the range of the others.
    pub(super) fn fill_voids(&mut self) {
        // Voids with no height in their column or row are reached in the second round.
        for _ in 0..2 {
            if self.heights.iter().any(|height| height.is_nan()) {
                self.interpolate();
            }
        }
    }

    fn interpolate(&mut self) {
        let [columns, rows] = self.axes.map(FineAxis::count);
        // The weighted sum of the estimates for each sample, and the sum of their weights.
        let mut sums = vec![[0.0_f32; 2]; self.heights.len()];
        let lines =
            (0..columns).map(|column| (column * rows, 1, rows)).chain((0..rows).map(|row| (row, rows, columns)));
        for (start, stride, length) in lines {
            let height = |index: usize| self.heights[start + index * stride];
            let mut before = None;
            for after in (0..length).filter(|&index| !height(index).is_nan()).map(Some).chain([None]) {
                for index in before.map_or(0, |known| known + 1)..after.unwrap_or(length) {
                    let ends =
                        [before, after].into_iter().flatten().map(|end| (height(end), index.abs_diff(end) as f32));
                    let add = |[sum, weight]: [f32; 2], (height, distance)| {
                        [sum + height / distance, weight + 1.0 / distance]
                    };
                    let [sum, weight] = ends.fold([0.0; 2], add);
                    // The estimate is sum / weight, and counts with the square of that weight.
                    let total = &mut sums[start + index * stride];
                    *total = [total[0] + sum * weight, total[1] + weight * weight];
                }
                before = after;
            }
        }
        for (height, [sum, weight]) in self.heights.iter_mut().zip(sums) {
            if weight > 0.0 {
                *height = sum / weight;
            }
        }
    }

    /// See [`Grid::close_borders`].
    pub(crate) fn close_borders(&mut self) {
        close_borders(&mut self.heights, self.axes, f32::is_nan);
    }
}

impl Grid {
    /// Where the data stops just short of a side or a corner, repeats its last heights up to it.
    pub(super) fn close_borders(&mut self) {
        close_borders(&mut self.heights, [self.columns.into(), self.rows.into()], is_void);
    }
}

fn close_borders<Height: Copy>(heights: &mut [Height], axes: [FineAxis; 2], is_void: impl Fn(Height) -> bool) {
    let counts @ [columns, rows] = axes.map(FineAxis::count);
    let depths = axes.map(|axis| ((BORDER_GAP / axis.step).round() as usize).clamp(1, axis.count - 1));
    let inwards = |axis: usize, is_far: bool, depth: usize| if is_far { counts[axis] - 1 - depth } else { depth };
    for (axis, is_far) in [(0, false), (0, true), (1, false), (1, true)] {
        let (strides, length) = if axis == 0 { ([rows, 1], rows) } else { ([1, rows], columns) };
        let at = |depth: usize, along: usize| inwards(axis, is_far, depth) * strides[0] + along * strides[1];
        let is_mostly_void =
            |depth| 2 * (0..length).filter(|&along| is_void(heights[at(depth, along)])).count() > length;
        let Some(gap) = (0..=depths[axis]).find(|&depth| !is_mostly_void(depth)) else { continue };
        for (depth, along) in (0..gap).rev().flat_map(|depth| (0..length).map(move |along| (depth, along))) {
            if is_void(heights[at(depth, along)]) {
                heights[at(depth, along)] = heights[at(depth + 1, along)];
            }
        }
    }
    for [is_east, is_north] in [[false, false], [false, true], [true, false], [true, true]] {
        let at = |across: usize, up: usize| inwards(0, is_east, across) * rows + inwards(1, is_north, up);
        if is_void(heights[at(0, 0)]) && !is_void(heights[at(1, 0)]) {
            heights[at(0, 0)] = heights[at(0, 1)];
        }
    }
}
