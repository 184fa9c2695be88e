//! The one place that packs and unpacks files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use crate::{FileError, files};

const MAGIC: [u8; 2] = [0x1F, 0x8B];

/// The most that any file may hold or unpack to. The world's apt.dat is under half of it.
const MAX_BYTES: u64 = 1 << 30;

/// Reads a whole file, and unpacks it if it is gzipped, whatever its name.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_at_most(path, MAX_BYTES)
}

/// Like [`read`], for a kind of file that never holds more than `limit` bytes.
pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let too_large = || FileError::invalid(path, format!("holds more than the limit of {limit} bytes"));
    let file = File::open(path).map_err(|error| FileError::read(path, error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|error| FileError::read(path, error))?;
    if bytes.starts_with(&MAGIC) {
        let mut unpacked = Vec::with_capacity(stated_size(&bytes).min(limit as usize) + 1);
        MultiGzDecoder::new(&bytes[..])
            .take(limit + 1)
            .read_to_end(&mut unpacked)
            .map_err(|error| FileError::invalid(path, format!("the gzip data is cut short or damaged ({error})")))?;
        bytes = unpacked;
    }
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The size in the trailer, trusted only as far as real files shrink.
fn stated_size(packed: &[u8]) -> usize {
    let stated = packed.last_chunk().map_or(0, |&trailer| u32::from_le_bytes(trailer) as usize);
    stated.min(packed.len() * 16)
}

/// How many bytes a file says that it holds: its length, or if it is gzipped the size in its trailer.
pub(crate) fn stated_size_of(file: &File) -> io::Result<u64> {
    let (length, mut magic, mut trailer) = (file.metadata()?.len(), [0; 2], [0; 4]);
    file.read_exact_at(&mut magic, 0)?;
    file.read_exact_at(&mut trailer, length.saturating_sub(4))?;
    Ok(if magic == MAGIC { u32::from_le_bytes(trailer).into() } else { length })
}

/// Packs `bytes` and writes them whole or not at all. The same bytes always give the same file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    files::write(path, &pack(bytes))
}

pub(crate) fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::with_capacity(bytes.len() / 2), Compression::new(2));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}
