//! Where the samples of a grid lie.

use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, Position};
use tg_core::grid::Grid;

pub(crate) fn grid_bounds(grid: &Grid) -> Bounds {
    let [(west, east), (south, north)] =
        [grid.columns(), grid.rows()].map(|axis| (axis.degrees(0), axis.degrees(axis.count - 1)));
    Bounds { west, south, east, north }
}

/// The samples of a grid in their stored order, voids included.
pub(crate) fn samples(grid: &Grid) -> impl Iterator<Item = Position> {
    let (columns, rows) = (grid.columns(), grid.rows());
    let places = (0..columns.count).flat_map(move |column| {
        (0..rows.count).map(move |row| LonLat::new(columns.degrees(column), rows.degrees(row)))
    });
    places.zip(grid.heights()).map(|(place, &height)| place.at_height(height.into()))
}
