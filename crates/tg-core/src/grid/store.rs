//! Putting a new grid into a folder that may hold grids of earlier runs.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use super::{Grid, Ground, is_void};
use crate::bucket::Bucket;
use crate::geodesy::LonLat;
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
}

pub(super) struct Store<'a> {
    root: &'a Path,
    policy: Policy,
    /// The buckets that this run covers, whose files may be old or new at any moment.
    covered: BTreeSet<Bucket>,
    reporter: &'a dyn Reporter,
}

impl<'a> Store<'a> {
    pub(super) fn new(root: &'a Path, policy: Policy, covered: BTreeSet<Bucket>, reporter: &'a dyn Reporter) -> Self {
        Self { root, policy, covered, reporter }
    }

    /// Says whether the grid was written. A failure is reported.
    pub(super) fn put(&self, bucket: Bucket, grid: Grid) -> bool {
        let path = &bucket.file(self.root, "arr.gz");
        if self.policy.skips_sea && !grid.has(|height| height != 0) && !path.exists() {
            return false;
        }
        let written = if self.policy.keeps_old_data { self.merge(bucket, path, grid) } else { grid.write(path) };
        written.inspect_err(|error| self.reporter.fail(error)).is_ok()
    }

    /// Like [`put`](Self::put), for a grid that has heights on its border at most.
    ///
    /// Unless its sources were all `sound` it gets no new file, which would hide the loss from later steps.
    pub(super) fn put_void(&self, bucket: Bucket, grid: Grid, sound: bool) -> bool {
        let path = &bucket.file(self.root, "arr.gz");
        if self.policy.writes_void_grids && sound {
            self.reporter.warn(&format_args!("no source has heights inside bucket {bucket}"));
        }
        if self.policy.keeps_old_data && path.exists() {
            return mend(path, grid).inspect_err(|error| self.reporter.fail(error)).unwrap_or(false);
        }
        self.policy.writes_void_grids && sound && self.put(bucket, grid)
    }

    fn merge(&self, bucket: Bucket, path: &Path, mut grid: Grid) -> Result<(), FileError> {
        let has_voids = grid.has(is_void);
        if has_voids {
            for neighbour in bucket.neighbours().into_iter().filter(|other| !self.covered.contains(other)) {
                // A neighbour that is missing or damaged has nothing to give.
                if let Ok(other) = Grid::read(&neighbour.file(self.root, "arr.gz")) {
                    grid.fill_voids_from(other);
                }
            }
        }
        // Packing is the slow part, and seldom needs to be done again under the lock.
        let mut packed = grid.pack();
        let _lock = lock_folder_of(path)?;
        if has_voids && path.exists() {
            match Grid::read(path).map(|old| grid.fill_voids_from(old)) {
                Ok(true) => packed = grid.pack(),
                Ok(false) => {}
                Err(error) => self.reporter.warn(&format_args!("{error}; it is replaced")),
            }
        }
        files::write(path, &packed)
    }
}

/// Fills the voids of the grid at `path` from a grid that holds no more than a border. Says whether that changed it.
fn mend(path: &Path, border: Grid) -> Result<bool, FileError> {
    let _lock = lock_folder_of(path)?;
    // A damaged grid is for the run that covers it to replace.
    let Ok(mut old) = Grid::read(path) else { return Ok(false) };
    let is_changed = old.has(is_void) && old.fill_voids_from(border);
    if is_changed {
        old.write(path)?;
    }
    Ok(is_changed)
}

/// Keeps other processes from merging into the same grid at once, where the file system can lock a folder.
fn lock_folder_of(path: &Path) -> Result<Option<File>, FileError> {
    let folder = path.parent().unwrap_or(path);
    let opened = File::open(folder).or_else(|_| fs::create_dir_all(folder).and_then(|()| File::open(folder)));
    let handle = opened.map_err(|error| FileError::write(folder, error))?;
    Ok(handle.lock().is_ok().then_some(handle))
}

impl Grid {
    /// Looks at a column at a time, so that the test is done in vectors.
    fn has(&self, test: impl Fn(i16) -> bool) -> bool {
        let mut columns = self.heights.chunks(self.rows.count as usize);
        columns.any(|column| column.iter().fold(false, |found, &height| found | test(height)))
    }

    /// Whether any sample off the border has a height; on an axis that is all border, any sample counts.
    pub(super) fn has_data_inside(&self) -> bool {
        let inside = |count: usize| if count > 2 { 1..count - 1 } else { 0..count };
        let rows = self.rows.count as usize;
        inside(self.columns.count as usize)
            .any(|column| self.heights[column * rows..][inside(rows)].iter().any(|&height| !is_void(height)))
    }

    /// Gives each void the height of `other` there, where its nearest sample has data. Says whether any was filled.
    fn fill_voids_from(&mut self, other: Self) -> bool {
        let (columns, rows) = (self.columns.matches(other.columns, true), self.rows.matches(other.rows, false));
        let (mut found, own_rows) = (Vec::new(), self.rows.count as usize);
        for &(column, other_column) in &columns {
            for &(row, other_row) in &rows {
                if is_void(self.heights[column * own_rows + row])
                    && !is_void(other.heights[other_column * other.rows.count as usize + other_row])
                {
                    found.push((column as u32, row as u32));
                }
            }
        }
        let turn = self.columns.turn_towards(other.columns) / 3600.0;
        let Some(ground) = (!found.is_empty()).then(|| Ground::new(other)).flatten() else { return false };
        for (column, row) in found {
            let place = LonLat::new(self.columns.degrees(column) + turn, self.rows.degrees(row));
            self.heights[column as usize * own_rows + row as usize] = ground.height(place).round() as i16;
        }
        true
    }
}
