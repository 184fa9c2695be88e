//! Fitting every grid in some files and folders.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Goal, fit_file, path_beside};
use crate::files;
use crate::report::Reporter;

/// How the names of grid files end. Of several for one bucket, the first is fitted.
const ENDINGS: [&str; 3] = [".arr.rectified.gz", ".arr.gz", ".arr"];

/// Which grids are fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refit {
    /// Those without a fit that is newer than they are.
    Stale,
    /// All of them.
    All,
}

/// What [`fit_all`] did.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// Grids that were fitted.
    pub fitted: usize,
    /// Their nodes.
    pub nodes: usize,
    /// Grids whose fit was left as it was.
    pub up_to_date: usize,
}

/// Fits the grids that `paths` name or hold, in parallel. Faults are reported, and the rest is still done.
pub fn fit_all(paths: &[PathBuf], goal: Goal, refit: Refit, reporter: &dyn Reporter) -> Tally {
    let mut grids = find_grids(paths, reporter);
    let found = grids.len();
    for grid in grids.iter().filter(|grid| is_outdated_rectified(grid)) {
        let advice = "run rectify_height again, or delete it";
        reporter.warn(&format_args!("{}: is older than the grid that it stands in for; {advice}", grid.display()));
    }
    grids.retain(|grid| refit == Refit::All || !is_up_to_date(grid));
    // Largest first: the roughest terrain has the largest file and takes longest.
    grids.sort_by_cached_key(|grid| Reverse(fs::metadata(grid).map_or(0, |file| file.len())));
    reporter.begin("fitting", grids.len() as u64);
    let fit = |grid: &PathBuf| {
        let nodes = fit_file(grid, goal).inspect_err(|error| reporter.fail(error)).ok();
        if nodes == Some(0) {
            reporter.warn(&format_args!("{}: is void, and gets no fit", grid.display()));
        }
        reporter.advance(1);
        nodes.filter(|&nodes| nodes > 0)
    };
    let counts: Vec<usize> = grids.iter().par_bridge().filter_map(fit).collect();
    Tally { fitted: counts.len(), nodes: counts.iter().sum(), up_to_date: found - grids.len() }
}

/// One grid for each fit file.
fn find_grids(paths: &[PathBuf], reporter: &dyn Reporter) -> Vec<PathBuf> {
    let mut grids = BTreeMap::new();
    for path in paths {
        let Ok(mut found) = files::walk(path).inspect_err(|error| reporter.fail(error)) else { continue };
        found.retain(|file| is_grid(file));
        if found.is_empty() && path.is_dir() {
            reporter.warn(&format_args!("{}: holds no grid (.arr.gz)", path.display()));
        }
        grids.extend(found.into_iter().map(|grid| (path_beside(&grid), grid)));
    }
    if grids.is_empty() {
        for path in paths.iter().filter(|path| path.is_file()) {
            reporter.warn(&format_args!("{}: is not named as a grid (.arr.gz)", path.display()));
        }
    }
    grids.into_iter().map(|(fit, grid)| preferred_grid(&fit).unwrap_or(grid)).collect()
}

/// Hidden files are drafts, or the `._` files of macOS.
fn is_grid(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    !name.starts_with('.') && ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn preferred_grid(fit: &Path) -> Option<PathBuf> {
    let stem = fit.with_extension("");
    ENDINGS.iter().map(|ending| stem.with_extension(&ending[1..])).find(|grid| grid.exists())
}

fn is_up_to_date(grid: &Path) -> bool {
    is_newer(&path_beside(grid), grid)
}

fn is_outdated_rectified(grid: &Path) -> bool {
    let stem = grid.with_extension("");
    files::has_extension(&stem, &["rectified"]) && is_newer(&stem.with_extension("gz"), grid)
}

fn is_newer(file: &Path, other: &Path) -> bool {
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified());
    matches!((modified(file), modified(other)), (Ok(file), Ok(other)) if file > other)
}
