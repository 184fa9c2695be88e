//! Height maps: pictures, raw samples and elevation grids, and their resampling onto the vertices.

mod bmp;
mod error;
mod picture;
mod pixels;
mod png;
mod raw;
mod tiff;

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use tg_core::grid::{Grid, Ground};
use tg_core::report::Reporter;
use tg_core::surface::Layout;
use tg_core::{FileError, gzip};

use crate::settings::{Encoding, Settings};
use error::{HeightMapError, MAX_PIXELS};
pub(super) use pixels::Purpose;
use pixels::{Pixels, Unit};

/// Less relief than this from a 16-bit picture suggests that it holds metres.
const FAINT_RELIEF: f64 = 16.0;

/// Pixels without voids.
#[derive(Debug)]
pub(super) struct HeightMap(Pixels);

impl HeightMap {
    /// Reads a file that may be gzipped, or alone in a zip archive.
    pub(super) fn read(
        path: &Path,
        reading: Purpose,
        raw_size: Option<[usize; 2]>,
        reporter: &dyn Reporter,
    ) -> Result<Self, FileError> {
        let warn = |message: &str| reporter.warn(&FileError::invalid(path, message));
        let invalid = |fault: HeightMapError| FileError::invalid(path, fault);
        let encoding = if let Purpose::Heights(encoding) = reading { encoding } else { None };
        let (name, bytes) = unpack(path)?;
        let extension = name.rsplit('.').next().unwrap_or_default();
        // Formats without a signature go by their name, and the others by their content.
        let decoded = if raw::EXTENSIONS.contains(&extension) {
            raw::decode(&bytes, extension, raw_size, encoding, &warn)
        } else {
            if raw_size.is_some() {
                warn("ignoring --raw-size: this is no raw file");
            }
            if encoding == Some(Encoding::BigEndian) {
                warn("ignoring --encoding: this is no raw file");
            }
            if bytes.starts_with(bmp::MAGIC) {
                bmp::decode(&bytes, reading).map_err(HeightMapError::Bmp)
            } else if bytes.starts_with(png::MAGIC) {
                png::decode(&bytes, reading)
            } else if tiff::is_tiff(&bytes) {
                tiff::decode(&bytes)
            } else if name.contains(".arr") {
                of_grid(Grid::read(path)?)
            } else {
                picture::decode(&bytes, extension)
            }
        };
        let mut pixels = decoded.and_then(|pixels| pixels.into_levels(encoding, &warn)).map_err(invalid)?;
        match pixels.fill_voids().map_err(invalid)? {
            0 => {}
            voids => warn(&format!("{voids} samples have no height, and take that of a neighbour")),
        }
        Ok(Self(pixels))
    }

    /// The height at each vertex, with the whole map stretched over the extents.
    pub(super) fn heights(&self, settings: &Settings, reporter: &dyn Reporter) -> Vec<f64> {
        let (layout, Settings { black, white, .. }) = (settings.layout(), settings);
        let [lowest, highest] = self.0.range();
        let own = match self.0.scale {
            Unit::Levels { white } => [0.0, white.into()],
            Unit::Indices => [0.0, 255.0],
            Unit::Real if lowest >= 0.0 && highest <= 1.0 => [0.0, 1.0],
            Unit::Real | Unit::Metres => [lowest, highest],
        };
        let [low, high] = settings.levels.unwrap_or(if settings.stretch { [lowest, highest] } else { own });
        if settings.levels.is_some() && (highest <= low || lowest >= high) {
            reporter.warn(&format_args!("--levels makes the surface flat: the bitmap goes from {lowest} to {highest}"));
        } else if settings.stretch && settings.levels.is_none() && own == [lowest, highest] {
            reporter.warn(&"ignoring --stretch: the bitmap goes from black to white already");
        } else if [low, high] == own
            && high == f64::from(u16::MAX)
            && (highest - lowest) * (white - black).abs() < FAINT_RELIEF * high
        {
            reporter.warn(&format_args!("the bitmap only goes from {lowest} to {highest} of {high}: try --stretch"));
        }
        // GenSurf truncates the interpolated level. Metres get finer steps, or low relief would come out in terraces.
        let steps_per_unit = match self.0.scale {
            _ if [low, high] != own => None,
            Unit::Levels { .. } | Unit::Indices => Some(1.0),
            Unit::Metres => Some((f64::from(u16::MAX) / (high - low).max(1.0)).floor().max(1.0)),
            Unit::Real => None,
        };
        let height = |vertex| {
            let (sum, weight) = self.weighted_sum(vertex, layout);
            let above = sum - low * weight;
            let (level, top) = match steps_per_unit {
                Some(steps) => ((above * steps / weight).floor(), (high - low) * steps),
                None => ((above / weight).clamp(0.0, high - low), high - low),
            };
            if top > 0.0 { black + level * (white - black) / top } else { *black }
        };
        layout.vertices().map(height).collect()
    }

    /// The layer of each vertex, from its nearest pixel: the palette index, or else the share of white.
    pub(super) fn layers(&self, layout: Layout, count: usize) -> Vec<u8> {
        let Pixels { width, height, ref samples, scale, .. } = self.0;
        let (lowest, levels_per_layer) = match scale {
            Unit::Indices => (0.0, 1.0),
            // An index map in grey looks black.
            Unit::Levels { .. } if self.0.range()[1] < count as f64 => (0.0, 1.0),
            Unit::Levels { white } => (0.0, (f64::from(white) + 1.0) / count as f64),
            Unit::Real | Unit::Metres => {
                let [lowest, highest] = self.0.range();
                (lowest, (highest - lowest) / count as f64)
            }
        };
        let nearest = |vertex: usize, cells: usize, pixels: usize| (vertex * pixels / cells).min(pixels - 1);
        let layer = |(i, j)| {
            let sample = samples[nearest(j, layout.v.cells, height) * width + nearest(i, layout.h.cells, width)];
            (((f64::from(sample) - lowest) / levels_per_layer) as usize).min(count - 1) as u8
        };
        layout.vertices().map(layer).collect()
    }

    /// Bilinear interpolation as a sum and its total weight. The weights are whole, so a flat area keeps its level.
    fn weighted_sum(&self, (i, j): (usize, usize), layout: Layout) -> (f64, f64) {
        let mut sum = 0.0;
        for (column, across) in weights(i, layout.h.cells, self.0.width) {
            for (row, up) in weights(j, layout.v.cells, self.0.height) {
                sum += (across * up) as f64 * f64::from(self.0.samples[row * self.0.width + column]);
            }
        }
        (sum, (layout.h.cells * layout.v.cells) as f64)
    }
}

/// The pixels on either side of a vertex, each with its weight.
fn weights(vertex: usize, cells: usize, pixels: usize) -> [(usize, usize); 2] {
    let scaled = vertex * (pixels - 1);
    [(scaled / cells, cells - scaled % cells), (scaled.div_ceil(cells), scaled % cells)]
}

/// The name in lower case and the content, with any packing removed from both.
fn unpack(path: &Path) -> Result<(String, Vec<u8>), FileError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let stored = || fs::read(path).map_err(|error| FileError::read(path, error));
    match name.rsplit_once('.') {
        Some((_, "zip")) => unzip(&stored()?).map_err(|fault| FileError::invalid(path, fault)),
        Some((stem, "gz")) => Ok((stem.into(), gzip::read(path)?)),
        // Raw samples may start like a gzip file by chance.
        Some((_, extension)) if raw::EXTENSIONS.contains(&extension) => Ok((name, stored()?)),
        _ => Ok((name, gzip::read(path)?)),
    }
}

fn unzip(bytes: &[u8]) -> Result<(String, Vec<u8>), HeightMapError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    // macOS adds a hidden file for each real one.
    let is_file = |name: &&str| name.rsplit('/').next().is_some_and(|last| !last.is_empty() && !last.starts_with('.'));
    let names: Vec<String> = archive.file_names().filter(is_file).map(String::from).collect();
    let [name] = &names[..] else { return Err(HeightMapError::Archive(names.len())) };
    let mut content = Vec::new();
    archive.by_name(name)?.take(8 * MAX_PIXELS).read_to_end(&mut content).map_err(zip::result::ZipError::Io)?;
    Ok((name.to_lowercase(), content))
}

fn of_grid(grid: Grid) -> Result<Pixels, HeightMapError> {
    let (width, height) = (grid.columns().count as usize, grid.rows().count as usize);
    error::check_size(width as u64, height as u64)?;
    let ground = Ground::new(grid).ok_or(HeightMapError::AllVoid)?;
    let metres = ground.grid().heights();
    let samples = (0..height).flat_map(|row| metres[row..].iter().step_by(height)).map(|&at| at.into()).collect();
    Ok(Pixels { width, height, channels: 1, samples, scale: Unit::Metres })
}
