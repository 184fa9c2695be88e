//! One tile of a cell's tree.

use tg_core::bucket::Bounds;

use crate::cell::TileId;
use crate::class::LandClass;
use crate::raster::Raster;
use crate::water::WaterMask;

/// A square of ground at one level of detail.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Its place in the tree.
    pub id: TileId,
    /// Its place on the map.
    pub bounds: Bounds,
    /// Metres. The outer samples lie on its sides.
    pub heights: Raster<f32>,
    /// The pixels together cover it.
    pub classes: Raster<LandClass>,
    /// More water than the classes show.
    pub water: Option<WaterMask>,
    /// Whether finer tiles take its place from nearby.
    pub has_children: bool,
}

/// Places on a tile are shares of its width and height, from its south-west corner.
impl Tile {
    /// The land class at a place.
    pub fn class_at(&self, [east, north]: [f64; 2]) -> LandClass {
        let [x, y] = [east * self.classes.width() as f64, north * self.classes.height() as f64];
        self.classes.nearest(x as usize, y as usize)
    }

    /// The height at a place as FlightGear has it, which puts the samples in the sea at 0.
    pub fn height_at(&self, shares: [f64; 2]) -> f64 {
        let steps = [self.heights.width(), self.heights.height()].map(|count| (count - 1) as f64);
        let [x, y] = [0, 1].map(|axis| shares[axis].clamp(0.0, 1.0) * steps[axis]);
        let (column, row) = (x as usize, y as usize);
        let sample = |column: usize, row: usize| {
            let is_sea = self.class_at([column as f64 / steps[0], row as f64 / steps[1]]).is_at_sea_level();
            if is_sea { 0.0 } else { f64::from(self.heights.nearest(column, row)) }
        };
        let (east, north) = (x - column as f64, y - row as f64);
        let along = |row| sample(column, row) * (1.0 - east) + sample(column + 1, row) * east;
        along(row) * (1.0 - north) + along(row + 1) * north
    }
}
