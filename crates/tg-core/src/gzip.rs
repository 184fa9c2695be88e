//! Reading and writing gzip files.
//!
//! libdeflate works on whole buffers. It compresses our files in about 60% of the time that zlib-rs needs for the same
//! size, and to the same bytes on every processor. flate2 streams: it decompresses large files, and those whose trailer
//! does not give their true size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use libdeflater::{CompressionLvl, Compressor, Decompressor};

use crate::{FileError, files, system};

const MAGIC: [u8; 2] = [0x1F, 0x8B];

/// The most that any file may hold or unpack to. The world's apt.dat is under half of it.
const MAX_BYTES: u64 = 1 << 30;

/// A gzip file larger than this is streamed, so that its compressed bytes are never all in memory.
const STREAM_ABOVE_BYTES: u64 = 16 << 20;

/// A trailer may be damaged, so no more than this is allocated for the size that it states.
const MAX_TRUSTED_BYTES: u64 = 64 << 20;

const BUFFER_BYTES: usize = 1 << 17;

/// Grids, polygons and meshes come within 7% of zlib's level 9 at this one.
const LEVEL: i32 = 1;

/// Reads a whole file, and decompresses it if it is gzipped, whatever its name.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("apt.dat.gz");
/// tg_core::gzip::write(&path, b"I\n1100\n99\n")?;
/// assert_eq!(tg_core::gzip::read(&path)?, b"I\n1100\n99\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_at_most(path, MAX_BYTES)
}

/// The content of a file of any size as a stream, decompressed if it is gzipped. See [`stream_error`] for its errors.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>, FileError> {
    let unreadable = |error| FileError::read(path, error);
    let mut stored = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(unreadable)?);
    Ok(if stored.fill_buf().map_err(unreadable)?.starts_with(&MAGIC) {
        Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(stored)))
    } else {
        Box::new(stored)
    })
}

/// Names the file and the cause of an error from the stream that [`open`] gave.
pub fn stream_error(path: &Path, error: io::Error) -> FileError {
    if error.raw_os_error().is_some() || error.kind() == io::ErrorKind::OutOfMemory {
        return FileError::read(path, error);
    }
    FileError::invalid(path, format!("the gzip data is cut short or damaged ({error})"))
}

/// Like [`read`], for a kind of file that never holds more than `limit` bytes.
pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    if path.metadata().is_ok_and(|file| (STREAM_ABOVE_BYTES..=limit).contains(&file.len())) {
        return read_stream(path, open(path)?, limit);
    }
    let stored = read_stored(path, limit)?;
    if !stored.starts_with(&MAGIC) {
        return Ok(stored);
    }
    let stated = stored.last_chunk().map_or(0, |&size| u32::from_le_bytes(size));
    let mut bytes = vec![0; if u64::from(stated) <= limit.min(MAX_TRUSTED_BYTES) { stated as usize } else { 0 }];
    if unpack_exactly(&stored, &mut bytes) {
        Ok(bytes)
    } else {
        read_stream(path, MultiGzDecoder::new(&*stored), limit)
    }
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
    let unpacked = read_stream(path, MultiGzDecoder::new(&*stored), size)?;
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

/// Whether the file is a single gzip member that exactly fills `bytes`. The last trailer tells if there are others.
fn unpack_exactly(packed: &[u8], bytes: &mut [u8]) -> bool {
    Decompressor::new().gzip_decompress(packed, bytes) == Ok(bytes.len())
        && packed.ends_with(trailer(bytes).as_flattened())
}

/// The CRC-32 and the size that end the gzip member of `bytes`.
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

fn read_stream(path: &Path, mut stream: impl Read, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    loop {
        // The buffer doubles, but never past the limit: left to itself it would ask for twice that.
        let step = (bytes.len().max(BUFFER_BYTES) as u64).min(limit + 1 - bytes.len() as u64);
        let reserved = bytes.try_reserve_exact(step as usize).map_err(io::Error::from);
        let read = reserved.and_then(|()| stream.by_ref().take(step).read_to_end(&mut bytes));
        if (read.map_err(|error| stream_error(path, error))? as u64) < step {
            return Ok(bytes);
        }
        if bytes.len() as u64 > limit {
            return Err(too_large(path, limit));
        }
    }
}

fn too_large(path: &Path, limit: u64) -> FileError {
    FileError::invalid(path, format!("holds more than the limit of {limit} bytes"))
}

/// How many bytes a file says that it holds: its length, or if it is gzipped the size in its trailer.
pub(crate) fn stated_size_of(file: &File) -> io::Result<u64> {
    let (length, mut magic, mut trailer) = (file.metadata()?.len(), [0; 2], [0; 4]);
    system::read_exact_at(file, &mut magic, 0)?;
    system::read_exact_at(file, &mut trailer, length.saturating_sub(4))?;
    Ok(if magic == MAGIC { u32::from_le_bytes(trailer).into() } else { length })
}

/// Compresses `bytes` and writes them atomically. The same bytes always give the same file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    files::write(path, &pack(bytes))
}

pub(crate) fn pack(bytes: &[u8]) -> Vec<u8> {
    pack_at(LEVEL, bytes)
}

pub(crate) fn pack_at(level: i32, bytes: &[u8]) -> Vec<u8> {
    let mut compressor = Compressor::new(CompressionLvl::new(level).expect("the level is from 0 to 12"));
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
    fn a_large_file_is_streamed_with_the_same_checks() {
        let mut noise = vec![0; STREAM_ABOVE_BYTES as usize + 9];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        let packed = [pack_at(0, &noise), pack(&[0; 9999])].concat();
        let whole = [&noise[..], &[0; 9999]].concat();
        assert!(read_back(&packed, whole.len() as u64).unwrap() == whole);
        assert!(read_back(&whole, MAX_BYTES).unwrap() == whole);
        assert!(read_back(&packed, whole.len() as u64 - 1).unwrap_err().contains("limit"));
        assert!(read_back(&packed[..packed.len() - 1], MAX_BYTES).unwrap_err().contains("cut short"));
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
