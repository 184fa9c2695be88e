//! The files of a tile.

pub(crate) mod btg;
pub(crate) mod stg;
mod textures;
