//! Step 4: the `.map` file, new or appended to.

mod blend;
mod dialect;
pub(crate) mod document;
mod edits;
mod entities;
mod error;
mod faces;
mod hints;
mod key_list;
pub(crate) mod room;
mod text;
mod warnings;
mod world;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tg_core::report::Reporter;
use tg_core::{FileError, files};

use crate::Error;
use crate::mesh::Terrain;
use blend::Blend;
use document::Document;
use entities::TerrainText;
use room::Room;
pub use text::Written;

/// The largest map to append to.
const MAX_BYTES: u64 = 1 << 30;

/// A whole map that is not written yet. While it lives, other runs wait to append in its folder.
///
/// ```
/// use tg_brush::{Level, Settings, Terrain};
/// # struct Log;
/// # impl tg_core::report::Reporter for Log {
/// #     fn warn(&self, message: &dyn std::fmt::Display) { eprintln!("warning: {message}") }
/// #     fn fail(&self, error: &dyn std::fmt::Display) { eprintln!("error: {error}") }
/// # }
///
/// let mut settings = Settings::default();
/// settings.level = Some(Level::Canyon);
///
/// let (folder, terrain) = (tempfile::tempdir()?, Terrain::new(&settings, &Log)?);
/// let draft = terrain.draft_map(&folder.path().join("canyon.map"), &Log)?;
/// draft.write_preview(&folder.path().join("canyon.png"), None)?;
/// assert!(draft.write()?.brushes > 128);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct MapDraft<'a> {
    pub(crate) terrain: &'a Terrain,
    path: PathBuf,
    bytes: Vec<u8>,
    companions: Vec<(PathBuf, Vec<u8>)>,
    written: Written,
    _lock: Option<File>,
}

impl Terrain {
    /// Writes the map, or adds to it if the settings say so. After a failure the file is as it was.
    ///
    /// A map that passes a limit of the game earns a warning.
    pub fn write_map(&self, path: &Path, reporter: &dyn Reporter) -> Result<Written, Error> {
        Ok(self.draft_map(path, reporter)?.write()?)
    }

    /// What [`write_map`](Self::write_map) would write, with the same warnings.
    pub fn draft_map(&self, path: &Path, reporter: &dyn Reporter) -> Result<MapDraft<'_>, Error> {
        let lock = self.settings.append.then(|| lock_folder(path)).transpose()?;
        let old = if self.settings.append { read(path, reporter)? } else { Vec::new() };
        let invalid = |fault| FileError::invalid(path, fault);
        let existing = Document::parse(&old, &self.textures.sky).map_err(invalid)?;
        let syntax = dialect::choose(self, &existing, reporter).map_err(invalid)?;
        let blend = Blend::of(self, path, &existing);
        let terrain = TerrainText::new(self, syntax, blend.as_ref(), reporter);

        let is_room_needed = self.settings.has_room_settings() || existing.has_origins();
        let added = if is_room_needed { entities::solids(self, syntax).map_err(invalid)? } else { Vec::new() };
        let room = Room::fit(self, &existing, &added, reporter)?;
        self.profile.warn_of_reach(room.bounds.unwrap_or(self.bounds()), reporter);
        self.textures.distinct().iter().for_each(|name| self.profile.warn_of_texture(name, reporter));

        let (bytes, written) = world::assemble(self, syntax, (&old, &existing), terrain, room);
        self.profile.warn_of_brushes(existing.brushes + written.brushes, reporter);
        let companions = blend.map(|blend| blend.files()).transpose()?.unwrap_or_default();
        Ok(MapDraft { terrain: self, path: path.to_owned(), bytes, companions, written, _lock: lock })
    }
}

impl MapDraft<'_> {
    /// The files that are written with the map: the index map, the shaders and the shader list of a blended ground.
    pub fn companions(&self) -> impl Iterator<Item = &Path> {
        self.companions.iter().map(|(path, _)| path.as_path())
    }

    /// Writes the companions and then the map.
    pub fn write(self) -> Result<Written, FileError> {
        self.companions.iter().try_for_each(|(path, bytes)| files::write(path, bytes))?;
        files::write(&self.path, &self.bytes)?;
        Ok(self.written)
    }

    pub(crate) fn document(&self) -> Result<Document, FileError> {
        Document::parse(&self.bytes, &self.terrain.textures.sky).map_err(|fault| FileError::invalid(&self.path, fault))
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
