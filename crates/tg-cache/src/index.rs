//! The digests of files that were read before, each with the size and the times that its file had.
//!
//! [`Digest::of_file`] reads a file only if those differ. There is one index for the process, as what it says of a
//! file is true for any caller. [`save`] and [`restore`] carry it from run to run.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tg_core::{FileError, system};

use crate::Digest;
use crate::status::FileStatus;

const VERSION: &str = "file index 1";

static INDEX: Mutex<FileIndex> = Mutex::new(FileIndex { by_path: BTreeMap::new(), is_saved: true });

struct FileIndex {
    by_path: BTreeMap<[u8; blake3::OUT_LEN], KnownFile>,
    is_saved: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct KnownFile {
    /// Of its size and times.
    status: Digest,
    content: Digest,
}

/// Takes what [`save`] wrote to `path` in place of what is known. A missing or damaged file gives nothing.
pub fn restore(path: &Path) {
    *locked() = FileIndex { by_path: crate::load(path, Digest::of(&VERSION)).unwrap_or_default(), is_saved: true };
}

/// Forgets all files, so that each is read again.
pub fn clear() {
    *locked() = FileIndex { by_path: BTreeMap::new(), is_saved: false };
}

/// Writes the index to `path`, if it has changed.
pub fn save(path: &Path) -> Result<(), FileError> {
    let mut index = locked();
    if !index.is_saved {
        crate::store(path, Digest::of(&VERSION), &index.by_path)?;
        index.is_saved = true;
    }
    Ok(())
}

impl Digest {
    /// The digest of a file's bytes. They are not read if the [`index`](crate::index) knows them.
    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        digest(path, || {
            let hashed = File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
            hashed.map(|hash| Self(hash.into())).map_err(|error| FileError::read(path, error))
        })
    }

    /// The digest of several files' bytes, in order. Their names do not count.
    pub fn of_files(paths: &[PathBuf]) -> Result<Self, FileError> {
        Ok(Self::of(&paths.iter().map(|path| Self::of_file(path)).collect::<Result<Vec<_>, _>>()?))
    }
}

/// The digest of the file at `path`: the known one, or else what `read` gives.
fn digest(path: &Path, read: impl FnOnce() -> Result<Digest, FileError>) -> Result<Digest, FileError> {
    let now = SystemTime::now();
    let file = path.metadata().ok().filter(Metadata::is_file);
    let Some(file) = file.as_ref().and_then(FileStatus::of) else { return read() };
    let whole = std::path::absolute(path).map_err(|error| FileError::read(path, error))?;
    let (key, status) = (Digest::of(&system::path_to_bytes(&whole)).0, Digest::of(&file));
    if let Some(known) = locked().by_path.get(&key).filter(|known| known.status == status) {
        return Ok(known.content);
    }
    let content = read()?;
    if file.settles_after(now).is_zero() {
        let mut index = locked();
        index.by_path.insert(key, KnownFile { status, content });
        index.is_saved = false;
    }
    Ok(content)
}

fn locked() -> MutexGuard<'static, FileIndex> {
    INDEX.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_settled_file_is_read_once_until_it_changes_or_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let [path, saved] = ["file", "index"].map(|name| folder.path().join(name));
        let is_read = || {
            let mut is_read = false;
            digest(&path, || Ok(Digest::of(&std::mem::replace(&mut is_read, true)))).unwrap();
            is_read
        };
        fs::write(&path, "old").unwrap();
        std::thread::sleep(FileStatus::of(&path.metadata().unwrap()).unwrap().settles_after(SystemTime::now()));
        assert_eq!([is_read(), is_read()], [true, false]);
        save(&saved).unwrap();
        clear();
        assert!(is_read());
        clear();
        restore(&saved);
        assert!(!is_read());

        // As `cp -p` and `rsync` may leave it: the size and the time of modification are the same.
        let modified = path.metadata().unwrap().modified().unwrap();
        fs::write(&path, "new").unwrap();
        File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
        assert!(cfg!(windows) || is_read());
    }
}
