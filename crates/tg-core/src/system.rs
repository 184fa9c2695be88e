//! What differs between operating systems. No other module of the project calls anything that only one of them has.
//!
//! Locks are taken through [`files::lock`](crate::files::lock) and [`files::lock_folder`](crate::files::lock_folder).
//! `File::lock` is no substitute: on Windows it also shuts out readers.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) use self::native::{lock_folder, open_locked, rename, try_open_locked};

/// Fills `bytes` from `offset` in the file. Several threads may do so at once. On Windows it moves the file's cursor.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    native::read_exact_at(file, bytes, offset)
}

/// Writes `bytes` at `offset` in the file. On Windows it moves the file's cursor.
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    native::write_all_at(file, bytes, offset)
}

/// A path as bytes, for [`path_from_bytes`]. A path that is Unicode gives its UTF-8.
pub fn path_to_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// The path that [`path_to_bytes`] was given. On Windows, what is not Unicode in it is replaced.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    native::path_from_bytes(bytes)
}

/// When a file was last written or put in place. On Unix, no program can set this time back.
pub fn last_change(file: &Metadata) -> Option<SystemTime> {
    native::last_change(file)
}

/// Asks for `memory` to be backed by huge pages, where the system has them.
pub(crate) fn advise_huge_pages(_memory: &memmap2::MmapMut) {
    #[cfg(target_os = "linux")]
    let _ = _memory.advise(memmap2::Advice::HugePage);
}

/// A lock is `flock`, which binds only those who ask for it.
#[cfg(unix)]
mod native {
    use std::ffi::OsStr;
    use std::fs::{self, File};
    use std::io;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{FileExt, MetadataExt};
    use std::path::{Path, PathBuf};
    use std::time::{Duration, SystemTime};

    pub(super) fn last_change(file: &fs::Metadata) -> Option<SystemTime> {
        let since_1970 = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        SystemTime::UNIX_EPOCH.checked_add(since_1970)
    }

    pub(super) fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(bytes, offset)
    }

    pub(super) fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    pub(super) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    pub(crate) fn open_locked(path: &Path) -> io::Result<File> {
        loop {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            file.lock()?;
            if is_named(&file, path)? {
                return Ok(file);
            }
        }
    }

    pub(crate) fn try_open_locked(path: &Path) -> Option<File> {
        let file = File::options().write(true).open(path).ok()?;
        (file.try_lock().is_ok() && is_named(&file, path).ok()?).then_some(file)
    }

    /// The previous holder of the lock may have renamed or removed the file since it was opened.
    fn is_named(file: &File, path: &Path) -> io::Result<bool> {
        let held = file.metadata()?;
        Ok(fs::metadata(path).is_ok_and(|named| named.ino() == held.ino()))
    }

    /// Some network file systems cannot lock a folder. The work then goes on unlocked.
    pub(crate) fn lock_folder(folder: &Path) -> io::Result<File> {
        File::open(folder).inspect(|handle| _ = handle.lock())
    }

    pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }
}

/// Windows' own locks are mandatory: a file that was renamed into place under one could not be read until it was
/// released. So a lock here is a handle that shares reading and renaming, but not writing.
#[cfg(windows)]
mod native {
    use std::fs::{self, File, OpenOptions};
    use std::io;
    use std::os::windows::fs::{FileExt, OpenOptionsExt};
    use std::path::{Path, PathBuf};
    use std::thread::sleep;
    use std::time::{Duration, Instant, SystemTime};

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    /// Windows has no call that waits for a file to be closed.
    const POLL: Duration = Duration::from_millis(5);

    /// A file is refused for a moment while it is being deleted, or while a virus scanner reads it.
    const RETRY_FOR: Duration = Duration::from_secs(2);

    pub(super) fn read_exact_at(file: &File, mut bytes: &mut [u8], mut offset: u64) -> io::Result<()> {
        while !bytes.is_empty() {
            match file.seek_read(bytes, offset)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => (bytes, offset) = (&mut bytes[count..], offset + count as u64),
            }
        }
        Ok(())
    }

    pub(super) fn write_all_at(file: &File, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
        while !bytes.is_empty() {
            match file.seek_write(bytes, offset)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                count => (bytes, offset) = (&bytes[count..], offset + count as u64),
            }
        }
        Ok(())
    }

    pub(super) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    pub(super) fn last_change(file: &fs::Metadata) -> Option<SystemTime> {
        Some(file.modified().ok()?.max(file.created().ok()?))
    }

    fn sole_writer() -> OpenOptions {
        let mut options = File::options();
        options.read(true).write(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
        options
    }

    pub(crate) fn open_locked(path: &Path) -> io::Result<File> {
        wait_to_open(sole_writer().create(true), path)
    }

    pub(crate) fn try_open_locked(path: &Path) -> Option<File> {
        sole_writer().open(path).ok()
    }

    /// A folder cannot be locked, so a file in it is. It goes with its handle, even if the process is killed.
    pub(crate) fn lock_folder(folder: &Path) -> io::Result<File> {
        wait_to_open(sole_writer().create(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE), &folder.join(".lock"))
    }

    fn wait_to_open(options: &OpenOptions, path: &Path) -> io::Result<File> {
        loop {
            match retry(&[ERROR_ACCESS_DENIED], || options.open(path)) {
                Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => sleep(POLL),
                opened => return opened,
            }
        }
    }

    pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
        retry(&[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION], || fs::rename(from, to))
    }

    fn retry<T>(transient: &[i32], attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
        let is_transient = |error: &io::Error| error.raw_os_error().is_some_and(|code| transient.contains(&code));
        let start = Instant::now();
        loop {
            match attempt() {
                Err(error) if is_transient(&error) && start.elapsed() < RETRY_FOR => sleep(POLL),
                result => return result,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locked_file_can_be_read_and_renamed_but_not_locked_again() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
        let held = open_locked(&first).unwrap();
        write_all_at(&held, b"abc", 2).unwrap();
        rename(&first, &second).unwrap();
        assert_eq!(std::fs::read(&second).unwrap(), b"\0\0abc");
        assert!(try_open_locked(&second).is_none());

        let mut bytes = [0; 2];
        read_exact_at(&held, &mut bytes, 3).unwrap();
        assert_eq!(&bytes, b"bc");
        assert_eq!(read_exact_at(&held, &mut bytes, 4).unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
        drop(held);
        assert!(try_open_locked(&second).is_some());
    }
}
