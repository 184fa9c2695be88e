//! The one place that packs and unpacks files.

use std::fs::File;
use std::io::{Read, Write};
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
    let too_large = || FileError::invalid(path, format!("holds more than the limit of {} MiB", MAX_BYTES >> 20));
    let file = File::open(path).map_err(|error| FileError::read(path, error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| FileError::read(path, error))?;
    if bytes.starts_with(&MAGIC) {
        let mut unpacked = Vec::with_capacity(stated_size(&bytes));
        MultiGzDecoder::new(&bytes[..])
            .take(MAX_BYTES + 1)
            .read_to_end(&mut unpacked)
            .map_err(|error| FileError::invalid(path, format!("the gzip data is cut short or damaged ({error})")))?;
        bytes = unpacked;
    }
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The size in the trailer, trusted only as far as real files shrink.
fn stated_size(packed: &[u8]) -> usize {
    let stated = packed.last_chunk().map_or(0, |&trailer| u32::from_le_bytes(trailer) as usize);
    stated.min(packed.len() * 16).min(MAX_BYTES as usize) + 1
}

/// Packs `bytes` and writes them whole or not at all. The same bytes always give the same file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let mut encoder = GzEncoder::new(Vec::with_capacity(bytes.len() / 2), Compression::new(2));
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    files::write(path, &packed.map_err(|error| FileError::write(path, error))?)
}
