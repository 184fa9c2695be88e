//! Putting a new grid into a folder that may hold grids of earlier runs.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use super::pair::GridPair;
use super::{FineGrid, Grid, is_void};
use crate::bucket::Bucket;
use crate::report::Reporter;
use crate::{FileError, files};

/// Which grids are written, and what becomes of those that are there.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// Voids take the heights of the old grid and of its neighbours' borders, so files can be chopped one by one.
    /// Without this a grid depends on the sources alone.
    pub keeps_old_data: bool,
    /// A grid with no height inside its border is written too, with a warning.
    pub writes_void_grids: bool,
    /// A grid that is 0 all over is only written to replace another.
    pub skips_sea: bool,
    /// Finer sources cover coarser ones in any order, a grid holds mean heights and not the nearest ones, and data that
    /// stops a sample short of a border is carried up to it. Fractions of a metre are kept from every source, and not
    /// only from those with pixels under an arc-second.
    pub resamples: bool,
}

/// Fills the voids of the grid file at `path` from the one at `other`, and returns how many it filled.
pub fn fill_voids(path: &Path, other: &Path) -> Result<usize, FileError> {
    let other = GridPair::read(other)?;
    // Taking the lock would create the folder of a misspelt path.
    path.metadata().map_err(|error| FileError::read(path, error))?;
    let _lock = lock_folder_of(path)?;
    mend(path, GridPair::read(path)?, &other)
}

pub(super) struct Store<'a> {
    root: &'a Path,
    pub(super) policy: Policy,
    /// The buckets that this run covers, whose files may be old or new at any moment.
    covered: BTreeSet<Bucket>,
    reporter: &'a dyn Reporter,
}

impl<'a> Store<'a> {
    pub(super) fn new(root: &'a Path, policy: Policy, covered: BTreeSet<Bucket>, reporter: &'a dyn Reporter) -> Self {
        Self { root, policy, covered, reporter }
    }

    /// Says whether the grid was written. A failure is reported.
    pub(super) fn put(&self, bucket: Bucket, new: GridPair) -> bool {
        let path = &bucket.file(self.root, "arr.gz");
        if self.policy.skips_sea && !new.grid.has(|height| height != 0) && !path.exists() {
            return false;
        }
        let written = if self.policy.keeps_old_data { self.merge(bucket, path, new) } else { new.pack().write(path) };
        written.inspect_err(|error| self.reporter.fail(error)).is_ok()
    }

    /// Like [`put`](Self::put), for a grid that has heights on its border at most.
    ///
    /// If a source could not be read, no new file is written: a void grid would hide the failure from later steps.
    pub(super) fn put_void(&self, bucket: Bucket, border: GridPair, sound: bool) -> bool {
        let path = &bucket.file(self.root, "arr.gz");
        if self.policy.writes_void_grids && sound {
            self.reporter.warn(&format_args!("no source has heights inside bucket {bucket}"));
        }
        if self.policy.keeps_old_data && path.exists() {
            // A damaged grid is left for a run that covers its bucket, which replaces it.
            let locked = |_lock| GridPair::read(path).map_or(Ok(0), |old| mend(path, old, &border));
            let filled = lock_folder_of(path).and_then(locked).inspect_err(|error| self.reporter.fail(error));
            return filled.is_ok_and(|voids| voids > 0);
        }
        self.policy.writes_void_grids && sound && self.put(bucket, border)
    }

    fn merge(&self, bucket: Bucket, path: &Path, new: GridPair) -> Result<(), FileError> {
        let has_voids = new.grid.has(is_void);
        // Compressing is slow, so where no old grid can change the new one it is done before the lock is taken.
        let alone = match (has_voids, path.exists()) {
            (false, _) => Some(new.pack()),
            (true, false) => Some(self.with_borders(bucket, new.clone()).pack()),
            (true, true) => None,
        };
        let _lock = lock_folder_of(path)?;
        let Some(old) = has_voids.then(|| self.old(path)).flatten() else {
            return alone.unwrap_or_else(|| self.with_borders(bucket, new).pack()).write(path);
        };
        let keeps_old_inside = new.grid.leaves_inside_to(&old.grid);
        let fine = keeps_old_inside.then(|| new.fine_over(&old)).or(new.fine);
        let grid = if keeps_old_inside { new.grid.refined_to_keep(&old.grid) } else { new.grid };
        let mut merged = self.with_borders(bucket, GridPair { grid, fine });
        merged.fill_voids_from(&old);
        merged.pack().write(path)
    }

    /// What can be read of the files that a new grid replaces.
    fn old(&self, path: &Path) -> Option<GridPair> {
        let warn = |error: &FileError| self.reporter.warn(&format_args!("{error}; it is replaced"));
        let grid = path.exists().then(|| Grid::read(path))?.inspect_err(warn).ok()?;
        Some(GridPair { fine: FineGrid::read_beside(&grid, path).inspect_err(warn).ok().flatten(), grid })
    }

    /// Fills the voids on a grid's border from the neighbours that this run leaves alone.
    fn with_borders(&self, bucket: Bucket, mut pair: GridPair) -> GridPair {
        for neighbour in bucket.neighbours().into_iter().filter(|other| !self.covered.contains(other)) {
            // A missing or damaged neighbour is skipped.
            let path = &neighbour.file(self.root, "arr.gz");
            if let Some(grid) = Grid::read(path).ok().filter(|grid| !pair.grid.voids_known_to(grid).is_empty()) {
                pair.fill_voids_from(&GridPair { fine: FineGrid::read_beside(&grid, path).ok().flatten(), grid });
            }
        }
        pair
    }
}

/// Fills the voids of `old`, which was read from `path`, and writes it again if there were any. Gives their number.
fn mend(path: &Path, mut old: GridPair, other: &GridPair) -> Result<usize, FileError> {
    let filled = old.fill_voids_from(other);
    if filled > 0 {
        old.pack().write(path)?;
    }
    Ok(filled)
}

/// Keeps other processes from merging into the same grid at once.
fn lock_folder_of(path: &Path) -> Result<File, FileError> {
    files::lock_folder(path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref()))
}
