//! The `.arr.gz` file.

use std::path::{Path, PathBuf};

use super::{Axis, Grid};
use crate::bucket::Bucket;
use crate::bytes::{Cursor, Malformed};
use crate::{FileError, files, gzip};

const MAGIC: u32 = 0x5447_4152;

/// Over three times the largest grid of a bucket, which is a polar one at one arc-second.
pub(super) const MAX_BYTES: u64 = 128 << 20;

/// The grid file of `bucket` under `root`, if it has one. A rectified grid is preferred.
pub fn find(root: &Path, bucket: Bucket) -> Option<PathBuf> {
    ["arr.rectified.gz", "arr.gz"].into_iter().map(|extension| bucket.file(root, extension)).find(|path| path.exists())
}

impl Grid {
    /// Reads a grid file, gzipped or not.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        decode(&gzip::read_at_most(path, MAX_BYTES)?).map_err(|fault| FileError::invalid(path, fault))
    }

    /// Writes a gzipped grid file.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        files::write(path, &self.pack())
    }

    pub(super) fn pack(&self) -> Vec<u8> {
        gzip::pack(&self.encode())
    }

    /// The CRC-32 of its unpacked file.
    pub(super) fn checksum(&self) -> u32 {
        gzip::checksum(&self.encode())
    }

    fn encode(&self) -> Vec<u8> {
        let Self { columns, rows, heights } = self;
        let header =
            [MAGIC, columns.origin as u32, rows.origin as u32, columns.count, columns.step, rows.count, rows.step];
        let mut bytes = Vec::with_capacity(4 * header.len() + 2 * heights.len());
        bytes.extend(header.iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(heights.iter().flat_map(|height| height.to_le_bytes()));
        bytes
    }
}

fn decode(bytes: &[u8]) -> Result<Grid, Malformed> {
    let mut cursor = Cursor::new(bytes);
    if !bytes.starts_with(&MAGIC.to_le_bytes()) {
        return Err(cursor.malformed("not a binary elevation grid; chop the elevation data again"));
    }
    cursor.u32()?;
    let (west, south) = (cursor.u32()? as i32, cursor.u32()? as i32);
    let columns = Axis { origin: west, count: cursor.u32()?, step: cursor.u32()? };
    let rows = Axis { origin: south, count: cursor.u32()?, step: cursor.u32()? };
    let heights = cursor.rest().as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    Grid::new(columns, rows, heights).map_err(|fault| cursor.malformed(fault))
}
