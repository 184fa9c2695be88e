//! The `.map` file: writing a new one, and adding to one that exists.

mod existing;
mod solid;
mod text;

use std::fmt;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use tg_core::report::Reporter;
use tg_core::{FileError, files};

use crate::game::Detail;
use crate::{Error, Terrain, compose};
pub(crate) use existing::Existing;
pub(crate) use text::{Finish, MapText, Skin, Syntax};

/// The largest map to append to.
const MAX_BYTES: u64 = 1 << 30;

/// What was put into a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The number of brushes, with those of hints and the sky box.
    pub brushes: usize,
    /// The number of patches.
    pub patches: usize,
}

impl fmt::Display for Written {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { brushes, patches: 0 } => write!(formatter, "{brushes} brushes"),
            Self { brushes, patches: 1 } => write!(formatter, "1 patch and {brushes} brushes"),
            Self { brushes, patches } => write!(formatter, "{patches} patches and {brushes} brushes"),
        }
    }
}

impl Terrain {
    /// Writes the map, or adds to its end if the settings say so. After a failure the file is as it was.
    ///
    /// A map that passes a limit of the game earns a warning.
    pub fn write_map(&self, path: &Path, reporter: &dyn Reporter) -> Result<Written, Error> {
        let _turn = self.settings.append.then(|| wait_for_turn(path));
        let old = if self.settings.append { read(path, reporter)? } else { Vec::new() };
        let existing = Existing::scan(&old, &self.textures.sky).map_err(|fault| FileError::invalid(path, fault))?;
        if self.settings.valve220 && existing.is_valve220 == Some(false) {
            return Err(
                FileError::invalid(path, "cannot append Valve 220 faces to a map in the standard syntax").into()
            );
        }
        if self.profile.detail == Detail::Contents && existing.forbids_flags() {
            let title = self.profile.title;
            let fault = format!("cannot append {title} faces to a Quake or Half-Life map: give the map's game");
            return Err(FileError::invalid(path, fault).into());
        }
        let (new, written) = compose::map(self, &existing, reporter).finish();
        files::write(path, &joined(old, new))?;
        Ok(written)
    }
}

/// Holds off other runs that append in the same folder, as under `make -j`. The file itself is replaced, not locked.
fn wait_for_turn(path: &Path) -> Option<File> {
    let folder = File::open(Path::new(".").join(path.parent()?)).ok()?;
    folder.lock().ok().map(|()| folder)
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

/// `old` to the byte, and then `new` with the same line ends.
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
