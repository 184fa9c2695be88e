//! What a [`Mosaic`](super::Mosaic) needs from a file of heights.

use std::path::PathBuf;

use super::{Axis, Grid, WeightedGrid};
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

    /// Whether the centres of its pixels lie whole numbers of pixels from longitude 0 and latitude 0.
    fn is_aligned(&self) -> bool {
        true
    }

    /// Whether all its heights are whole metres.
    fn has_whole_metres(&self) -> bool {
        true
    }

    /// A reader for a batch of buckets that lie close together. It reads nothing until it is asked.
    fn reader(&self) -> Box<dyn Reader + '_>;
}

/// Reads a [`Source`] from any thread, and may keep what it has read until it is dropped.
pub trait Reader: Sync {
    /// Gives each void of `grid` the source's nearest height, where it has one.
    fn fill_voids(&self, grid: &mut Grid) -> Result<(), FileError>;

    /// Completes each sample of `grid` with the source's mean height around it.
    ///
    /// By default that is found from its nearest heights at whole arc-seconds.
    fn resample(&self, grid: &mut WeightedGrid) -> Result<(), FileError> {
        let mut nearest = Grid::void(grid.axes.map(|axis| {
            let (first, last) = (axis.origin.floor(), axis.end().ceil());
            Axis { origin: first as i32, step: 1, count: (last - first) as u32 + 2 }
        }));
        self.fill_voids(&mut nearest).map(|()| grid.complete_with(&(&nearest).into()))
    }
}
