//! What is kept between runs: rims, and the stamps of finished tiles.

use std::path::PathBuf;

use tg_cache::Digest;
use tg_core::FileError;
use tg_core::bucket::Bucket;

use crate::Settings;
use crate::inputs::Inputs;

/// A folder of intermediate results. It never changes the output, and may be deleted or shared between processes.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    program: Digest,
}

/// The digests of all that a tile's layout and rim depend on.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct Origin {
    pub(crate) program: Digest,
    pub(crate) rules: Digest,
    pub(crate) elevation: Digest,
    pub(crate) polygons: Digest,
}

impl Cache {
    /// A cache in `folder`. `program` identifies the running code: what other code stored is not used.
    pub fn new(folder: PathBuf, program: &str) -> Self {
        Self { folder, program: Digest::of(&program) }
    }

    pub(crate) fn file(&self, bucket: Bucket, kind: &str) -> PathBuf {
        bucket.file(&self.folder.join("tiles"), kind)
    }

    pub(crate) fn origin(&self, inputs: &Inputs, settings: &Settings) -> Result<Origin, FileError> {
        let elevation: Vec<PathBuf> = inputs.grid.iter().chain(&inputs.fit).chain(&inputs.cliffs).cloned().collect();
        Ok(Origin {
            program: self.program,
            rules: Digest::of(&(settings.priorities.content(), settings.ignores_landmass, settings.time)),
            elevation: Digest::of_files(&elevation)?,
            polygons: Digest::of_files(&inputs.polygons)?,
        })
    }
}
