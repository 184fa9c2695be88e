//! The work folder. Everything in it can be made again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tg_core::bucket::Bucket;
use tg_core::{FileError, files};

/// Everything goes in this subfolder, so that the user's own files in the work folder are never removed.
const OWN_FOLDER: &str = "tg-build";

/// Counters and locks are smaller than this. They are changed in place, so a dry run copies them instead of linking.
const LINKED_FROM_BYTES: u64 = 16;

pub(crate) struct Work {
    root: PathBuf,
}

impl Work {
    pub(crate) fn new(work_dir: &Path) -> Self {
        Self { root: work_dir.join(OWN_FOLDER) }
    }

    pub(crate) fn exists(&self) -> bool {
        self.stamps().exists()
    }

    /// Holds a folder for each source.
    pub(crate) fn vectors(&self) -> PathBuf {
        self.root.join("vectors")
    }

    pub(crate) fn elevation(&self) -> PathBuf {
        self.root.join("elevation")
    }

    /// Holds `AirportArea` and `AirportObj`.
    pub(crate) fn airports(&self) -> PathBuf {
        self.root.join("airports")
    }

    pub(crate) fn stamps(&self) -> PathBuf {
        self.root.join("stamps")
    }

    pub(crate) fn logs(&self) -> PathBuf {
        self.root.join("logs")
    }

    /// The digests of files, with their sizes and times.
    pub(crate) fn index(&self) -> PathBuf {
        self.root.join("index")
    }

    /// The record of the last whole run.
    pub(crate) fn last_run(&self) -> PathBuf {
        self.root.join("last-run")
    }

    /// Locked by a run that waits for its turn.
    pub(crate) fn gate(&self) -> PathBuf {
        self.root.join("gate")
    }

    /// Locked by the runs whose turn it is.
    pub(crate) fn turn(&self) -> PathBuf {
        self.root.join("turn")
    }

    /// Waits until no other shard holds the folder. Dropping the file releases the lock.
    pub(crate) fn lock(&self) -> Result<File, FileError> {
        let path = self.root.join("lock");
        files::lock(&path).map_err(|error| FileError::write(&path, error))
    }

    /// A copy for a dry run. Hard links are safe here, because files are replaced and never changed in place.
    pub(crate) fn trial(&self) -> Result<Self, FileError> {
        let trial = Self { root: self.root.join("trial") };
        trial.remove()?;
        for folder in [self.vectors(), self.elevation(), self.airports(), self.stamps()] {
            for path in files_under(&folder)? {
                let copy = trial.root.join(path.strip_prefix(&self.root).unwrap_or(&path));
                link_or_copy(&path, &copy).map_err(|error| FileError::write(&copy, error))?;
            }
        }
        Ok(trial)
    }

    pub(crate) fn remove(&self) -> Result<(), FileError> {
        remove_folder(&self.root)
    }
}

fn link_or_copy(path: &Path, copy: &Path) -> io::Result<()> {
    copy.parent().map_or(Ok(()), fs::create_dir_all)?;
    let is_linked = path.metadata()?.len() >= LINKED_FROM_BYTES && fs::hard_link(path, copy).is_ok();
    if is_linked { Ok(()) } else { fs::copy(path, copy).map(drop) }
}

/// Every file under a folder that need not exist.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    if folder.exists() { files::walk(folder) } else { Ok(Vec::new()) }
}

/// The bytes that each bucket has under these folders.
pub(crate) fn bytes_by_bucket(folders: &[PathBuf]) -> Result<BTreeMap<Bucket, u64>, FileError> {
    let mut sizes = BTreeMap::new();
    for folder in folders {
        for path in files_under(folder)? {
            if let Some(bucket) = Bucket::of_file(&path) {
                *sizes.entry(bucket).or_default() += path.metadata().map_or(0, |file| file.len());
            }
        }
    }
    Ok(sizes)
}

/// Removes the files under `folder` that belong to a bucket that is not `wanted`. Gives those buckets.
pub(crate) fn remove_other_buckets(folder: &Path, wanted: &BTreeSet<Bucket>) -> Result<BTreeSet<Bucket>, FileError> {
    let mut removed = BTreeSet::new();
    for path in files_under(folder)? {
        if let Some(bucket) = Bucket::of_file(&path).filter(|bucket| !wanted.contains(bucket)) {
            files::remove(&path)?;
            removed.insert(bucket);
        }
    }
    Ok(removed)
}

pub(crate) fn remove_folder(folder: &Path) -> Result<(), FileError> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(FileError::write(folder, error)),
        _ => Ok(()),
    }
}

/// The relative path from `work_dir` to `target`, as levels up and a path down. It survives moving both together, as a
/// restored CI cache does.
pub(crate) fn place_from(work_dir: &Path, target: &Path) -> (usize, String) {
    let [work_dir, target] = [work_dir, target].map(resolved);
    let reached =
        work_dir.ancestors().enumerate().find_map(|(up, common)| Some((up, target.strip_prefix(common).ok()?)));
    reached.map(|(up, down)| (up, down.display().to_string())).unwrap_or_default()
}

/// The canonical form of a path that need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = whole.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(whole.strip_prefix(part).ok()?)));
    real.unwrap_or(whole)
}
