//! Putting the files into the project's folder, without losing anything that a user put there.

use std::fs;
use std::path::{Path, PathBuf};

use tg_core::report::Reporter;
use tg_core::{FileError, files};

use crate::cache::Cache;
use crate::digest::Sha256;
use crate::lock::{Lock, LockedFile};
use crate::project;
use crate::services::DataKind;

pub(crate) struct ProjectFolder<'a> {
    pub(crate) root: &'a Path,
    /// What the last run put there.
    pub(crate) earlier: Option<&'a Lock>,
    pub(crate) reporter: &'a dyn Reporter,
}

impl ProjectFolder<'_> {
    /// Makes the folder hold what `lock` lists. The lock file is written last, so a killed run is simply repeated.
    ///
    /// `found` has the digest of what the folder now holds in the place of each file.
    pub(crate) fn update(&self, lock: &Lock, found: &[Option<Sha256>], cache: &Cache) -> Result<(), FileError> {
        let _held = files::lock_folder(self.root)?;
        for (locked, found) in lock.files.iter().zip(found) {
            self.place(locked, found.as_ref(), cache)?;
        }
        let settings = project::update(self.root, self.earlier, lock, self.reporter)?;
        for former in self.earlier.iter().flat_map(|earlier| &earlier.files) {
            let path = self.root.join(former.file.path());
            let is_used = lock.in_place_of(&former.file).is_some() || settings.contains(&former.file.path());
            if !is_used && Sha256::of_file(&path)?.as_ref() == Some(&former.sha256) {
                files::remove(&path)?;
            }
        }
        lock.write(self.root)
    }

    fn place(&self, locked: &LockedFile, found: Option<&Sha256>, cache: &Cache) -> Result<(), FileError> {
        let path = self.root.join(locked.file.path());
        let earlier = self.earlier.and_then(|earlier| earlier.in_place_of(&locked.file));
        match found {
            None => {}
            Some(found) if *found == locked.sha256 => return Ok(()),
            Some(found) if earlier.is_some_and(|earlier| earlier.sha256 == *found) => {}
            Some(_) if locked.file.service.kind() == DataKind::Airports => {
                let path = path.display();
                self.reporter.warn(&format_args!("{path} was edited, and stays; delete it to get the original"));
                return Ok(());
            }
            // Airports are there to be edited. Any other download that differs is more likely damaged.
            Some(_) => {
                let aside = unused_name(&path);
                fs::rename(&path, &aside).map_err(|error| FileError::write(&aside, error))?;
                let (path, aside) = (path.display(), aside.display());
                self.reporter.warn(&format_args!("{path} differed from the download, and was moved to {aside}"));
            }
        }
        copy(&cache.content(&locked.sha256), &path)
    }
}

fn unused_name(path: &Path) -> PathBuf {
    let mut names = (1..).map(|number: u32| PathBuf::from(format!("{}.changed-{number}", path.display())));
    names.find(|name| !name.exists()).unwrap_or_default()
}

/// A copy and not a link, so that an edit reaches neither the cache nor another project.
fn copy(from: &Path, to: &Path) -> Result<(), FileError> {
    let mut source = fs::File::open(from).map_err(|error| FileError::read(from, error))?;
    files::write_with(to, |draft| std::io::copy(&mut source, draft).map(drop))
}
