//! A grid together with its fine grid.

use std::borrow::Cow;
use std::path::Path;

use super::Grid;
use super::blend::underlay;
use super::fine::{FineAxis, FineGrid};
use super::fine_file::fine_path;
use super::weighted::WeightedGrid;
use crate::{FileError, files};

/// The heights of a bucket as they are stored.
#[derive(Clone)]
pub(super) struct GridPair {
    pub(super) grid: Grid,
    /// It stands in for the grid in all of our programs.
    pub(super) fine: Option<FineGrid>,
}

/// The bytes of a pair's files.
pub(super) struct Packed {
    grid: Vec<u8>,
    fine: Option<Vec<u8>>,
}

impl Packed {
    /// The fine grid comes first, and counts only once its grid is there too.
    pub(super) fn write(&self, path: &Path) -> Result<(), FileError> {
        match &self.fine {
            Some(bytes) => files::write(&fine_path(path), bytes).and_then(|()| files::write(path, &self.grid)),
            None => files::write(path, &self.grid).and_then(|()| files::remove(&fine_path(path))),
        }
    }
}

impl GridPair {
    pub(super) fn read(path: &Path) -> Result<Self, FileError> {
        let grid = Grid::read(path)?;
        Ok(Self { fine: FineGrid::read_beside(&grid, path)?, grid })
    }

    pub(super) fn pack(&self) -> Packed {
        Packed { grid: self.grid.pack(), fine: self.fine.as_ref().and_then(|fine| fine.pack(&self.grid)) }
    }

    /// Fills voids with the heights that `other` has there, and gives the number of them in the grid.
    pub(super) fn fill_voids_from(&mut self, other: &Self) -> usize {
        let found = self.grid.voids_known_to(&other.grid);
        if !found.is_empty() && (self.fine.is_some() || other.fine.is_some()) {
            let mut fine = self.on_steps(self.steps()).finish();
            fine.fill_voids_from(&other.best());
            self.fine = Some(fine);
        }
        self.grid.fill(&found, &other.grid);
        found.len()
    }

    /// The fine grid of these heights laid over those of `old`, on the finer of their steps.
    pub(super) fn fine_over(&self, old: &Self) -> FineGrid {
        let steps = [0, 1].map(|axis| self.steps()[axis].min(old.steps()[axis]));
        let mut upper = self.on_steps(steps);
        let lower = WeightedGrid::resampled(&old.best(), upper.axes);
        underlay(&mut upper, lower, [0, 0]);
        upper.finish()
    }

    fn steps(&self) -> [f64; 2] {
        self.fine.as_ref().map_or([self.grid.columns.into(), self.grid.rows.into()], FineGrid::axes).map(FineAxis::step)
    }

    /// Its best heights over the whole of the grid.
    fn on_steps(&self, [east, north]: [f64; 2]) -> WeightedGrid {
        let [columns, rows] = [self.grid.columns, self.grid.rows].map(FineAxis::from);
        WeightedGrid::resampled(&self.best(), [columns.in_steps_of(east), rows.in_steps_of(north)])
    }

    fn best(&self) -> Cow<'_, FineGrid> {
        self.fine.as_ref().map_or_else(|| Cow::Owned((&self.grid).into()), Cow::Borrowed)
    }
}
