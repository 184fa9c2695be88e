//! What a [`Mosaic`](super::Mosaic) needs from a file of heights.

use std::path::PathBuf;

use super::Grid;
use crate::FileError;
use crate::bucket::Bounds;

/// A file of heights whose place is known, and whose content is not in memory.
pub trait Source: Send + Sync {
    /// The file as the user named it, and any others that it is made of.
    fn files(&self) -> &[PathBuf];

    /// A box around all its heights. It may pass longitude 180 or -180, by up to a turn.
    fn bounds(&self) -> Bounds;

    /// The size of its pixels at latitude `lat`, in arc-seconds east and north.
    fn pixel(&self, lat: f64) -> [f64; 2];

    /// Whether a bucket that it covers gets a grid even if that is all void, as the buckets of an SRTM tile do.
    fn keeps_void_buckets(&self) -> bool {
        false
    }

    /// A reader for a batch of buckets that lie close together. It reads nothing until it is asked.
    fn reader(&self) -> Box<dyn Reader + '_>;
}

/// Reads a [`Source`] from any thread, and may keep what it has read until it is dropped.
pub trait Reader: Sync {
    /// Gives each void of `grid` the source's nearest height, where it has one.
    fn fill_voids(&self, grid: &mut Grid) -> Result<(), FileError>;
}
