//! Writing files whole or not at all, and listing folders in a fixed order.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::FileError;

/// Writes `bytes` beside `path` and renames them into place, creating folders as needed.
///
/// A reader sees the old file or the new one, whatever happens to this process. A link is followed, and a file that
/// is replaced keeps its permissions.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let written = match fs::metadata(path) {
        Ok(old) if old.is_file() => {
            fs::canonicalize(path).and_then(|real| replace(&real, bytes, Some(old.permissions())))
        }
        Ok(_device_or_pipe) => fs::write(path, bytes),
        Err(_) => replace(path, bytes, None),
    };
    written.map_err(|error| FileError::write(path, error))
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    let draft_path = draft_path(path);
    let mut draft = open_draft(&draft_path)?;
    draft.write_all(bytes).and_then(|()| fs::rename(&draft_path, path)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft_path);
    })?;
    // Not every file system has permissions, and the content is in place.
    let _ = permissions.map(|permissions| draft.set_permissions(permissions));
    Ok(())
}

/// The name is fixed, so the next run takes over what a killed one left. The dot hides it from TerraGear.
fn draft_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".part");
    path.with_file_name(name)
}

/// Opens the draft, empty and locked against other writers of the same file.
fn open_draft(path: &Path) -> io::Result<File> {
    let open = || File::options().write(true).create(true).truncate(false).open(path);
    loop {
        let draft = match (open(), path.parent()) {
            (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(folder).and_then(|()| open())?
            }
            (opened, _) => opened?,
        };
        draft.lock()?;
        // The writer that held the lock before may have renamed this very file.
        let held = draft.metadata()?;
        if fs::metadata(path).is_ok_and(|named| named.ino() == held.ino()) {
            if held.len() > 0 {
                draft.set_len(0)?;
            }
            return Ok(draft);
        }
    }
}

/// Removes a file. One that is already gone is no fault.
pub fn remove(path: &Path) -> Result<(), FileError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(FileError::write(path, error)),
        _ => Ok(()),
    }
}

/// The entries of `folder`, sorted by name. A missing folder has none.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listed {
        Ok(paths) => paths,
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Vec::new(),
        Err(error) => return Err(FileError::read(folder, error)),
    };
    paths.sort();
    Ok(paths)
}

/// Every file under `root`, sorted by path; `root` itself if it is a file. A folder linked twice is entered once.
pub fn walk(root: &Path) -> Result<Vec<PathBuf>, FileError> {
    fs::metadata(root).map_err(|error| FileError::read(root, error))?;
    let mut entered = std::collections::HashSet::new();
    let mut pending = vec![root.to_owned()];
    let mut found = Vec::new();
    while let Some(path) = pending.pop() {
        match fs::metadata(&path) {
            Ok(folder) if folder.is_dir() => {
                if entered.insert((folder.dev(), folder.ino())) {
                    pending.extend(list(&path)?.into_iter().rev());
                }
            }
            _ => found.push(path),
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_draft_of_a_killed_run_is_taken_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("1.stg");
        fs::write(draft_path(&path), "a long draft that was never finished").unwrap();
        write(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(list(folder.path()).unwrap(), [path]);
    }

    #[test]
    fn writers_of_one_file_never_mix_their_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a/b/shared");
        std::thread::scope(|scope| {
            for byte in 1..=4 {
                scope.spawn(move || {
                    for _ in 0..50 {
                        write(path, &vec![byte; 1000 * usize::from(byte)]).unwrap();
                        let seen = fs::read(path).unwrap();
                        assert_eq!(seen, vec![seen[0]; 1000 * usize::from(seen[0])]);
                    }
                });
            }
        });
    }
}
