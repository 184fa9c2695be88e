//! The one place that packs and unpacks files.
//!
//! libdeflate works on whole buffers. It packs our files in about 60% of the time that zlib-rs needs for the same size,
//! and to the same bytes on every processor. flate2 streams, and so unpacks whatever has no size that can be trusted.

mod guided;
mod huffman;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use libdeflater::{CompressionLvl, Compressor, Decompressor};

pub(crate) use self::guided::{Guided, WINDOW};
use crate::{FileError, files};

const MAGIC: [u8; 2] = [0x1F, 0x8B];

/// The most that any file may hold or unpack to. The world's apt.dat is under half of it.
const MAX_BYTES: u64 = 1 << 30;

/// The most memory that is set aside on the word of a trailer alone, unless it is within the usual gain.
const MAX_TRUSTED_BYTES: u64 = 64 << 20;
const USUAL_GAIN: u64 = 8;

/// Grids, polygons and meshes come within 7% of zlib's level 9 at this one.
const LEVEL: i32 = 1;

/// Reads a whole file, and unpacks it if it is gzipped, whatever its name.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_at_most(path, MAX_BYTES)
}

/// Like [`read`], for a kind of file that never holds more than `limit` bytes.
pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let stored = read_stored(path, limit)?;
    if !stored.starts_with(&MAGIC) {
        return Ok(stored);
    }
    let stated = stored.last_chunk().map_or(0, |&size| u32::from_le_bytes(size));
    let trusted = MAX_TRUSTED_BYTES.max(USUAL_GAIN * stored.len() as u64);
    let mut bytes = vec![0; if u64::from(stated) <= limit.min(trusted) { stated as usize } else { 0 }];
    if unpack_exactly(&stored, &mut bytes) { Ok(bytes) } else { unpack_stream(path, &stored, limit) }
}

/// Like [`read`], into a buffer. Says whether the file has just that size.
pub(crate) fn read_exactly(path: &Path, bytes: &mut [u8]) -> Result<bool, FileError> {
    let size = bytes.len() as u64;
    let mut file = File::open(path).map_err(|error| FileError::read(path, error))?;
    if file.metadata().is_ok_and(|file| file.len() == size) {
        return file.read_exact(bytes).map(|()| true).map_err(|error| FileError::read(path, error));
    }
    let stored = read_stored(path, 2 * size)?;
    if unpack_exactly(&stored, bytes) {
        return Ok(true);
    }
    let unpacked = unpack_stream(path, &stored, size)?;
    Ok(unpacked.len() == bytes.len() && unpacked.as_slice().read_exact(bytes).is_ok())
}

fn read_stored(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).map_err(|error| FileError::read(path, error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit {
        return Err(too_large(path, limit));
    }
    let mut bytes = Vec::with_capacity(size.min(MAX_TRUSTED_BYTES) as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|error| FileError::read(path, error))?;
    if bytes.len() as u64 > limit { Err(too_large(path, limit)) } else { Ok(bytes) }
}

/// Whether a sound first member filled `bytes`, and the last trailer describes it, as it does when there is no other.
fn unpack_exactly(packed: &[u8], bytes: &mut [u8]) -> bool {
    Decompressor::new().gzip_decompress(packed, bytes) == Ok(bytes.len())
        && packed.ends_with(trailer(bytes).as_flattened())
}

/// What ends the gzip member of `bytes`.
fn trailer(bytes: &[u8]) -> [[u8; 4]; 2] {
    [checksum(bytes), bytes.len() as u32].map(u32::to_le_bytes)
}

/// Whether a bare deflate stream, as in a zip archive, filled `bytes`.
pub(crate) fn inflate_exactly(packed: &[u8], bytes: &mut [u8]) -> bool {
    Decompressor::new().deflate_decompress(packed, bytes) == Ok(bytes.len())
}

/// The CRC-32 that gzip and zip keep.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    libdeflater::crc32(bytes)
}

fn unpack_stream(path: &Path, packed: &[u8], limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    match MultiGzDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > limit => Err(too_large(path, limit)),
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(FileError::read(path, error)),
        Err(error) => Err(FileError::invalid(path, format!("the gzip data is cut short or damaged ({error})"))),
    }
}

fn too_large(path: &Path, limit: u64) -> FileError {
    FileError::invalid(path, format!("holds more than the limit of {limit} bytes"))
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
    let mut compressor = Compressor::new(CompressionLvl::new(LEVEL).expect("the level is from 0 to 12"));
    let mut packed = vec![0; compressor.gzip_compress_bound(bytes.len())];
    let length = compressor.gzip_compress(bytes, &mut packed).expect("the buffer is as large as the bound");
    packed.truncate(length);
    packed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_back(stored: &[u8], limit: u64) -> Result<Vec<u8>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, stored).unwrap();
        read_at_most(file.path(), limit).map_err(|error| error.cause.to_string())
    }

    #[test]
    fn plain_packed_and_joined_files_read_alike() {
        let [whole, start, end, empty] = ["abcdef", "abc", "def", ""].map(|text| pack(text.as_bytes()));
        for stored in [b"abcdef".to_vec(), [&whole[..], &empty].concat(), whole, [start, end].concat()] {
            assert_eq!(read_back(&stored, 99).unwrap(), b"abcdef");
        }
    }

    #[test]
    fn a_file_that_is_cut_or_too_large_is_refused() {
        let packed = pack(&[7; 1000]);
        assert!(read_back(&packed, 999).unwrap_err().contains("limit of 999 bytes"));
        for length in 2..packed.len() {
            assert!(read_back(&packed[..length], 1000).unwrap_err().contains("cut short"), "{length}");
        }
    }
}
