//! Where a tile's grid has no heights, and what that means.

use tg_core::grid::{Axis, Grid, is_void};
use tg_core::lattice::Point;

/// Metres. Voids are sea if the data beside them comes down to this height. Otherwise the data just ends there.
const SHORE_HEIGHT: i16 = 3;

pub(crate) struct Voids {
    unfilled: Grid,
    pub(crate) are_sea: bool,
}

impl Voids {
    /// `None` if the grid has none.
    pub(crate) fn of(grid: &Grid) -> Option<Self> {
        let (rows, heights) = (grid.rows().count as usize, grid.heights());
        heights.iter().copied().min().filter(|&least| is_void(least))?;
        let is_shore = |one: i16, other: i16| is_void(one) != is_void(other) && one.max(other) <= SHORE_HEIGHT;
        let are_sea = heights.chunks(rows).flat_map(|column| column.windows(2)).any(|pair| is_shore(pair[0], pair[1]))
            || heights.iter().zip(&heights[rows..]).any(|(&west, &east)| is_shore(west, east));
        Some(Self { unfilled: grid.clone(), are_sea })
    }

    /// Whether the sample nearest to `point` is void.
    pub(crate) fn hold(&self, point: Point) -> bool {
        let nearest = |axis: Axis, degrees: f64| {
            let samples = (degrees * 3600.0 - f64::from(axis.origin)) / f64::from(axis.step);
            (samples.round() as usize).min(axis.count as usize - 1)
        };
        let (grid, place) = (&self.unfilled, point.lon_lat());
        let (column, row) = (nearest(grid.columns(), place.lon), nearest(grid.rows(), place.lat));
        is_void(grid.heights()[column * grid.rows().count as usize + row])
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.unfilled.heights())
    }
}
