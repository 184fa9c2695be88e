//! Step 4: the `.map` file, new or appended to.

mod entities;
mod error;
mod hints;
mod skybox;
mod solid;
mod summary;
mod text;
mod warnings;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use tg_core::report::Reporter;
use tg_core::{FileError, files};

use crate::Error;
use crate::mesh::Terrain;
use crate::settings::game::Detail;
use error::MapError;
use summary::MapSummary;
pub use text::Written;

/// The largest map to append to.
const MAX_BYTES: u64 = 1 << 30;

impl Terrain {
    /// Writes the map, or adds to its end if the settings say so. After a failure the file is as it was.
    ///
    /// A map that passes a limit of the game earns a warning.
    pub fn write_map(&self, path: &Path, reporter: &dyn Reporter) -> Result<Written, Error> {
        let _lock = self.settings.append.then(|| lock_folder(path)).transpose()?;
        let old = if self.settings.append { read(path, reporter)? } else { Vec::new() };
        let existing = MapSummary::scan(&old, &self.textures.sky).map_err(|fault| FileError::invalid(path, fault))?;
        if self.settings.valve220 && existing.is_valve220 == Some(false) {
            return Err(FileError::invalid(path, MapError::NotValve220).into());
        }
        if self.profile.detail == Detail::Contents && existing.forbids_flags() {
            return Err(FileError::invalid(path, MapError::OtherGame(self.profile.title)).into());
        }
        let (new, written) = entities::compose(self, &existing, reporter).finish();
        files::write(path, &joined(old, new))?;
        Ok(written)
    }
}

/// Serialises runs that append, as under `make -j`. A lock on the map itself would be lost when it is replaced.
fn lock_folder(path: &Path) -> Result<File, FileError> {
    files::lock_folder(&Path::new(".").join(path.parent().unwrap_or(path)))
}

fn read(path: &Path, reporter: &dyn Reporter) -> Result<Vec<u8>, FileError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            reporter.warn(&format_args!("{}: nothing to append to; starting a new map", path.display()));
            Ok(Vec::new())
        }
        Ok(found) if !found.is_file() || found.len() > MAX_BYTES => {
            Err(FileError::invalid(path, format!("can only append to a file of up to {} MiB", MAX_BYTES >> 20)))
        }
        _ => fs::read(path).map_err(|error| FileError::read(path, error)),
    }
}

/// `old` unchanged, and then `new` with the same line ends.
fn joined(mut old: Vec<u8>, new: Vec<u8>) -> Vec<u8> {
    if old.is_empty() {
        return new;
    }
    let line_end: &[u8] = if old.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
    if !old.ends_with(b"\n") {
        old.extend(line_end);
    }
    for line in new.split_inclusive(|&byte| byte == b'\n') {
        old.extend(line.trim_ascii_end());
        old.extend(line_end);
    }
    old
}
