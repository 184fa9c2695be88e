//! Why a tile was not built.

use std::sync::Arc;

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_mesh::MeshError;

/// The causes are in `Arc`s because one damaged file may fail all the tiles around it.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum TileError {
    #[error(transparent)]
    File(Arc<FileError>),
    #[error("the polygons of tile {0} cannot be meshed: {1}")]
    Mesh(Bucket, Arc<MeshError>),
}

impl TileError {
    pub(crate) fn meshing(bucket: Bucket) -> impl Fn(MeshError) -> Self {
        move |error| Self::Mesh(bucket, error.into())
    }
}

impl From<FileError> for TileError {
    fn from(error: FileError) -> Self {
        Self::File(error.into())
    }
}
