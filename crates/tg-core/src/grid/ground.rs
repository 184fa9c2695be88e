//! The surface that a grid describes: voids filled, and a height at every place.

use super::{Axis, Grid, is_void};
use crate::geodesy::LonLat;

/// A grid without voids, which gives a height at any place.
///
/// ```
/// use tg_core::geodesy::LonLat;
/// use tg_core::grid::{Axis, Grid, Ground};
///
/// let degree = Axis { origin: 0, step: 3600, count: 2 };
/// let rising_eastward = Grid::new(degree, degree, vec![0, 0, 100, 100])?;
/// assert_eq!(Ground::new(rising_eastward).unwrap().height(LonLat::new(0.25, 0.5)), 25.0);
/// # Ok::<(), tg_core::grid::ShapeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ground(Grid);

impl Ground {
    /// Fills each void from the south, or else the north; then whole columns from the west, or else the east.
    ///
    /// `None` if the grid is all void.
    pub fn new(mut grid: Grid) -> Option<Self> {
        let rows = grid.rows.count as usize;
        for column in grid.heights.chunks_mut(rows) {
            if let Some(mut last) = column.iter().copied().find(|&height| !is_void(height)) {
                for height in column {
                    last = if is_void(*height) { last } else { *height };
                    *height = last;
                }
            }
        }
        let mut last = grid.heights.iter().position(|&height| !is_void(height))?;
        for start in (0..grid.heights.len()).step_by(rows) {
            if is_void(grid.heights[start]) {
                grid.heights.copy_within(last..last + rows, start);
            } else {
                last = start;
            }
        }
        Some(Self(grid))
    }

    /// The filled grid.
    pub fn grid(&self) -> &Grid {
        &self.0
    }

    /// The height at `place`, linear in each half of a cell that is cut from south-west to north-east.
    ///
    /// A place outside the grid has the height of the nearest point of its border.
    pub fn height(&self, place: LonLat) -> f64 {
        let Grid { columns, rows, heights } = &self.0;
        let ((column, east), (row, north)) = (locate(*columns, place.lon), locate(*rows, place.lat));
        let corner = |right: usize, up: usize| f64::from(heights[(column + right) * rows.count as usize + row + up]);
        let (low, high) = (corner(0, 0), corner(1, 1));
        if east > north {
            low + east * (corner(1, 0) - low) + north * (high - corner(1, 0))
        } else {
            low + north * (corner(0, 1) - low) + east * (high - corner(0, 1))
        }
    }
}

/// The cell that holds a coordinate, and how far into it that lies.
fn locate(axis: Axis, degrees: f64) -> (usize, f64) {
    let samples =
        ((degrees * 3600.0 - f64::from(axis.origin)) / f64::from(axis.step)).clamp(0.0, f64::from(axis.count - 1));
    let cell = (samples as u32).min(axis.count - 2);
    (cell as usize, samples - f64::from(cell))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::VOID;

    fn ground(rows: u32, heights: &[i16]) -> Option<Ground> {
        let axis = |count| Axis { origin: 0, step: 3600, count };
        Ground::new(Grid::new(axis(heights.len() as u32 / rows), axis(rows), heights.to_vec()).unwrap())
    }

    #[test]
    fn voids_fill_from_the_south_and_then_from_the_west() {
        let filled = ground(3, &[VOID, VOID, VOID, VOID, 1, 2, VOID, VOID, VOID, 3, VOID, 4]).unwrap();
        assert_eq!(filled.grid().heights(), [1, 1, 2, 1, 1, 2, 1, 1, 2, 3, 3, 4]);
        assert!(ground(2, &[VOID; 4]).is_none());
    }

    #[test]
    fn a_cell_is_two_planes() {
        let cell = ground(2, &[0, 100, 40, 0]).unwrap();
        for (lon, lat, height) in [(0.5, 0.5, 0.0), (0.75, 0.25, 20.0), (0.25, 0.75, 50.0), (7.0, -1.0, 40.0)] {
            assert_eq!(cell.height(LonLat::new(lon, lat)), height);
        }
    }
}
