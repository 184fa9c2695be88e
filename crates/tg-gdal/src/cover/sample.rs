//! Taking the nearest pixel for each cell of a window.

use std::ops::Range;
use std::sync::Arc;

use gdal::spatial_ref::CoordTransform;
use tg_vector::cover::{CellWindow, Classes, CoverClass, NO_DATA};

use super::error::CoverError;
use super::file::CoverFile;
use crate::messages::Messages;

/// A cell's middle may lie on the line between two pixels. Within this part of a pixel it takes the later one,
/// whatever the rounding.
const TIE: f64 = 1e-4;

/// Positions are interpolated within squares of this many cells. The squares are fixed on the earth, so a cell gets
/// the same pixel in any window, and none lies across longitude 180.
const SQUARE: i64 = 64;

/// If interpolation misses the middle of a square by more pixels than this, each of its cells is projected.
const MAX_POSITION_ERROR: f64 = 0.05;

/// A column and a row of the raster, with fractions. Not finite outside the projection's domain.
type PixelPosition = [f64; 2];

pub(super) struct WindowSampler<'a> {
    pub(super) file: &'a CoverFile,
    pub(super) projection: Option<&'a CoordTransform>,
    pub(super) messages: &'a Messages,
    /// Reads the chunk in this column and row.
    pub(super) chunk: &'a dyn Fn([usize; 2]) -> Result<Arc<Classes>, CoverError>,
    pub(super) window: &'a CellWindow,
}

/// Neighbouring columns or rows of the window that fall in one column or row of chunks.
struct ChunkSpan {
    cells: Range<usize>,
    chunk: usize,
    /// The pixel of each cell, counted within the chunk.
    pixels: Vec<usize>,
}

/// The chunk that was used last.
struct Current {
    corner: [usize; 2],
    size: [usize; 2],
    samples: Arc<Classes>,
}

impl WindowSampler<'_> {
    /// Gives the cells that have no data their classes.
    pub(super) fn fill(&self, samples: &mut Classes) -> Result<(), CoverError> {
        match samples {
            Classes::Uniform(class) if *class != NO_DATA => Ok(()),
            _ if self.file.is_upright => self.fill_upright(samples),
            _ => self.fill_projected(samples),
        }
    }

    fn fill_upright(&self, samples: &mut Classes) -> Result<(), CoverError> {
        let [columns, rows] = [0, 1].map(|axis| self.spans(axis));
        let mut parts = Vec::new();
        for (rows, columns) in rows.iter().flat_map(|rows| columns.iter().map(move |columns| (rows, columns))) {
            match ((self.chunk)([columns.chunk, rows.chunk])?, &mut *samples) {
                (chunk, _) if matches!(*chunk, Classes::Uniform(NO_DATA)) => {}
                (chunk, Classes::Uniform(_)) if matches!(*chunk, Classes::Uniform(_)) => {
                    parts.push((columns, rows, chunk));
                }
                (chunk, samples) => self.copy(columns, rows, &chunk, samples),
            }
        }
        let cells: usize = parts.iter().map(|(columns, rows, _)| columns.cells.len() * rows.cells.len()).sum();
        if cells == self.window.size[0] * self.window.size[1] && parts.iter().all(|part| part.2 == parts[0].2) {
            *samples = Classes::clone(&parts[0].2);
        } else {
            parts.iter().for_each(|(columns, rows, chunk)| self.copy(columns, rows, chunk, samples));
        }
        Ok(())
    }

    fn spans(&self, axis: usize) -> Vec<ChunkSpan> {
        let CellWindow { grid, corner, size, .. } = self.window;
        let mut spans = Vec::<ChunkSpan>::new();
        for cell in 0..size[axis] {
            let at = corner[axis] + cell as i64;
            let position = self.position(grid.lon(at), grid.lat(at))[axis];
            if !(0.0..self.file.placement.size[axis] as f64).contains(&position) {
                continue;
            }
            let (chunk, pixel) = (position as usize / self.file.chunk_size[axis], position as usize);
            let pixel = pixel % self.file.chunk_size[axis];
            match spans.last_mut() {
                Some(span) if span.chunk == chunk && span.cells.end == cell => {
                    span.cells.end += 1;
                    span.pixels.push(pixel);
                }
                _ => spans.push(ChunkSpan { cells: cell..cell + 1, chunk, pixels: vec![pixel] }),
            }
        }
        spans
    }

    fn copy(&self, columns: &ChunkSpan, rows: &ChunkSpan, chunk: &Classes, samples: &mut Classes) {
        let (cells, [_, [width, _]]) = (self.cells(samples), self.file.extent([columns.chunk, rows.chunk]));
        let is_one_to_one = columns.pixels.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        for (row, pixel_row) in rows.cells.clone().zip(&rows.pixels) {
            let cells = cells[row * self.window.size[0]..][columns.cells.clone()].iter_mut();
            match chunk {
                Classes::Uniform(class) => cells.for_each(|cell| fill(cell, *class)),
                Classes::Mixed(classes) => {
                    let line = &classes[pixel_row * width..];
                    if is_one_to_one {
                        cells.zip(&line[columns.pixels[0]..]).for_each(|(cell, &class)| fill(cell, class));
                    } else {
                        cells.zip(&columns.pixels).for_each(|(cell, &pixel)| fill(cell, line[pixel]));
                    }
                }
            }
        }
    }

    fn fill_projected(&self, samples: &mut Classes) -> Result<(), CoverError> {
        let CellWindow { corner, size, .. } = *self.window;
        let [columns, rows] = [0, 1].map(|axis| corner[axis]..corner[axis] + size[axis] as i64);
        let starts = |cells: &Range<i64>| (cells.start.div_euclid(SQUARE) * SQUARE..cells.end).step_by(SQUARE as usize);
        let within = |cells: &Range<i64>, start: i64| cells.start.max(start)..cells.end.min(start + SQUARE);
        let mut current = Current { corner: [0; 2], size: [0; 2], samples: Arc::new(Classes::Uniform(NO_DATA)) };
        for (top, left) in starts(&rows).flat_map(|top| starts(&columns).map(move |left| (top, left))) {
            let probes = [[0, 0], [SQUARE - 1, 0], [0, SQUARE - 1], [SQUARE - 1; 2], [SQUARE / 2; 2]];
            let probes = self.project(probes.iter().map(|[x, y]| [left + x, top + y]));
            let side = |row: i64| [0, 1].map(|east| lerp(probes[east], probes[2 + east], row - top));
            let [west, east] = side(top + SQUARE / 2);
            let middle = lerp(west, east, SQUARE / 2);
            let is_straight = (0..2).all(|axis| (middle[axis] - probes[4][axis]).abs() <= MAX_POSITION_ERROR);
            if probes.iter().all(|probe| !probe[0].is_finite()) || (is_straight && self.is_blank(&probes)?) {
                continue;
            }
            let (cells, columns) = (self.cells(samples), within(&columns, left));
            for row in within(&rows, top) {
                let first = (row - corner[1]) as usize * size[0] + (columns.start - corner[0]) as usize;
                let exact = (!is_straight).then(|| self.project(columns.clone().map(|column| [column, row])));
                let [west, east] = side(row);
                for (column, cell) in columns.clone().zip(&mut cells[first..]) {
                    let exact = exact.as_ref().map(|exact| exact[(column - columns.start) as usize]);
                    fill(cell, self.class_at(exact.unwrap_or_else(|| lerp(west, east, column - left)), &mut current)?);
                }
            }
        }
        Ok(())
    }

    /// Whether the box around `positions` lies off the raster, or in one chunk with no data.
    fn is_blank(&self, positions: &[PixelPosition]) -> Result<bool, CoverError> {
        let [low, high] = [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| positions.iter().map(|position| position[axis]).fold(positions[0][axis], pick))
        });
        if (0..2).any(|axis| high[axis] < 0.0 || low[axis] >= self.file.placement.size[axis] as f64) {
            return Ok(true);
        }
        let [first, last] = [low, high].map(|at| [0, 1].map(|axis| at[axis] as usize / self.file.chunk_size[axis]));
        Ok(first == last && *(self.chunk)(first)? == Classes::Uniform(NO_DATA))
    }

    #[inline]
    fn class_at(&self, position: PixelPosition, current: &mut Current) -> Result<CoverClass, CoverError> {
        let [columns, rows] = self.file.placement.size.map(|pixels| pixels as f64);
        if !((0.0..columns).contains(&position[0]) && (0.0..rows).contains(&position[1])) {
            return Ok(NO_DATA);
        }
        let pixel = position.map(|at| at as u32 as usize);
        if (0..2).any(|axis| pixel[axis].wrapping_sub(current.corner[axis]) >= current.size[axis]) {
            let chunk = [0, 1].map(|axis| pixel[axis] / self.file.chunk_size[axis]);
            let [corner, size] = self.file.extent(chunk);
            *current = Current { corner, size, samples: (self.chunk)(chunk)? };
        }
        let [left, top] = current.corner;
        Ok(match &*current.samples {
            Classes::Uniform(class) => *class,
            Classes::Mixed(classes) => classes[(pixel[1] - top) * current.size[0] + pixel[0] - left],
        })
    }

    /// The positions of the middles of cells.
    fn project(&self, cells: impl Iterator<Item = [i64; 2]>) -> Vec<PixelPosition> {
        let grid = self.window.grid;
        let (mut xs, mut ys): (Vec<_>, Vec<_>) = cells.map(|[column, row]| (grid.lon(column), grid.lat(row))).unzip();
        if let Some(projection) = self.projection {
            // Points that fail become infinite, and the others are still right.
            let _ = projection.transform_coords(&mut xs, &mut ys, &mut []);
            let _ = self.messages.check();
        }
        xs.into_iter().zip(ys).map(|(x, y)| self.position(x, y)).collect()
    }

    /// The position of coordinates in the raster's own system.
    fn position(&self, x: f64, y: f64) -> PixelPosition {
        let placement = &self.file.placement;
        let after = |turn: f64| placement.position(x + turn, y).map(|at| at + TIE);
        let is_inside = |position: &PixelPosition| (0.0..placement.size[0] as f64).contains(&position[0]);
        placement.turns().iter().map(|&turn| after(turn)).find(is_inside).unwrap_or_else(|| after(0.0))
    }

    /// Every cell of the window.
    fn cells<'a>(&self, samples: &'a mut Classes) -> &'a mut [CoverClass] {
        match samples {
            Classes::Mixed(classes) => classes,
            Classes::Uniform(class) => {
                *samples = Classes::Mixed(vec![*class; self.window.size[0] * self.window.size[1]]);
                self.cells(samples)
            }
        }
    }
}

fn fill(cell: &mut CoverClass, class: CoverClass) {
    *cell = if *cell == NO_DATA { class } else { *cell };
}

/// The position so many cells along a side of a square.
fn lerp(from: PixelPosition, to: PixelPosition, cells: i64) -> PixelPosition {
    let part = cells as f64 * (1.0 / (SQUARE - 1) as f64);
    [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part]
}
