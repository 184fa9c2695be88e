//! Why a raster cannot be used as land cover.

use std::path::Path;

use tg_core::FileError;
use tg_vector::cover::MAX_CLASS;

use crate::messages::Failure;
use crate::raster::error::RasterError;
use crate::secrets::Secrets;

/// It prints as the rest of a sentence that starts with the raster's name.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum CoverError {
    #[error("{0}")]
    Raster(String),
    #[error("is no raster of classes: it has {0} bands, as a picture does; land cover has one")]
    Bands(usize),
    #[error("is no raster of classes: it holds the value {0}, and classes are whole numbers up to {MAX_CLASS}")]
    NoClass(f32),
    #[error("is cut short or damaged: {0}")]
    Damaged(String),
    #[error("holds no raster of land cover")]
    NoCover,
}

impl CoverError {
    /// The name of a dataset may be a connection string, whose password must not show.
    pub(super) fn of(self, name: &Path) -> FileError {
        let name = name.to_string_lossy();
        let secrets = Secrets::of(&name);
        FileError::invalid(Path::new(&secrets.hide(&name)), secrets.hide(&self.to_string()))
    }
}

impl From<RasterError> for CoverError {
    fn from(error: RasterError) -> Self {
        Self::Raster(error.to_string())
    }
}

impl From<Failure> for CoverError {
    fn from(failure: Failure) -> Self {
        Self::Raster(failure.to_string())
    }
}
