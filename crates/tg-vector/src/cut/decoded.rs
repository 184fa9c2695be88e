//! The polygons of a source, by folder and bucket.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::polygon::{FileKind, Polygon, PolygonFile, Spool, Transaction};
use tg_core::report::Reporter;

use crate::source::Rejected;

/// The number of a folder, and a bucket.
pub(super) type Tile = (usize, Bucket);

/// Where a polygon came from. Polygons sort by this as if each rule had been a call of its own.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub(super) rule: u32,
    pub(super) layer: u32,
    pub(super) serial: u64,
}

impl From<Rank> for u128 {
    fn from(Rank { rule, layer, serial }: Rank) -> Self {
        Self::from(rule) << 96 | Self::from(layer) << 64 | Self::from(serial)
    }
}

impl Rejected {
    fn holds(&self, rank: u128) -> bool {
        self.layers.contains(&((rank >> 64) as u32)) || self.serials.contains(&(rank as u64))
    }
}

/// The result of [`decode`](crate::decode). Little of it is in memory; any thread may take polygons from it.
pub struct Decoded {
    /// Sorted.
    pub(super) folders: Vec<PathBuf>,
    pub(super) area_types: BTreeMap<Arc<str>, usize>,
    /// For each rule, the number of its folder and what it makes.
    pub(super) outputs: Vec<(usize, FileKind)>,
    pub(super) cut_off: BTreeSet<Vec<Bucket>>,
    pub(super) spool: Spool<Tile>,
    pub(super) rejected: Rejected,
    pub(super) features: u64,
}

impl Decoded {
    /// How many features the rules took.
    pub fn features(&self) -> u64 {
        self.features
    }

    /// The area types that tiles will show, each with the index of the first rule that gave it.
    pub fn area_types(&self) -> impl Iterator<Item = (&str, usize)> {
        self.area_types.iter().map(|(name, &rule)| (&**name, rule))
    }

    /// All the buckets of each lake that reaches beyond those that were asked for.
    pub fn cut_off(&self) -> impl Iterator<Item = &[Bucket]> {
        self.cut_off.iter().map(Vec::as_slice)
    }

    /// Each folder and bucket that was given polygons, in rising order.
    pub fn tiles(&self) -> impl Iterator<Item = (&Path, Bucket)> {
        self.spool.keys().map(|&(folder, bucket)| (self.folders[folder].as_path(), bucket))
    }

    /// The polygons of one folder and bucket: by rule, then by layer, then in the order of the source.
    ///
    /// There are none if all came from features or layers that were skipped.
    pub fn polygons(&self, folder: &Path, bucket: Bucket) -> Result<Vec<Polygon>, FileError> {
        let Some(tile) = self.tile(folder, bucket, FileKind::Polygons) else { return Ok(Vec::new()) };
        self.spool.get(&tile, |rank| self.is_wanted(rank, FileKind::Polygons))
    }

    /// The files that hold the [`polygons`](Self::polygons), or the cliff lines in the same order.
    pub fn files(&self, folder: &Path, bucket: Bucket, kind: FileKind) -> Result<Vec<PolygonFile>, FileError> {
        let Some(tile) = self.tile(folder, bucket, kind) else { return Ok(Vec::new()) };
        self.spool.files(&tile, |rank| self.is_wanted(rank, kind))
    }

    /// `None` if no rule puts that kind into the folder.
    fn tile(&self, folder: &Path, bucket: Bucket, kind: FileKind) -> Option<Tile> {
        let folder = self.folders.binary_search_by(|other| other.as_path().cmp(folder)).ok()?;
        self.outputs.contains(&(folder, kind)).then_some((folder, bucket))
    }

    fn is_wanted(&self, rank: u128, kind: FileKind) -> bool {
        self.outputs[(rank >> 96) as usize].1 == kind && !self.rejected.holds(rank)
    }

    /// Adds a file for each folder and bucket to the work folder `root`: all of them, or none. Returns their number.
    pub fn write(&self, root: &Path, reporter: &dyn Reporter) -> Result<usize, FileError> {
        let mut tiles: Vec<&Tile> = self.spool.keys().collect();
        // The largest go first, so that no thread is left with one when the others are done.
        tiles.sort_by_cached_key(|tile| Reverse(self.spool.bytes(tile)));
        reporter.begin("writing", tiles.len() as u64);
        let transaction = Transaction::begin(root)?;
        tiles.into_iter().par_bridge().try_for_each(|&(folder, bucket)| {
            let folder = &self.folders[folder];
            for kind in FileKind::ALL {
                let files = self.files(folder, bucket, kind)?;
                files.iter().try_for_each(|file| transaction.add_file(folder, bucket, kind, file))?;
            }
            reporter.advance(1);
            Ok::<_, FileError>(())
        })?;
        transaction.commit()
    }
}
