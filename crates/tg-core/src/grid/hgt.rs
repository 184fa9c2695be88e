//! SRTM's `.hgt` tiles, as sources of grids.

mod reader;
mod stored;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::reader::{Sides, TileReader};
use self::stored::Stored;
use super::source::{Reader, Source};
use super::{Axis, FineAxis};
use crate::FileError;
use crate::bucket::Bounds;

/// One degree square of big-endian heights, row by row from the north: plain, gzipped or in a zip archive.
#[derive(Debug)]
pub struct HgtTile {
    stored: Stored,
    /// Its samples at whole arc-seconds.
    columns: Axis,
    rows: Axis,
    /// Its outer rows and columns, cached because the buckets around the tile need nothing else.
    sides: OnceLock<Sides>,
}

impl HgtTile {
    /// The tile in a file, or every tile in a zip archive. Names and sizes are checked; heights are not read yet.
    pub fn open(path: &Path) -> Result<Vec<Self>, FileError> {
        Stored::all_in(path)?.into_iter().map(Self::new).collect()
    }

    fn new(stored: Stored) -> Result<Self, FileError> {
        let unnamed = "the name must start with the tile's south-west corner, as in N21W158.hgt";
        let corner = stored.names().find_map(corner_in).ok_or_else(|| FileError::invalid(&stored.path, unnamed))?;
        let step = (3600 / (stored.side - 1)).max(1);
        let [columns, rows] = corner.map(|degrees| Axis { origin: degrees * 3600, step, count: 3600 / step + 1 });
        Ok(Self { stored, columns, rows, sides: OnceLock::new() })
    }

    /// The distance between its samples: 1 or 3 arc-seconds. It is 1 for a half-second tile too, as its grids' step is.
    pub fn step(&self) -> u32 {
        self.rows.step
    }

    /// The columns and rows of all its samples.
    fn fine_axes(&self) -> [FineAxis; 2] {
        [self.columns, self.rows].map(|axis| FineAxis::from(axis).in_steps_of(3600.0 / f64::from(self.stored.side - 1)))
    }
}

impl Source for HgtTile {
    fn files(&self) -> &[PathBuf] {
        std::slice::from_ref(&self.stored.path)
    }

    fn bounds(&self) -> Bounds {
        let (west, south) = (self.columns.degrees(0), self.rows.degrees(0));
        Bounds { west, south, east: west + 1.0, north: south + 1.0 }
    }

    fn pixel(&self, _lat: f64) -> [f64; 2] {
        self.fine_axes().map(FineAxis::step)
    }

    fn keeps_void_buckets(&self) -> bool {
        true
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(TileReader::new(self))
    }
}

/// The longitude and latitude that start a name such as `N21W158.hgt`.
fn corner_in(name: &[u8]) -> Option<[i32; 2]> {
    let name = name.get(..7)?.to_ascii_uppercase();
    let degrees = |text: &[u8], [plus, minus]: [u8; 2], limit: i32| {
        let add_digit = |sum, &digit: &u8| Some(sum * 10 + char::from(digit).to_digit(10)? as i32);
        let size = text[1..].iter().try_fold(0, add_digit)?;
        let sign = (text[0] == plus).then_some(1).or((text[0] == minus).then_some(-1))?;
        Some(sign * size).filter(|degrees| (-limit..limit).contains(degrees))
    };
    Some([degrees(&name[3..], *b"EW", 180)?, degrees(&name[..3], *b"NS", 90)?])
}
