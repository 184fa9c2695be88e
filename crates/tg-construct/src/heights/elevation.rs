//! The elevation data of one tile: its grid, and the cliffs that sharpen it.

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::grid::{Axis, FineGrid, Grid, Ground};
use tg_core::lattice::Point;

use super::banks::TileBanks;
use super::cliffs::Cliffs;
use super::voids::Voids;
use crate::input::Inputs;

/// Without a grid, all heights are 0.
pub(crate) struct Elevation {
    ground: Option<Ground>,
    voids: Option<Voids>,
    cliffs: Option<Cliffs>,
    pub(crate) banks: TileBanks,
}

impl Elevation {
    pub(crate) fn read(bucket: Bucket, inputs: &Inputs) -> Result<Self, FileError> {
        let banks = TileBanks::read(bucket, &inputs.banks)?;
        let elevation = Self { ground: None, voids: None, cliffs: None, banks };
        let Some(path) = &inputs.grid else { return Ok(elevation) };
        let grid = Grid::read(path)?;
        let holds = |axis: Axis, degrees: f64| (axis.degrees(0)..=axis.degrees(axis.count - 1)).contains(&degrees);
        if !(holds(grid.columns(), bucket.centre().lon) && holds(grid.rows(), bucket.centre().lat)) {
            return Err(FileError::invalid(path, format!("the grid does not lie in tile {bucket}")));
        }
        let voids = Voids::of(&grid);
        let Some(ground) = Ground::with_fine(grid, path)? else { return Ok(elevation) };
        let cliffs = Cliffs::read(bucket, &ground, &inputs.cliffs, Cliffs::usual_reach(bucket, &ground))?;
        Ok(Self { ground: Some(ground), voids, cliffs, ..elevation })
    }

    pub(crate) fn cliffs(&self) -> Option<&Cliffs> {
        self.cliffs.as_ref()
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.ground.as_ref().map_or(0, Ground::bytes)
            + self.voids.as_ref().map_or(0, Voids::bytes)
            + self.cliffs().map_or(0, Cliffs::bytes)
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.ground.as_ref().map(Ground::grid)
    }

    /// The fine grid, if the heights come from one.
    pub(crate) fn fine(&self) -> Option<&FineGrid> {
        self.ground.as_ref()?.fine()
    }

    /// The ground, with the banks around airports.
    pub(crate) fn height(&self, point: Point) -> f64 {
        self.banks.height(point, self.data_height(point))
    }

    /// The height by which to tell land from sea. Some data has voids for the sea, which filling would raise.
    pub(crate) fn height_or_sea(&self, point: Point) -> f64 {
        if self.voids.as_ref().is_some_and(|voids| voids.are_sea && voids.hold(point)) {
            0.0
        } else {
            self.height(point)
        }
    }

    pub(crate) fn has_voids(&self) -> bool {
        self.voids.is_some()
    }

    /// Whether the height at `point` was filled in.
    pub(crate) fn is_void(&self, point: Point) -> bool {
        self.voids.as_ref().is_some_and(|voids| voids.hold(point))
    }

    /// The ground as the data has it.
    pub(crate) fn data_height(&self, point: Point) -> f64 {
        let Some(ground) = &self.ground else { return 0.0 };
        self.cliffs().and_then(|cliffs| cliffs.height(ground, point)).unwrap_or_else(|| ground.height(point.lon_lat()))
    }
}
