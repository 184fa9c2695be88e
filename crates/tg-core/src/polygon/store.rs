//! The numbered polygon files of a work folder, and `chop.idx`, which counts them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Polygon;
use crate::bucket::Bucket;
use crate::{FileError, files, system};

/// The extension that a file of cliff lines has after its number: `<index>.<n>.cliffs`.
pub const CLIFFS: &str = "cliffs";

/// What a numbered file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// Areas.
    Polygons,
    /// Cliff lines.
    Cliffs,
}

impl FileKind {
    /// Both kinds.
    pub const ALL: [Self; 2] = [Self::Polygons, Self::Cliffs];

    /// The file of `bucket` under `root` that has this number.
    pub fn path(self, root: &Path, bucket: Bucket, number: u32) -> PathBuf {
        match self {
            Self::Polygons => bucket.file(root, &number.to_string()),
            Self::Cliffs => bucket.file(root, &format!("{number}.{CLIFFS}")),
        }
    }
}

/// Whether `path` is named like a polygon file: `<index>.<n>`.
pub fn is_polygon_file(path: &Path) -> bool {
    bucket_and_number(path).is_some()
}

fn bucket_and_number(path: &Path) -> Option<(Bucket, u32)> {
    let (_, number) = path.file_name()?.to_str()?.split_once('.')?;
    Some((Bucket::of_file(path)?, number.parse().ok()?))
}

/// The polygon files of `bucket` under `root`, oldest first.
pub fn files_of(root: &Path, bucket: Bucket) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = files::list(&root.join(bucket.folder()))?;
    paths.retain(|path| bucket_and_number(path).is_some_and(|(owner, _)| owner == bucket));
    paths.sort_by_cached_key(|path| bucket_and_number(path));
    Ok(paths)
}

/// Adds a file with `polygons` to those of `bucket` under `root`. Other processes may do the same at once.
pub fn append(root: &Path, bucket: Bucket, polygons: &[Polygon]) -> Result<PathBuf, FileError> {
    let path = reserve_path(root, bucket, FileKind::Polygons)?;
    super::write(&path, polygons)?;
    Ok(path)
}

/// A path for the next file of `bucket` under `root`, which no other process will be given.
pub(super) fn reserve_path(root: &Path, bucket: Bucket, kind: FileKind) -> Result<PathBuf, FileError> {
    let counter = root.join(bucket.folder()).join("chop.idx");
    let path_of = |number: u32| kind.path(root, bucket, number);
    let number = take_number(&counter, |number| !path_of(number).exists());
    number.map(path_of).map_err(|error| FileError::write(&counter, error))
}

/// Moves the counter to the next free number. So even if the counter was deleted, no file is overwritten.
fn take_number(counter: &Path, is_free: impl Fn(u32) -> bool) -> io::Result<u32> {
    let mut file = files::lock(counter)?;
    let mut stored = Vec::new();
    file.read_to_end(&mut stored)?;
    let last = stored.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
    let number = (last..u32::MAX).map(|used| used + 1).find(|&number| is_free(number));
    let number = number.ok_or_else(|| io::Error::other("the counter is at its end"))?;
    system::write_all_at(&file, &number.to_le_bytes(), 0)?;
    Ok(number)
}
