//! The surface that a grid describes: voids filled, and a height at every place.

use std::path::Path;

use super::fine::{FineAxis, FineGrid};
use super::pair::GridPair;
use super::{Grid, is_void};
use crate::FileError;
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
pub struct Ground {
    grid: Grid,
    fine: Option<FineGrid>,
}

impl Ground {
    /// Fills each void from the nearest heights in its column and its row.
    ///
    /// `None` if the grid is all void.
    pub fn new(mut grid: Grid) -> Option<Self> {
        if grid.heights.iter().copied().min().is_some_and(is_void) {
            let mut filled = FineGrid::from(&grid);
            filled.fill_voids();
            grid = filled.rounded([grid.columns, grid.rows]);
        }
        (!is_void(grid.heights[0])).then_some(Self { grid, fine: None })
    }

    /// The ground of a grid file, with the heights of the fine grid beside it if it has one.
    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        Self::with_fine(Grid::read(path)?, path)
    }

    /// Like [`read`](Self::read), for a grid that was already read from `path`.
    pub fn with_fine(grid: Grid, path: &Path) -> Result<Option<Self>, FileError> {
        let mut fine = FineGrid::read_beside(&grid, path)?;
        fine.iter_mut().for_each(FineGrid::fill_voids);
        Ok(Self::new(grid).map(|ground| Self { fine: fine.filter(|fine| !fine.heights[0].is_nan()), ..ground }))
    }

    /// Writes it as a grid file, with a fine grid beside that if it has one.
    pub fn write(self, path: &Path) -> Result<(), FileError> {
        GridPair { grid: self.grid, fine: self.fine }.pack().write(path)
    }

    /// A copy in which each sample has the height that `changed` gives for its place, if it gives one.
    pub fn with_heights(&self, changed: impl Fn(LonLat) -> Option<f64>) -> Self {
        let mut copy = self.clone();
        let axes = [self.grid.columns.into(), self.grid.rows.into()];
        replace(axes, &mut copy.grid.heights, |place| changed(place).map(|metres| metres.round() as i16));
        if let Some(FineGrid { axes, heights }) = &mut copy.fine {
            replace(*axes, heights, |place| changed(place).map(|metres| metres as f32));
        }
        copy
    }

    /// The arc-seconds between its samples, east and north.
    pub fn steps(&self) -> [f64; 2] {
        self.fine.as_ref().map_or([self.grid.columns.into(), self.grid.rows.into()], FineGrid::axes).map(FineAxis::step)
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(self.grid.heights()) + self.fine.as_ref().map_or(0, |fine| size_of_val(fine.heights()))
    }

    /// The filled grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The filled fine grid, if the heights come from one.
    pub fn fine(&self) -> Option<&FineGrid> {
        self.fine.as_ref()
    }

    /// The height at `place`, linear in each half of a cell that is cut from south-west to north-east.
    ///
    /// A place outside the grid has the height of the nearest point of its border.
    pub fn height(&self, place: LonLat) -> f64 {
        let Grid { columns, rows, heights } = &self.grid;
        match &self.fine {
            Some(fine) => interpolate(fine.axes, &fine.heights, place),
            None => interpolate([(*columns).into(), (*rows).into()], heights, place),
        }
    }
}

fn replace<Height: Copy>(
    [columns, rows]: [FineAxis; 2],
    heights: &mut [Height],
    new: impl Fn(LonLat) -> Option<Height>,
) {
    for (column, heights) in heights.chunks_mut(rows.count).enumerate() {
        for (row, height) in heights.iter_mut().enumerate() {
            *height = new(LonLat::new(columns.degrees(column), rows.degrees(row))).unwrap_or(*height);
        }
    }
}

fn interpolate<Height: Copy + Into<f64>>([columns, rows]: [FineAxis; 2], heights: &[Height], place: LonLat) -> f64 {
    let ((column, east), (row, north)) = (locate(columns, place.lon), locate(rows, place.lat));
    let corner = |right: usize, up: usize| heights[(column + right) * rows.count + row + up].into();
    let (low, high) = (corner(0, 0), corner(1, 1));
    if east > north {
        low + east * (corner(1, 0) - low) + north * (high - corner(1, 0))
    } else {
        low + north * (corner(0, 1) - low) + east * (high - corner(0, 1))
    }
}

/// The cell that holds a coordinate, and how far into it that lies.
fn locate(axis: FineAxis, degrees: f64) -> (usize, f64) {
    let last = axis.count as u32 - 1;
    let samples = ((degrees * 3600.0 - axis.origin) / axis.step).clamp(0.0, last.into());
    let cell = (samples as u32).min(last - 1);
    (cell as usize, samples - f64::from(cell))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Axis, VOID};

    fn ground(rows: u32, heights: &[i16]) -> Option<Ground> {
        let axis = |count| Axis { origin: 0, step: 3600, count };
        Ground::new(Grid::new(axis(heights.len() as u32 / rows), axis(rows), heights.to_vec()).unwrap())
    }

    #[test]
    fn a_slope_runs_on_through_a_void_and_is_level_beyond_the_data() {
        let slope = |at: i16| 10 * (at / 6) + 100 * (at % 6);
        let is_void = |at: i16| (1..4).contains(&(at / 6)) && (2..5).contains(&(at % 6));
        let holed: Vec<i16> = (0..36).map(|at| if is_void(at) { VOID } else { slope(at) }).collect();
        assert_eq!(ground(6, &holed).unwrap().grid().heights(), Vec::from_iter((0..36).map(slope)));
        let filled = ground(3, &[VOID, VOID, VOID, VOID, 1, 2]).unwrap();
        assert_eq!(filled.grid().heights(), [1, 1, 2, 1, 1, 2]);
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
