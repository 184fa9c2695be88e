//! Quake 3 patches: quadratic Bézier surfaces through the vertices.

use std::ops::RangeInclusive;

use crate::geometry::Point;
use crate::heights::{HeightField, vertex};
use crate::settings::Plane;

/// The most cells along a patch.
const MAX_CELLS: usize = 14;

/// A patch of more than two cells is no longer than this.
const MAX_LENGTH: i32 = 512;

/// The control points of one patch in the world, column by column.
pub(crate) type BezierPatch = Vec<Vec<Point>>;

/// The control points of a whole surface.
#[derive(Debug)]
pub(crate) struct ControlGrid(pub(crate) HeightField);

impl ControlGrid {
    /// The control grid whose surface passes through every vertex. The numbers of cells must be even.
    pub(crate) fn through(heights: &HeightField) -> Self {
        let stride = heights.rows.len();
        let mut exact: Vec<f64> = heights.heights.iter().copied().map(f64::from).collect();
        // Half-way along, a curve is at (start + 2 control + end) / 4. Solve that along H, then along V.
        let mut solve = |middle: usize, step: usize| {
            exact[middle] = 2.0 * exact[middle] - (exact[middle - step] + exact[middle + step]) / 2.0;
        };
        let all = 0..heights.heights.len();
        all.clone().filter(|index| index / stride % 2 == 1).for_each(|middle| solve(middle, stride));
        all.filter(|index| index % stride % 2 == 1).for_each(|middle| solve(middle, 1));
        Self(HeightField { heights: exact.iter().map(|height| height.round() as i32).collect(), ..heights.clone() })
    }

    pub(crate) fn patches(&self, plane: Plane) -> Vec<BezierPatch> {
        let mut patches = Vec::new();
        let bands = spans(&self.0.rows);
        for columns in spans(&self.0.columns) {
            for rows in &bands {
                let column = |i| rows.clone().map(|j| plane.to_world(self.0.point(vertex(i, j)))).collect();
                let mut patch: BezierPatch = columns.clone().map(column).collect();
                if plane.is_mirrored() {
                    patch.reverse();
                }
                patches.push(patch);
            }
        }
        patches
    }
}

/// The grid lines of each patch along one axis.
fn spans(lines: &[i32]) -> Vec<RangeInclusive<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    while start + 1 < lines.len() {
        let remaining = lines.len() - 1 - start;
        let mut cells = (2..=MAX_CELLS).rev().step_by(2).find(|&cells| remaining.is_multiple_of(cells)).unwrap_or(2);
        while cells > 2 && lines[start + cells] - lines[start] > MAX_LENGTH {
            cells -= 2;
        }
        spans.push(start..=start + cells);
        start += cells;
    }
    spans
}
