//! The tiles and airports that touch those of one folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tg_core::bucket::Bucket;

use crate::catalogue::{self, Entry};

/// The meshes on and around the tiles among `entries`, less the entries themselves. They may lie outside the folder
/// that was asked for, so that a part of a scenery is judged as it would be in the whole.
pub(super) fn meshes_around(entries: &[Entry]) -> Vec<Entry> {
    let Some(folder) = entries.first().and_then(|entry| real_folder(&entry.path)) else { return Vec::new() };
    let tiles = || entries.iter().filter_map(Entry::tile);
    let root = tiles().any(|tile| folder.ends_with(tile.folder())).then(|| folder.ancestors().nth(2)).flatten();
    let buckets: BTreeSet<Bucket> = tiles().flat_map(Bucket::neighbours).chain(tiles()).collect();

    let mut paths = BTreeSet::new();
    for bucket in buckets {
        let folder = root.map_or_else(|| folder.clone(), |root| root.join(bucket.folder()));
        let file = |extension: &str| folder.join(format!("{bucket}.{extension}"));
        paths.extend([file("btg.gz"), file("btg")].into_iter().find(|tile| tile.is_file()));
        paths.extend(catalogue::meshes_of(&file("stg")).map(|mesh| mesh.path));
    }
    for name in entries.iter().filter_map(|entry| entry.path.file_name()) {
        paths.remove(&folder.join(name));
    }
    paths.into_iter().filter_map(Entry::by_name).collect()
}

/// The canonical path of the folder of `file`, which has its real name even if it was given as `.` or `..`.
pub(super) fn real_folder(file: &Path) -> Option<PathBuf> {
    std::path::absolute(file).ok()?.parent()?.canonicalize().ok()
}
