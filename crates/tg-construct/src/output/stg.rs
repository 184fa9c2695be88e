//! The airports and other objects of a tile: from `.ind` lists to its `.stg` list.

use std::fs;
use std::path::{Path, PathBuf};

use tg_cache::Digest;
use tg_core::bucket::Bucket;
use tg_core::{FileError, files};
use tg_mesh::btg::Model;
use tg_mesh::stg;

#[derive(Debug, Default)]
pub(crate) struct Objects {
    lines: Vec<String>,
    /// The files that the lines name.
    models: Vec<PathBuf>,
}

impl Objects {
    pub(crate) fn read(lists: &[PathBuf]) -> Result<Self, FileError> {
        let mut objects = Self::default();
        for list in lists {
            for entry in stg::read(list)? {
                if let Some(name) = entry.model() {
                    let model = find_model(list, name)
                        .map_err(|fault| FileError::invalid(list, format!("line {}: {fault}", entry.line)))?;
                    objects.models.push(model);
                }
                objects.lines.push(entry.text);
            }
        }
        Ok(objects)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(crate) fn digest(&self) -> Result<Digest, FileError> {
        Ok(Digest::of(&(&self.lines, Digest::of_files(&self.models)?)))
    }

    /// Refuses a damaged airport, which would leave a hole in the world.
    pub(crate) fn check_models(&self) -> Result<(), FileError> {
        self.btg_models().try_for_each(|path| Model::read(path).map(drop))
    }

    pub(crate) fn btg_models(&self) -> impl Iterator<Item = &PathBuf> {
        let is_btg = |path: &&PathBuf| path.to_str().is_some_and(|name| name.trim_end_matches(".gz").ends_with(".btg"));
        self.models.iter().filter(is_btg)
    }

    /// Where the models go in the tile's `folder`.
    pub(crate) fn copies(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.models.iter().map(|model| folder.join(model.file_name().unwrap_or_default()))
    }

    /// Gives the number of models.
    pub(crate) fn copy_models(&self, folder: &Path) -> Result<usize, FileError> {
        for (model, copy) in self.models.iter().zip(self.copies(folder)) {
            files::write(&copy, &fs::read(model).map_err(|error| FileError::read(model, error))?)?;
        }
        Ok(self.models.len())
    }

    /// The text of the `.stg` file. Without `terrain` FlightGear draws open sea.
    pub(crate) fn list(&self, terrain: Option<Bucket>) -> String {
        let base = terrain.map(|bucket| format!("OBJECT_BASE {bucket}.btg"));
        base.iter().chain(&self.lines).flat_map(|line| [line, "\n"]).collect()
    }
}

#[derive(Debug, thiserror::Error)]
enum ModelError<'a> {
    #[error("the object {0:?} must lie beside its list, not in another folder")]
    Elsewhere(&'a str),
    #[error("the object {0}.gz is missing")]
    Missing(&'a str),
}

fn find_model<'a>(list: &Path, name: &'a str) -> Result<PathBuf, ModelError<'a>> {
    if name.contains(['/', '\\']) {
        return Err(ModelError::Elsewhere(name));
    }
    let candidates = [list.with_file_name(format!("{name}.gz")), list.with_file_name(name)];
    candidates.into_iter().find(|path| path.is_file()).ok_or(ModelError::Missing(name))
}
