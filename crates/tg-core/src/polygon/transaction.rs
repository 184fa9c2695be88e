//! Adding many polygon files to a work folder: all of them, or none.
//!
//! Files are drafted in a hidden folder, then moved into place. Each move is first noted in a journal that stays locked
//! while its process lives. Whoever finds a journal unlocked undoes its moves, so a run that is repeated after being
//! killed does not add its polygons twice.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::store::{CLIFFS, FileKind, is_polygon_file, reserve_path};
use super::{Polygon, PolygonFile};
use crate::bucket::Bucket;
use crate::{FileError, files, system};

const JOURNAL_PREFIX: &str = ".chop-journal-";

/// Polygon files on their way into the folders under a root. Dropped without a commit, it leaves none behind.
pub struct Transaction {
    root: PathBuf,
    journal: File,
    journal_path: PathBuf,
    /// The folder, bucket and kind of each draft, by its number.
    drafts: Mutex<Vec<(PathBuf, Bucket, FileKind)>>,
}

impl Transaction {
    /// Undoes the transactions of killed processes under `root`, and starts a new one.
    pub fn begin(root: &Path) -> Result<Self, FileError> {
        let unwritable = |error: io::Error| FileError::write(root, error);
        fs::create_dir_all(root).map_err(unwritable)?;
        for path in files::list(root)?.iter().filter(|path| is_journal(path)) {
            if let Some(_abandoned) = system::try_open_locked(path) {
                undo(root, path)?;
            }
        }
        let created = tempfile::Builder::new().prefix(JOURNAL_PREFIX).make_in(root, |path| File::create_new(path));
        let journal_path = created.and_then(|file| Ok(file.into_temp_path().keep()?)).map_err(unwritable)?;
        // If another process has just removed it as abandoned, locking creates it again.
        let journal = files::lock(&journal_path).map_err(unwritable)?;
        Ok(Self { root: root.to_owned(), journal, journal_path, drafts: Mutex::default() })
    }

    /// Drafts the file of `bucket` in `folder`, which is relative to the root. Any thread may call this.
    pub fn add(&self, folder: &Path, bucket: Bucket, polygons: &[Polygon]) -> Result<(), FileError> {
        let files = PolygonFile::all_for(polygons)
            .map_err(|fault| FileError::invalid(&self.root.join(folder).join(bucket.folder()), fault))?;
        files.iter().try_for_each(|file| self.add_file(folder, bucket, FileKind::Polygons, file))
    }

    /// Like [`add`](Self::add), for a file of either kind that is ready to be written.
    pub fn add_file(&self, folder: &Path, bucket: Bucket, kind: FileKind, file: &PolygonFile) -> Result<(), FileError> {
        let number = {
            let mut drafts = self.drafts.lock().unwrap_or_else(PoisonError::into_inner);
            drafts.push((folder.to_owned(), bucket, kind));
            drafts.len() - 1
        };
        let destination = self.root.join(folder).join(bucket.folder());
        file.write(&self.draft_path(number)).map_err(|error| FileError { path: destination, ..error })
    }

    /// Moves the drafts into place, numbering them by rising bucket index. Returns how many there are.
    pub fn commit(self) -> Result<usize, FileError> {
        let count = self.publish()?;
        self.journal.set_len(0).map_err(|error| FileError::write(&self.journal_path, error))?;
        Ok(count)
    }

    fn publish(&self) -> Result<usize, FileError> {
        let drafts = self.drafts.lock().unwrap_or_else(PoisonError::into_inner);
        let mut numbers: Vec<usize> = (0..drafts.len()).collect();
        numbers.sort_by_key(|&number| &drafts[number]);
        for number in numbers {
            let (folder, bucket, kind) = &drafts[number];
            let (draft, path) = (self.draft_path(number), reserve_path(&self.root.join(folder), *bucket, *kind)?);
            self.note(&draft, &path).map_err(|error| FileError::write(&path, error))?;
            move_file(&draft, &path)?;
        }
        Ok(drafts.len())
    }

    fn draft_path(&self, number: usize) -> PathBuf {
        drafts_folder(&self.journal_path).join(format!("draft-{number}"))
    }

    fn note(&self, draft: &Path, path: &Path) -> io::Result<()> {
        let relative = path.strip_prefix(&self.root).map_err(io::Error::other)?;
        (&self.journal).write_all(&[fingerprint(draft)?.as_bytes(), system::path_to_bytes(relative), b"\0"].concat())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // What cannot be undone now stays in the journal, for the next run.
        let _ = undo(&self.root, &self.journal_path);
    }
}

fn is_journal(path: &Path) -> bool {
    path.extension().is_none()
        && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(JOURNAL_PREFIX.as_bytes()))
}

fn drafts_folder(journal: &Path) -> PathBuf {
    journal.with_extension("drafts")
}

const FINGERPRINT_LENGTH: usize = 16;

/// The checksum and size that end a gzip file, in hexadecimal.
fn fingerprint(path: &Path) -> io::Result<String> {
    let (mut file, mut trailer) = (File::open(path)?, [0; 8]);
    file.seek(SeekFrom::End(-8))?;
    file.read_exact(&mut trailer)?;
    Ok(format!("{:0FINGERPRINT_LENGTH$x}", u64::from_le_bytes(trailer)))
}

/// A folder under the root may be a link to another disk.
fn move_file(from: &Path, to: &Path) -> Result<(), FileError> {
    match system::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            files::write(to, &fs::read(from).map_err(|error| FileError::read(from, error))?)
        }
        moved => moved.map_err(|error| FileError::write(to, error)),
    }
}

/// Removes the files that a journal lists, unless others have taken their names since; then its drafts and itself.
fn undo(root: &Path, journal: &Path) -> Result<(), FileError> {
    let notes = match fs::read(journal) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read.map_err(|error| FileError::read(journal, error))?,
    };
    for (noted, relative) in notes.split(|&byte| byte == 0).filter_map(|note| note.split_at_checked(FINGERPRINT_LENGTH))
    {
        let relative = system::path_from_bytes(relative);
        let path = root.join(&relative);
        let is_under_root = relative.components().all(|part| matches!(part, Component::Normal(_)));
        let is_ours = is_polygon_file(&path) || files::has_extension(&path, &[CLIFFS]);
        if is_under_root && is_ours && fingerprint(&path).is_ok_and(|found| found.as_bytes() == noted) {
            files::remove(&path)?;
        }
    }
    let drafts = drafts_folder(journal);
    if drafts.exists() {
        fs::remove_dir_all(&drafts).map_err(|error| FileError::write(&drafts, error))?;
    }
    files::remove(journal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geodesy::LonLat;
    use crate::polygon::{Texture, read};

    fn drafted(root: &Path, area_type: &str) -> Transaction {
        let transaction = Transaction::begin(root).unwrap();
        for lon in [10.2, 10.1] {
            let polygon = Polygon::new(area_type.into(), Vec::new(), Texture::GEOGRAPHIC);
            transaction.add(Path::new("Cover"), Bucket::containing(LonLat::new(lon, 12.0)), &[polygon]).unwrap();
        }
        transaction
    }

    /// Ends a transaction as SIGKILL would, just before its last step.
    fn kill(mut transaction: Transaction) {
        transaction.publish().unwrap();
        transaction.journal = tempfile::tempfile().unwrap();
        std::mem::forget(transaction);
    }

    fn contents(root: &Path) -> Vec<String> {
        let describe =
            |path: PathBuf| format!("{} {}", path.file_name().unwrap().display(), read(&path).unwrap()[0].area_type);
        files::walk(root).unwrap().into_iter().filter(|path| !path.ends_with("chop.idx")).map(describe).collect()
    }

    #[test]
    fn the_next_run_undoes_a_killed_one_but_not_one_that_still_runs() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(drafted(root.path(), "Old").commit().unwrap(), 2);
        let running = drafted(root.path(), "Running");
        kill(drafted(root.path(), "Killed"));
        drop(drafted(root.path(), "Failed"));
        running.commit().unwrap();
        assert_eq!(contents(root.path()), ["3119488.1 Old", "3119488.5 Running", "3119489.2 Old", "3119489.6 Running"]);
    }

    #[test]
    fn a_file_that_has_taken_a_noted_name_is_left_alone() {
        let root = tempfile::tempdir().unwrap();
        kill(drafted(root.path(), "Killed"));
        let other = Polygon::new("Other".into(), Vec::new(), Texture::GEOGRAPHIC);
        crate::polygon::write(&root.path().join("Cover/e010n10/e010n12/3119488.1"), &[other]).unwrap();
        drop(Transaction::begin(root.path()).unwrap());
        assert_eq!(contents(root.path()), ["3119488.1 Other"]);
    }
}
