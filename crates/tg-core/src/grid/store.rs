//! Putting a new grid into a folder that may hold grids of earlier runs.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use super::{Axis, Grid, Ground, is_void};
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
    /// If a source could not be read, no new file is written: a void grid would hide the failure from later steps.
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

    fn merge(&self, bucket: Bucket, path: &Path, new: Grid) -> Result<(), FileError> {
        let bordered = new.has(is_void).then(|| self.with_borders(bucket, new.clone()));
        // Compressing is slow, so it is done before the lock is taken, and again only if the merge changes the grid.
        let mut packed = bordered.as_ref().unwrap_or(&new).pack();
        let _lock = lock_folder_of(path)?;
        if let Some(bordered) = bordered.filter(|_| path.exists()) {
            match Grid::read(path) {
                Ok(old) => {
                    let refined = new.refined_to_keep(&old).map(|fine| self.with_borders(bucket, fine));
                    let is_refined = refined.is_some();
                    let mut merged = refined.unwrap_or(bordered);
                    if merged.fill_voids_from(old) || is_refined {
                        packed = merged.pack();
                    }
                }
                Err(error) => self.reporter.warn(&format_args!("{error}; it is replaced")),
            }
        }
        files::write(path, &packed)
    }

    /// Fills the voids on a grid's border from the neighbours that this run leaves alone.
    fn with_borders(&self, bucket: Bucket, mut grid: Grid) -> Grid {
        for neighbour in bucket.neighbours().into_iter().filter(|other| !self.covered.contains(other)) {
            // A missing or damaged neighbour is skipped.
            if let Ok(other) = Grid::read(&neighbour.file(self.root, "arr.gz")) {
                grid.fill_voids_from(other);
            }
        }
        grid
    }
}

/// Fills the voids of the grid at `path` from a grid that holds no more than a border. Says whether that changed it.
fn mend(path: &Path, border: Grid) -> Result<bool, FileError> {
    let _lock = lock_folder_of(path)?;
    // A damaged grid is left for a run that covers its bucket, which replaces it.
    let Ok(mut old) = Grid::read(path) else { return Ok(false) };
    let is_changed = old.has(is_void) && old.fill_voids_from(border);
    if is_changed {
        old.write(path)?;
    }
    Ok(is_changed)
}

/// Keeps other processes from merging into the same grid at once.
fn lock_folder_of(path: &Path) -> Result<File, FileError> {
    files::lock_folder(path.parent().unwrap_or(path))
}

impl Grid {
    /// Tests a whole column without branching, which compiles to SIMD instructions.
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

    /// This grid on the finer steps of `old`, if it has any and some of its heights inside the border will survive.
    fn refined_to_keep(&self, old: &Self) -> Option<Self> {
        let axes = [self.columns.refined(old.columns.step), self.rows.refined(old.rows.step)];
        let is_inside = |&(column, row): &(u32, u32)| {
            (1..self.columns.count - 1).contains(&column) && (1..self.rows.count - 1).contains(&row)
        };
        if axes == [self.columns, self.rows] || !self.voids_known_to(old).iter().any(is_inside) {
            return None;
        }
        // Along the edge of the new heights, the samples between them and the old ones slope from one to the other.
        let mut backed = self.clone();
        backed.fill_voids_from(old.clone());
        let mut fine = Self::void(axes);
        fine.fill(&fine.voids_known_to(self), backed);
        Some(fine)
    }

    /// Gives each void the height of `other` there, where its nearest sample has data. Says whether any was filled.
    fn fill_voids_from(&mut self, other: Self) -> bool {
        let found = self.voids_known_to(&other);
        if !found.is_empty() {
            self.fill(&found, other);
        }
        !found.is_empty()
    }

    /// The column and row of each void whose nearest sample in `other` has data.
    fn voids_known_to(&self, other: &Self) -> Vec<(u32, u32)> {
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
        found
    }

    /// Sets the samples at these columns and rows to the heights of `other` there.
    fn fill(&mut self, samples: &[(u32, u32)], other: Self) {
        let turn = self.columns.turn_towards(other.columns) / 3600.0;
        let Some(ground) = Ground::new(other) else { return };
        for &(column, row) in samples {
            let place = LonLat::new(self.columns.degrees(column) + turn, self.rows.degrees(row));
            self.column_mut(column as usize)[row as usize] = ground.height(place).round() as i16;
        }
    }
}

impl Axis {
    /// The same stretch in steps of `step`, if these are finer and fit it.
    fn refined(self, step: u32) -> Self {
        let span = self.step * (self.count - 1);
        if step < self.step && span.is_multiple_of(step) { Self { step, count: span / step + 1, ..self } } else { self }
    }
}
