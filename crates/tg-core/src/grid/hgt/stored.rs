//! Getting the bytes of a tile out of a plain, gzipped or zip file.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use memmap2::MmapMut;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::{FileError, gzip, system};

/// The samples along a side of a tile at 3, 1 and half an arc-second.
const SIDES: [u32; 3] = [1201, 3601, 7201];

const fn bytes_at(side: u32) -> u64 {
    2 * (side as u64).pow(2)
}

/// Where the bytes of a tile are.
#[derive(Debug)]
pub(super) struct Stored {
    pub(super) path: PathBuf,
    /// Its index and name, if `path` is an archive. The name is never used as a path.
    member: Option<(usize, String)>,
    /// The samples along a side, as its size implies.
    pub(super) side: u32,
}

impl Stored {
    pub(super) fn all_in(path: &Path) -> Result<Vec<Self>, FileError> {
        let mut magic = Vec::new();
        let file = File::open(path).and_then(|file| (&file).take(4).read_to_end(&mut magic).map(|_| file));
        let file = file.map_err(|error| FileError::read(path, error))?;
        if magic == b"PK\x03\x04" {
            return Self::all_in_archive(path, file);
        }
        let size = match gzip::stated_size_of(&file) {
            Ok(size) if side_of(size).is_some() => size,
            // Reading tells a damaged gzip file from one of the wrong size.
            _ => gzip::read_at_most(path, bytes_at(SIDES[1]))?.len() as u64,
        };
        Ok(vec![Self::new(path, None, size)?])
    }

    fn all_in_archive(path: &Path, file: File) -> Result<Vec<Self>, FileError> {
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged_archive(path, error))?;
        let mut tiles = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(|error| damaged_archive(path, error))?;
            let name = member.name().rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
            // macOS adds a hidden file for each real one.
            if name.ends_with(".hgt") && !name.starts_with('.') {
                tiles.push(Self::new(path, Some((index, name)), member.size())?);
            }
        }
        if tiles.is_empty() { Err(FileError::invalid(path, "the archive holds no .hgt file")) } else { Ok(tiles) }
    }

    fn new(path: &Path, member: Option<(usize, String)>, size: u64) -> Result<Self, FileError> {
        Ok(Self { path: path.to_owned(), member, side: side_of(size).ok_or_else(|| wrong_size(path, size))? })
    }

    /// The member's name, if there is one, and then the file's.
    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        let member = self.member.iter().map(|(_, name)| name.as_bytes());
        member.chain(self.path.file_name().map(|name| name.as_encoded_bytes()))
    }

    pub(super) fn load(&self) -> Result<MmapMut, FileError> {
        let (path, size) = (&self.path, bytes_at(self.side));
        let mut bytes = huge_buffer(size as usize).map_err(|error| FileError::read(path, error))?;
        if let Some((index, _)) = self.member {
            unzip(path, index, &mut bytes).map_err(|error| damaged_archive(path, error))?;
        } else if !gzip::read_exactly(path, &mut bytes)? {
            return Err(FileError::invalid(path, format!("does not hold the {size} bytes of a whole tile")));
        }
        Ok(bytes)
    }
}

/// Without huge pages, the page faults of a one-arc-second tile take longer than decompressing it.
fn huge_buffer(size: usize) -> io::Result<MmapMut> {
    MmapMut::map_anon(size).inspect(system::advise_huge_pages)
}

fn unzip(path: &Path, index: usize, bytes: &mut [u8]) -> Result<(), ZipError> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let member = archive.by_index(index)?;
    let (method, checksum) = (member.compression(), member.crc32());
    drop(member);
    let is_whole = if method == CompressionMethod::Deflated {
        let mut packed = Vec::new();
        archive.by_index_raw(index)?.take(2 * bytes.len() as u64).read_to_end(&mut packed)?;
        gzip::inflate_exactly(&packed, bytes)
    } else {
        archive.by_index(index)?.read_exact(bytes).is_ok()
    };
    if is_whole && gzip::checksum(bytes) == checksum {
        return Ok(());
    }
    Err(ZipError::InvalidArchive("the tile does not match its checksum".into()))
}

fn side_of(size: u64) -> Option<u32> {
    SIDES.into_iter().find(|&side| bytes_at(side) == size)
}

fn wrong_size(path: &Path, size: u64) -> FileError {
    let [three, one, half] = SIDES.map(bytes_at);
    FileError::invalid(
        path,
        format!("holds {size} bytes, but a whole tile has {three} (3\"), {one} (1\") or {half} (0.5\")"),
    )
}

fn damaged_archive(path: &Path, error: ZipError) -> FileError {
    FileError::invalid(path, format!("the zip archive is cut short or damaged ({error})"))
}
