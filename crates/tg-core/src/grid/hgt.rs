//! SRTM's `.hgt` tiles: plain, gzipped or in a zip archive.

mod reader;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use zip::ZipArchive;

use self::reader::{Sides, TileReader};
use super::Axis;
use super::source::{Reader, Source};
use crate::bucket::Bounds;
use crate::{FileError, gzip};

/// The size of a tile with samples `step` arc-seconds apart.
const fn bytes_at(step: u32) -> u64 {
    2 * (3600 / step as u64 + 1).pow(2)
}

/// One degree square of big-endian heights, row by row from the north.
#[derive(Debug)]
pub struct HgtTile {
    path: PathBuf,
    /// Its place in the archive, if `path` is one.
    member: Option<usize>,
    columns: Axis,
    rows: Axis,
    /// Kept from the first reading, since the buckets around the tile need no more.
    sides: OnceLock<Sides>,
}

impl HgtTile {
    /// The tile in a file, or every tile in a zip archive. Names and sizes are checked; heights are not read yet.
    pub fn open(path: &Path) -> Result<Vec<Self>, FileError> {
        let mut magic = Vec::new();
        let file = File::open(path).and_then(|file| (&file).take(4).read_to_end(&mut magic).map(|_| file));
        let file = file.map_err(|error| FileError::read(path, error))?;
        if magic == b"PK\x03\x04" {
            return Self::open_archive(path, file);
        }
        let corner = corner_in(path).ok_or_else(|| unnamed(path))?;
        let stated = gzip::stated_size_of(&file).ok().filter(|&size| step_of(size).is_some());
        let size = stated.map_or_else(|| gzip::read_at_most(path, bytes_at(1)).map(|bytes| bytes.len() as u64), Ok)?;
        Ok(vec![Self::new(path, None, corner, size)?])
    }

    fn open_archive(path: &Path, file: File) -> Result<Vec<Self>, FileError> {
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged_archive(path, error))?;
        let mut tiles = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(|error| damaged_archive(path, error))?;
            let name = member.name().rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
            // macOS adds a hidden file for each real one.
            if name.ends_with(".hgt") && !name.starts_with('.') {
                let corner = corner_in(Path::new(&name)).or_else(|| corner_in(path)).ok_or_else(|| unnamed(path))?;
                tiles.push(Self::new(path, Some(index), corner, member.size())?);
            }
        }
        if tiles.is_empty() { Err(FileError::invalid(path, "the archive holds no .hgt file")) } else { Ok(tiles) }
    }

    fn new(path: &Path, member: Option<usize>, corner: [i32; 2], size: u64) -> Result<Self, FileError> {
        let step = step_of(size).ok_or_else(|| wrong_size(path, size))?;
        let [columns, rows] = corner.map(|degrees| Axis { origin: degrees * 3600, step, count: 3600 / step + 1 });
        Ok(Self { path: path.to_owned(), member, columns, rows, sides: OnceLock::new() })
    }

    /// The distance between its samples: 1 or 3 arc-seconds.
    pub fn step(&self) -> u32 {
        self.rows.step
    }

    fn load(&self) -> Result<Vec<u8>, FileError> {
        let (path, size) = (&self.path, bytes_at(self.step()));
        let bytes = self.member.map_or_else(|| gzip::read_at_most(path, size), |index| unzip(path, index, size))?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(wrong_size(path, bytes.len() as u64)) }
    }
}

impl Source for HgtTile {
    fn path(&self) -> &Path {
        &self.path
    }

    fn bounds(&self) -> Bounds {
        let (west, south) = (self.columns.degrees(0), self.rows.degrees(0));
        Bounds { west, south, east: west + 1.0, north: south + 1.0 }
    }

    fn pixel(&self, _lat: f64) -> [f64; 2] {
        [self.step().into(); 2]
    }

    fn keeps_void_buckets(&self) -> bool {
        true
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(TileReader::new(self))
    }
}

fn step_of(size: u64) -> Option<u32> {
    [1, 3].into_iter().find(|&step| bytes_at(step) == size)
}

/// The longitude and latitude that start a name such as `N21W158.hgt`.
fn corner_in(path: &Path) -> Option<[i32; 2]> {
    let name = path.file_name()?.as_encoded_bytes().get(..7)?.to_ascii_uppercase();
    let degrees = |text: &[u8], [plus, minus]: [u8; 2], limit: i32| {
        let add_digit = |sum, &digit: &u8| Some(sum * 10 + char::from(digit).to_digit(10)? as i32);
        let size = text[1..].iter().try_fold(0, add_digit)?;
        let sign = (text[0] == plus).then_some(1).or((text[0] == minus).then_some(-1))?;
        Some(sign * size).filter(|degrees| (-limit..limit).contains(degrees))
    };
    Some([degrees(&name[3..], *b"EW", 180)?, degrees(&name[..3], *b"NS", 90)?])
}

fn unzip(path: &Path, index: usize, size: u64) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).map_err(|error| FileError::read(path, error))?;
    let mut archive = ZipArchive::new(file).map_err(|error| damaged_archive(path, error))?;
    let member = archive.by_index(index).map_err(|error| damaged_archive(path, error))?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    member.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged_archive(path, error))?;
    Ok(bytes)
}

fn unnamed(path: &Path) -> FileError {
    FileError::invalid(path, "the name must start with the tile's south-west corner, as in N21W158.hgt")
}

fn wrong_size(path: &Path, size: u64) -> FileError {
    let (coarse, fine) = (bytes_at(3), bytes_at(1));
    FileError::invalid(path, format!("holds {size} bytes, but a whole tile has {coarse} (3\") or {fine} (1\")"))
}

fn damaged_archive(path: &Path, error: impl std::fmt::Display) -> FileError {
    FileError::invalid(path, format!("the zip archive is cut short or damaged ({error})"))
}
