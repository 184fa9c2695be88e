//! Ranked polygons to one watertight mesh, and the scenery files that hold it.
//!
//! [`Shapes`] become an [`Overlay`], in which every triangle has one owner. Its [`Outline`] keeps only the edges
//! between different owners, and is triangulated again, with height nodes, into the final [`Mesh`].

pub mod btg;
pub mod check;
mod mesh;
mod overlay;
pub mod stg;
pub mod texture;

pub use mesh::Mesh;
pub use overlay::{Edge, MeshError, Outline, Overlay, Shapes};
