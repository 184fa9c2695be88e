//! Atomic writes, locks, and listing folders in a fixed order.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{FileError, system};

/// Writes `bytes` beside `path` and renames them into place, creating folders as needed.
///
/// A reader sees the old file or the new one, whatever happens to this process. A link is followed, and a file that
/// is replaced keeps its permissions.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("w150n10/w141n10/645383.stg");
/// tg_core::files::write(&path, b"OBJECT_BASE 645383.btg\n")?;
/// assert_eq!(tg_core::files::walk(folder.path())?, [path]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_with(path, |file| file.write_all(bytes))
}

/// As [`write()`], for content that is too large to hold in memory. `fill` writes it into an empty file.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), FileError> {
    let written = match fs::metadata(path) {
        Ok(old) if old.is_file() => {
            fs::canonicalize(path).and_then(|real| replace(&real, fill, Some(old.permissions())))
        }
        Ok(_device_or_pipe) => File::create(path).and_then(|mut file| fill(&mut file)),
        Err(_) => replace(path, fill, None),
    };
    written.map_err(|error| FileError::write(path, error))
}

fn replace(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
    permissions: Option<Permissions>,
) -> io::Result<()> {
    let draft_path = draft_path(path);
    let mut draft = lock(&draft_path)?;
    if draft.metadata()?.len() > 0 {
        draft.set_len(0)?;
    }
    fill(&mut draft).and_then(|()| system::rename(&draft_path, path)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft_path);
    })?;
    // Not every file system has permissions, and the content is in place.
    let _ = permissions.map(|permissions| draft.set_permissions(permissions));
    Ok(())
}

/// The name is fixed, so the next run reuses the draft that a killed one left. The dot hides it from TerraGear.
fn draft_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".part");
    path.with_file_name(name)
}

/// Opens a file to read and write, creating it and its folder if need be, and waits for an exclusive lock on it.
///
/// The lock holds against other threads and processes until the file is closed. Others may still read the file.
pub fn lock(path: &Path) -> io::Result<File> {
    creating(path.parent().unwrap_or(path), || system::open_locked(path))
}

/// Creates `folder` if need be, and waits for an exclusive lock on it, which holds until the result is dropped.
pub fn lock_folder(folder: &Path) -> Result<File, FileError> {
    creating(folder, || system::lock_folder(folder)).map_err(|error| FileError::write(folder, error))
}

/// The folder is nearly always there, so it is created only after `open` has failed.
fn creating(folder: &Path, open: impl Fn() -> io::Result<File>) -> io::Result<File> {
    match open() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => fs::create_dir_all(folder).and_then(|()| open()),
        opened => opened,
    }
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// Whether macOS left `path` there: a file's attributes in `._NAME` or under `__MACOSX`, or a folder's in `.DS_Store`.
pub fn is_from_a_mac(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b"._") || name == ".DS_Store" || path.iter().any(|part| part == "__MACOSX")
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
    files_under(root, |_| true)
}

/// A temporary file with no name, on the disk that holds `folder` or will hold it.
pub fn nameless(folder: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")))
}

/// Like [`walk`], without the hidden files and folders under `root`, or the `__MACOSX` of an archive made on a Mac.
pub fn walk_visible(root: &Path) -> Result<Vec<PathBuf>, FileError> {
    files_under(root, |name| !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX")
}

/// `root` and the folders that [`walk`] enters, one at a time. The walk goes on after a folder that cannot be read.
pub fn folders(root: &Path) -> impl Iterator<Item = Result<PathBuf, FileError>> {
    entries(root, |_| true).filter_map(|entry| entry.map(|(path, is_folder)| is_folder.then_some(path)).transpose())
}

fn files_under(root: &Path, is_wanted: fn(&OsStr) -> bool) -> Result<Vec<PathBuf>, FileError> {
    let file = |(path, is_folder): (PathBuf, bool)| (!is_folder).then_some(path);
    entries(root, is_wanted).filter_map(|entry| entry.map(file).transpose()).collect()
}

/// Each path, and whether it is a folder. A broken link counts as a file, so that whoever reads it reports it.
fn entries(root: &Path, is_wanted: fn(&OsStr) -> bool) -> impl Iterator<Item = Result<(PathBuf, bool), FileError>> {
    let mut entered = HashSet::new();
    let mut is_new = move |folder: &Path| fs::canonicalize(folder).map_or(true, |real| entered.insert(real));
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(move |entry| {
        (entry.depth() == 0 || is_wanted(entry.file_name())) && (!entry.file_type().is_dir() || is_new(entry.path()))
    });
    walk.filter_map(move |entry| match entry {
        Ok(entry) => Some(Ok((entry.path().to_owned(), entry.file_type().is_dir()))),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            if error.depth() > 0 && !path.is_dir() {
                return is_wanted(path.file_name()?).then_some(Ok((path, false)));
            }
            // A link to a folder above it has no I/O error, and is passed over.
            error.into_io_error().map(|error| Err(FileError::read(&path, error)))
        }
    })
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
    fn a_walk_is_sorted_and_can_leave_out_what_a_mac_adds() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join(".work");
        let all = [".hidden/a", "__MACOSX/b", "b/._c", "b/c", "b.txt"].map(|name| root.join(name));
        all.iter().rev().for_each(|path| write(path, b"").unwrap());
        assert_eq!(walk(&root).unwrap(), all);
        assert_eq!(walk_visible(&root).unwrap(), all[3..]);
        assert_eq!(walk(&all[0]).unwrap(), all[..1]);
        assert_eq!(folders(&root).count(), 4);
        assert!(walk(&root.join("absent")).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_walk_enters_a_linked_folder_once_and_lists_a_broken_link() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        write(&path("a/file"), b"").unwrap();
        for (link, target) in [("a/loop", "."), ("b", "a"), ("broken", "absent")] {
            std::os::unix::fs::symlink(path(target), path(link)).unwrap();
        }
        assert_eq!(walk(folder.path()).unwrap(), [path("a/file"), path("broken")]);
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
