//! Sampling a bucket's mesh for the finest level.

mod cover;
mod window;

use tg_construct::Ground;
use tg_core::FileError;
use tg_core::bucket::Bucket;

use self::cover::FineCover;
use self::window::Window;
use crate::cell::{Cell, HEIGHT_STEPS, TileId};
use crate::class::LandClass;
use crate::lines::{self, Line};
use crate::raster::Raster;
use crate::scan;
use crate::table::ClassTable;
use crate::water::WaterMask;

/// Heights are whole multiples of a power of two, which leaves zeros in their bytes for the compressor.
const HEIGHT_UNITS_PER_METRE: f64 = 32.0;

/// The part of a bucket that lies in one cell.
pub(crate) struct Patch {
    /// Its south-west tile.
    pub(crate) first: TileId,
    pub(crate) heights: Raster<f32>,
    /// The tiles that are not open sea.
    pub(crate) covers: Vec<(TileId, Raster<LandClass>, Option<WaterMask>)>,
    pub(crate) lines: Vec<Line>,
}

impl Patch {
    pub(crate) fn of(cell: Cell, bucket: Bucket, ground: &Ground, table: &ClassTable) -> Result<Self, FileError> {
        let (window, strips) = (Window::new(cell, bucket), lines::strips(ground, table)?);
        let mut cover = FineCover::paint(&window, ground, table);
        // A bridge counts as land, since FlightGear draws lines only on the finest levels.
        let ashore: Vec<TileId> = window.tiles().filter(|&id| !cover.is_open_sea(id)).collect();
        cover.erase(&strips);
        let lines = lines::join(&strips, ground, table, |place| cover.is_water(place));
        let covers = ashore.into_iter().map(|id| {
            let (classes, water) = cover.tile(id);
            (id, classes, water)
        });
        Ok(Self { first: window.first, heights: heights(&window, ground), covers: covers.collect(), lines })
    }
}

pub(crate) fn rounded(height: f64) -> f32 {
    ((height * HEIGHT_UNITS_PER_METRE + 0.5_f64.copysign(height)) as i32 as f64 / HEIGHT_UNITS_PER_METRE) as f32
}

fn heights(window: &Window, ground: &Ground) -> Raster<f32> {
    let grid = window.vertices(HEIGHT_STEPS);
    let (corners, mut heights) = (grid.corners(ground), Raster::filled(grid.size(), 0.0));
    for triangle in ground.areas.iter().flat_map(|(_, triangles)| triangles) {
        scan::triangle(triangle.map(|corner| corners[corner as usize]), &grid.ranges, |span| {
            for (height, column) in grid.part(&mut heights, &span).iter_mut().zip(span.columns.clone()) {
                *height = rounded(span.height(column));
            }
        });
    }
    heights
}
