//! Copying the samples of a tile into grids.

use std::sync::OnceLock;

use super::HgtTile;
use crate::FileError;
use crate::grid::{Grid, Reader, VOID, is_void};

/// The outer samples, from the south or the west.
#[derive(Debug)]
pub(super) struct Sides {
    west_east: [Vec<i16>; 2],
    south_north: [Vec<i16>; 2],
}

struct Samples {
    bytes: Vec<u8>,
    side: usize,
}

impl Samples {
    /// Rows count from the south.
    fn height(&self, column: usize, row: usize) -> i16 {
        i16::from_be_bytes(self.bytes.as_chunks().0[(self.side - 1 - row) * self.side + column])
    }

    fn sides(&self) -> Sides {
        let ends = [0, self.side - 1];
        Sides {
            west_east: ends.map(|column| (0..self.side).map(|row| self.height(column, row)).collect()),
            south_north: ends.map(|row| (0..self.side).map(|column| self.height(column, row)).collect()),
        }
    }
}

pub(super) struct TileReader<'a> {
    tile: &'a HgtTile,
    samples: OnceLock<Result<Samples, String>>,
}

impl<'a> TileReader<'a> {
    pub(super) fn new(tile: &'a HgtTile) -> Self {
        Self { tile, samples: OnceLock::new() }
    }

    fn load(&self) -> Result<Samples, FileError> {
        let samples = Samples { bytes: self.tile.load()?, side: self.tile.rows.count as usize };
        self.tile.sides.get_or_init(|| samples.sides());
        Ok(samples)
    }

    fn sides(&self) -> Result<&Sides, FileError> {
        match self.tile.sides.get() {
            Some(sides) => Ok(sides),
            None => self.load().map(|samples| self.tile.sides.get_or_init(|| samples.sides())),
        }
    }

    fn samples(&self) -> Result<&Samples, FileError> {
        let samples = self.samples.get_or_init(|| self.load().map_err(|error| error.cause.to_string()));
        samples.as_ref().map_err(|fault| FileError::invalid(&self.tile.path, fault))
    }
}

impl Reader for TileReader<'_> {
    fn fill_voids(&self, grid: &mut Grid) -> Result<(), FileError> {
        let (columns, rows) = (grid.columns.matches(self.tile.columns, true), grid.rows.matches(self.tile.rows, false));
        let has_voids = |&(column, _): &(usize, usize)| {
            rows.iter().any(|&(row, _)| is_void(grid.heights[column * grid.rows.count as usize + row]))
        };
        if !columns.iter().any(has_voids) {
            return Ok(());
        }
        // A bucket that shares a single line with the tile lies beside it.
        if let [(_, column)] = columns[..] {
            let side = &self.sides()?.west_east[usize::from(column > 0)];
            fill(grid, &columns, &rows, |_, row| side[row]);
        } else if let [(_, row)] = rows[..] {
            let side = &self.sides()?.south_north[usize::from(row > 0)];
            fill(grid, &columns, &rows, |column, _| side[column]);
        } else {
            let samples = self.samples()?;
            fill(grid, &columns, &rows, |column, row| samples.height(column, row));
        }
        Ok(())
    }
}

/// Each pair is an index in the grid, and the index in the tile that `height` takes.
fn fill(grid: &mut Grid, columns: &[(usize, usize)], rows: &[(usize, usize)], height: impl Fn(usize, usize) -> i16) {
    let Some(&(first_row, _)) = rows.first() else { return };
    for &(column, tile_column) in columns {
        for (sample, &(_, tile_row)) in grid.column_mut(column)[first_row..].iter_mut().zip(rows) {
            if *sample == VOID {
                let height = height(tile_column, tile_row);
                *sample = if is_void(height) { VOID } else { height };
            }
        }
    }
}
