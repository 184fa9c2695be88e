//! The limit on the points of a tile's polygons.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::polygon::{self, Polygon};

/// The most points that the polygons of one tile may have together. The densest tile of Malta has 170,000.
pub const MAX_POINTS_PER_TILE: usize = 3_000_000;

/// Reads the polygon files of one tile, on any thread, and no further than the limit.
pub(crate) struct PointBudget {
    bucket: Bucket,
    spent: AtomicUsize,
}

impl PointBudget {
    pub(crate) fn new(bucket: Bucket) -> Self {
        Self { bucket, spent: AtomicUsize::new(0) }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<Polygon>, FileError> {
        self.spend(0, path)?;
        let polygons = polygon::read(path)?;
        self.spend(polygons.iter().flat_map(|polygon| &polygon.rings).map(|ring| ring.points.len()).sum(), path)?;
        Ok(polygons)
    }

    fn spend(&self, points: usize, path: &Path) -> Result<(), FileError> {
        if self.spent.fetch_add(points, Relaxed) + points <= MAX_POINTS_PER_TILE {
            return Ok(());
        }
        let fault = format!("with it, tile {} has more than the limit of {MAX_POINTS_PER_TILE} points", self.bucket);
        Err(FileError::invalid(path, fault))
    }
}
