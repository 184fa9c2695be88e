//! Finding the files of a tile in the load directories.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tg_core::bucket::Bucket;
use tg_core::{FileError, files, fit, grid, polygon};
use tg_mesh::bank;

/// How many listings of one-degree folders are cached. A run seldom returns to a folder that it has left.
const REMEMBERED_FOLDERS: usize = 32;

/// The files that one tile is made from, each kind in the order of the load directories.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub(crate) grid: Option<PathBuf>,
    pub(crate) fit: Option<PathBuf>,
    pub(crate) cliffs: CliffFiles,
    pub(crate) banks: Vec<PathBuf>,
    pub(crate) polygons: Vec<PathBuf>,
    pub(crate) object_lists: Vec<PathBuf>,
}

/// A cliff changes the ground on both sides of a border, so these are the neighbours' files too.
#[derive(Clone, Debug, Default)]
pub(crate) struct CliffFiles {
    pub(crate) lines: Vec<PathBuf>,
    /// Empty unless there are lines.
    pub(crate) grids_around: Vec<(Bucket, PathBuf)>,
}

impl Inputs {
    /// The size of its polygons and fitted points on disk, as a measure of work.
    pub(crate) fn bytes(&self) -> u64 {
        self.polygons.iter().chain(&self.fit).filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
    }

    /// Sorts the tile's files in one load directory by kind, and ignores those of no known kind.
    fn add(&mut self, root: &Path, bucket: Bucket, mut paths: Vec<PathBuf>) {
        // Shorter names first puts the numbered files in the order of their numbers.
        paths.sort_by_key(|path| path.as_os_str().len());
        let ending = |wanted: &'static str| {
            paths.iter().filter(move |path| path.extension().is_some_and(|end| end == wanted)).cloned()
        };
        if self.grid.is_none() && ending("gz").next().is_some() {
            self.grid = grid::find(root, bucket);
            if let Some(grid) = &self.grid {
                self.fit = Some(fit::path_beside(grid)).filter(|fit| paths.contains(fit));
            }
        }
        self.cliffs.lines.extend(ending(polygon::CLIFFS));
        self.object_lists.extend(ending("ind"));
        self.polygons.extend(paths.into_iter().filter(|path| polygon::is_polygon_file(path)));
    }
}

type Listing = BTreeMap<Bucket, Inputs>;

/// Lists each folder once for all of its tiles.
pub(crate) struct Catalogue<'a> {
    load_dirs: Vec<&'a Path>,
    listings: Mutex<BTreeMap<PathBuf, Listing>>,
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(all_dirs: &'a [PathBuf]) -> Self {
        let is_new = |&(index, dir): &(usize, &PathBuf)| !all_dirs[..index].contains(dir);
        let load_dirs = all_dirs.iter().enumerate().filter(is_new).map(|(_, dir)| dir.as_path()).collect();
        Self { load_dirs, listings: Mutex::default() }
    }

    pub(crate) fn inputs(&self, bucket: Bucket) -> Result<Inputs, FileError> {
        let (mut inputs, mut grids_around) = (self.listed(bucket, Inputs::clone)?, Vec::new());
        for neighbour in bucket.neighbours() {
            self.listed(neighbour, |theirs| {
                inputs.cliffs.lines.extend_from_slice(&theirs.cliffs.lines);
                grids_around.extend(theirs.grid.clone().map(|grid| (neighbour, grid)));
            })?;
        }
        if !inputs.cliffs.lines.is_empty() {
            inputs.cliffs.grids_around = grids_around;
        }
        Ok(inputs)
    }

    /// What `take` makes of the files that are named after `bucket`.
    fn listed<T>(&self, bucket: Bucket, take: impl FnOnce(&Inputs) -> T) -> Result<T, FileError> {
        let folder = bucket.folder();
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if !listings.contains_key(&folder) {
            if listings.len() >= REMEMBERED_FOLDERS {
                listings.clear();
            }
            listings.insert(folder.clone(), self.list(&folder)?);
        }
        Ok(take(listings[&folder].get(&bucket).unwrap_or(&Inputs::default())))
    }

    fn list(&self, folder: &Path) -> Result<Listing, FileError> {
        let mut listing = Listing::new();
        for root in &self.load_dirs {
            let mut by_bucket: BTreeMap<Bucket, Vec<PathBuf>> = BTreeMap::new();
            for path in files::list(&root.join(folder))? {
                if let Some(bucket) = Bucket::of_file(&path) {
                    by_bucket.entry(bucket).or_default().push(path);
                } else if let Some(bucket) = bank::file::bucket_of(&path) {
                    listing.entry(bucket).or_default().banks.push(path);
                }
            }
            for (bucket, paths) in by_bucket {
                listing.entry(bucket).or_default().add(root, bucket, paths);
            }
        }
        Ok(listing)
    }
}
