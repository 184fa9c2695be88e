//! Letting a driver write beside the output, so that only finished files take its place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tg_core::{FileError, files};

/// A shapefile's spatial indexes, which would no longer fit it.
const INDEX_EXTENSIONS: [&str; 3] = ["qix", "sbn", "sbx"];

pub(super) struct Staging {
    path: PathBuf,
    /// The hidden folder, and the one whose entries it mirrors. A database has neither.
    folders: Option<(TempDir, PathBuf)>,
}

impl Staging {
    pub(super) fn new(output: &Path) -> Result<Self, FileError> {
        let text = output.to_string_lossy();
        let is_connection = text.split_once(':').is_some_and(|(driver, _)| driver.chars().all(char::is_alphabetic));
        if is_connection || text.starts_with("/vsi") {
            return Ok(Self { path: output.to_owned(), folders: None });
        }
        let (folder, name) = match (output.parent(), output.file_name()) {
            (Some(folder), Some(name)) if !output.is_dir() => (Path::new(".").join(folder), name),
            _ => (output.to_owned(), Default::default()),
        };
        let hidden = fs::create_dir_all(&folder).and_then(|()| TempDir::with_prefix_in(".export-", &folder));
        let hidden = hidden.map_err(|error| FileError::write(output, error))?;
        Ok(Self { path: hidden.path().join(name), folders: Some((hidden, folder)) })
    }

    /// Where the driver is to write.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn publish(self) -> Result<(), FileError> {
        let Some((hidden, folder)) = &self.folders else { return Ok(()) };
        for draft in files::walk(hidden.path())? {
            check_room(&draft)
                .map_err(|error| FileError::write(&folder.join(draft.file_name().unwrap_or_default()), error))?;
        }
        for draft in files::list(hidden.path())? {
            let path = folder.join(draft.file_name().unwrap_or_default());
            if path.extension().is_some_and(|extension| extension == "shp") {
                INDEX_EXTENSIONS.iter().try_for_each(|extension| files::remove(&path.with_extension(extension)))?;
            }
            fs::rename(&draft, &path).map_err(|error| FileError::write(&path, error))?;
        }
        Ok(())
    }
}

/// Drivers of text formats do not notice a full disk. A file that can still grow was not cut short by one.
fn check_room(draft: &Path) -> io::Result<()> {
    let mut file = File::options().append(true).open(draft)?;
    let length = file.metadata()?.len();
    file.write_all(&[0; 4096])?;
    file.set_len(length)
}
