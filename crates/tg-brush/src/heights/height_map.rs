//! Height maps: pictures and elevation grids.

mod bmp;
mod png;

use std::path::Path;

use tg_core::grid::{Grid, Ground};
use tg_core::surface::Layout;
use tg_core::{FileError, gzip};

/// The most pixels in a picture: 8192 by 8192.
const MAX_PIXELS: u64 = 1 << 26;

#[derive(Debug, thiserror::Error)]
enum HeightMapError {
    #[error("not a BMP picture, a PNG picture or an .arr.gz grid")]
    UnknownFormat,
    #[error("the picture is {width} by {height}; the limits are 1 to {MAX_PIXELS} pixels")]
    Size { width: u64, height: u64 },
    #[error("every sample of the grid is void")]
    AllVoid,
    #[error("{0}")]
    Bmp(tg_core::bytes::Malformed),
    #[error("the PNG data is cut short or damaged ({0})")]
    Png(#[from] ::png::DecodingError),
}

/// Levels from 0 to `white`, row by row from the bottom, each from the left.
#[derive(Debug)]
pub(crate) struct HeightMap {
    width: usize,
    height: usize,
    levels: Vec<u16>,
    white: u16,
}

impl HeightMap {
    /// Reads a BMP or PNG file, whatever its name, or an `.arr.gz` file.
    pub(crate) fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = gzip::read(path)?;
        let picture = if bytes.starts_with(bmp::MAGIC) {
            bmp::decode(&bytes).map_err(HeightMapError::Bmp)
        } else if bytes.starts_with(png::MAGIC) {
            png::decode(&bytes)
        } else if path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains(".arr")) {
            Self::of_grid(Grid::read(path)?)
        } else {
            Err(HeightMapError::UnknownFormat)
        };
        picture.map_err(|fault| FileError::invalid(path, fault))
    }

    /// The lowest ground is black and the highest is white.
    fn of_grid(grid: Grid) -> Result<Self, HeightMapError> {
        let (width, height) = (grid.columns().count as usize, grid.rows().count as usize);
        check_size(width as u64, height as u64)?;
        let ground = Ground::new(grid).ok_or(HeightMapError::AllVoid)?;
        let metres = ground.grid().heights();
        let (low, high) = metres.iter().fold((i16::MAX, i16::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        // Several levels to the metre, or low relief would come out in terraces.
        let relief = high.abs_diff(low).max(1);
        let step = u16::MAX / relief;
        let by_rows = (0..height).flat_map(|row| metres[row..].iter().step_by(height));
        Ok(Self { width, height, levels: by_rows.map(|at| at.abs_diff(low) * step).collect(), white: relief * step })
    }

    /// The height at each vertex, with the whole picture stretched over `layout`.
    pub(crate) fn heights(&self, layout: Layout, black: f64, white: f64) -> Vec<f64> {
        let level =
            |(i, j)| self.level(weights(i, layout.h.cells, self.width), weights(j, layout.v.cells, self.height));
        layout.vertices().map(|vertex| black + level(vertex) as f64 * (white - black) / f64::from(self.white)).collect()
    }

    /// Bilinear interpolation, truncated. It uses integers, so that a flat area keeps its level exactly.
    fn level(&self, columns: [(usize, usize); 2], rows: [(usize, usize); 2]) -> usize {
        let (mut sum, mut total) = (0, 0);
        for (column, across) in columns {
            for (row, up) in rows {
                sum += across * up * usize::from(self.levels[row * self.width + column]);
                total += across * up;
            }
        }
        sum / total
    }
}

/// The pixels on either side of a vertex, each with its weight.
fn weights(vertex: usize, cells: usize, pixels: usize) -> [(usize, usize); 2] {
    let scaled = vertex * (pixels - 1);
    [(scaled / cells, cells - scaled % cells), (scaled.div_ceil(cells), scaled % cells)]
}

fn check_size(width: u64, height: u64) -> Result<(), HeightMapError> {
    if (1..=MAX_PIXELS).contains(&(width * height)) { Ok(()) } else { Err(HeightMapError::Size { width, height }) }
}

/// The luma of a colour (ITU-R 601). Grey keeps its level.
fn brightness([red, green, blue]: [u16; 3]) -> u16 {
    ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u16
}
