//! Copying the samples of a tile into grids.

use std::sync::OnceLock;

use memmap2::MmapMut;

use super::HgtTile;
use crate::FileError;
use crate::grid::fine::metres;
use crate::grid::{FineGrid, Grid, Reader, VOID, WeightedGrid, is_void};

/// An index in a grid, and the index of the same place in the tile.
type Match = (usize, usize);

/// The number of columns that are copied together: a cache line of each row.
const STRIP: usize = 32;

/// The outer samples, from the south or the west.
#[derive(Debug)]
pub(super) struct Sides {
    west_east: [Vec<i16>; 2],
    south_north: [Vec<i16>; 2],
}

struct Samples {
    bytes: MmapMut,
    side: usize,
    /// From one sample at whole arc-seconds to the next.
    stride: usize,
}

impl Samples {
    /// Columns and rows are those at whole arc-seconds, and rows count from the south.
    fn height(&self, column: usize, row: usize) -> i16 {
        i16::from_be_bytes(self.row(row * self.stride)[column * self.stride])
    }

    fn row(&self, row: usize) -> &[[u8; 2]] {
        &self.bytes.as_chunks().0[(self.side - 1 - row) * self.side..][..self.side]
    }

    /// Like [`fill`], for all the rows of the grid and a run of adjacent columns. That makes it a transposition,
    /// which is done a strip at a time so that both sides are read in order.
    fn fill_strips(&self, grid: &mut Grid, strips: &[[Match; STRIP]], rows: &[Match]) {
        let mut lines = vec![[VOID; STRIP]; rows.len()];
        for strip in strips {
            for (line, &(_, row)) in lines.iter_mut().zip(rows) {
                let stored = &self.row(row)[strip[0].1..][..STRIP];
                *line = std::array::from_fn(|at| normalise_void(i16::from_be_bytes(stored[at])));
            }
            let is_level = lines.as_flattened()[1..] == lines.as_flattened()[..lines.len() * STRIP - 1];
            for (at, &(column, _)) in strip.iter().enumerate() {
                let samples = grid.column_mut(column).iter_mut();
                if is_level {
                    samples.for_each(|sample| fill_void(sample, lines[0][0]));
                } else {
                    samples.zip(&lines).for_each(|(sample, line)| fill_void(sample, line[at]));
                }
            }
        }
    }

    fn sides(&self) -> Sides {
        let last = (self.side - 1) / self.stride;
        Sides {
            west_east: [0, last].map(|column| (0..=last).map(|row| self.height(column, row)).collect()),
            south_north: [0, last].map(|row| (0..=last).map(|column| self.height(column, row)).collect()),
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
        let side = self.tile.stored.side as usize;
        let stride = (side - 1) / (self.tile.rows.count as usize - 1);
        let samples = Samples { bytes: self.tile.stored.load()?, side, stride };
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
        samples.as_ref().map_err(|fault| FileError::invalid(&self.tile.stored.path, fault))
    }
}

impl Reader for TileReader<'_> {
    fn fill_voids(&self, grid: &mut Grid) -> Result<(), FileError> {
        let (columns, rows) = (grid.columns.matches(self.tile.columns, true), grid.rows.matches(self.tile.rows, false));
        let has_voids = |&(column, _): &Match| {
            rows.iter().any(|&(row, _)| is_void(grid.heights[column * grid.rows.count as usize + row]))
        };
        if !columns.iter().any(has_voids) {
            return Ok(());
        }
        // A bucket beside the tile shares just one of its outer lines.
        let outer = |matches: &[Match]| match *matches {
            [(_, line)] if line == 0 || line + 1 == self.tile.rows.count as usize => Some(line),
            _ => None,
        };
        if let Some(column) = outer(&columns) {
            let side = &self.sides()?.west_east[usize::from(column > 0)];
            fill(grid, &columns, &rows, |_, row| side[row]);
        } else if let Some(row) = outer(&rows) {
            let side = &self.sides()?.south_north[usize::from(row > 0)];
            fill(grid, &columns, &rows, |column, _| side[column]);
        } else {
            let samples = self.samples()?;
            let is_transposition =
                samples.stride == 1 && grid.columns.step == self.tile.step() && rows.len() == grid.rows.count as usize;
            let (strips, rest) = if is_transposition { columns.as_chunks() } else { (&[][..], &columns[..]) };
            samples.fill_strips(grid, strips, &rows);
            fill(grid, rest, &rows, |column, row| samples.height(column, row));
        }
        Ok(())
    }

    fn resample(&self, grid: &mut WeightedGrid) -> Result<(), FileError> {
        let [columns, rows] = self.tile.fine_axes();
        let own = [columns.turned_towards(grid.axes[0]), rows];
        let [columns, rows] = [0, 1].map(|axis| {
            let (wanted, margin) = (grid.axes[axis], grid.axes[axis].step.max(own[axis].step));
            own[axis].between(wanted.origin - margin, wanted.end() + margin)
        });
        if columns.is_empty() || rows.is_empty() {
            return Ok(());
        }
        let (samples, axes) = (self.samples()?, [own[0].part(&columns), own[1].part(&rows)]);
        let column = |column: usize| rows.clone().map(move |row| metres(i16::from_be_bytes(samples.row(row)[column])));
        grid.complete_with(&FineGrid { axes, heights: columns.flat_map(column).collect() });
        Ok(())
    }
}

/// Fills voids with the `height` at a column and row of the tile.
fn fill(grid: &mut Grid, columns: &[Match], rows: &[Match], height: impl Fn(usize, usize) -> i16) {
    for &(column, tile_column) in columns {
        let samples = grid.column_mut(column);
        for &(row, tile_row) in rows {
            fill_void(&mut samples[row], normalise_void(height(tile_column, tile_row)));
        }
    }
}

fn fill_void(sample: &mut i16, height: i16) {
    *sample = if *sample == VOID { height } else { *sample };
}

/// Sources mark voids with several values; grids use only [`VOID`].
fn normalise_void(height: i16) -> i16 {
    if is_void(height) { VOID } else { height }
}
