//! What is kept between runs: border summaries, and the stamps of finished tiles.

use std::path::{Path, PathBuf};

use tg_cache::Digest;
use tg_core::bucket::Bucket;
use tg_core::{FileError, grid};

use super::files::Inputs;

/// A folder of intermediate results. It never changes the output, and may be deleted or shared between processes.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    program: Digest,
}

/// The digests of all that a tile's cover and border summary depend on.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct InputDigests {
    pub(crate) program: Digest,
    pub(crate) rules: Digest,
    pub(crate) elevation: Digest,
    pub(crate) polygons: Digest,
}

impl Cache {
    /// A cache in `folder`. `program` identifies the running code: entries that another program stored are ignored.
    pub fn new(folder: PathBuf, program: &str) -> Self {
        Self { folder, program: Digest::of(&program) }
    }

    /// Its folder, where a program that uses the ground may keep its own stamps.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn file(&self, bucket: Bucket, kind: &str) -> PathBuf {
        bucket.file(&self.folder.join("tiles"), kind)
    }

    /// `rules` is the digest of the settings.
    pub(crate) fn digests(&self, inputs: &Inputs, rules: Digest) -> Result<InputDigests, FileError> {
        let grids = inputs.grid.iter().chain(inputs.cliffs.grids_around.iter().map(|(_, path)| path));
        let mut elevation: Vec<PathBuf> = grids.flat_map(|path| grid::files_of(path)).collect();
        elevation.extend(inputs.fit.iter().chain(&inputs.cliffs.lines).chain(&inputs.banks).cloned());
        Ok(InputDigests {
            program: self.program,
            rules,
            elevation: Digest::of_files(&elevation)?,
            polygons: Digest::of_files(&inputs.polygons)?,
        })
    }
}
