//! Ranked polygons to one watertight mesh, and the scenery files that hold it.
//!
//! [`Shapes`] become an [`Overlay`], in which every triangle has one owner. Its [`Outline`] keeps only the edges
//! between different owners, and is triangulated again, with height nodes, into the final [`Mesh`].
//!
//! ```
//! use tg_core::lattice::Point;
//! use tg_mesh::{Overlay, Shapes};
//!
//! let square = |low, high| [(low, low), (high, low), (high, high), (low, high)].map(|(x, y)| Point::new(x, y));
//! let mut shapes = Shapes::default();
//! let pond = shapes.push([square(40, 60)]);
//! shapes.push([square(0, 100)]);
//!
//! // The first shape that covers a face owns it.
//! let overlay = Overlay::new(&shapes, |covering| covering.first().copied())?;
//! let mesh = overlay.outline().triangulate(&[], 1, |_, _| true)?;
//! assert_eq!(mesh.triangles.len(), 10);
//! assert_eq!(mesh.owners.iter().filter(|&&owner| owner == Some(pond)).count(), 2);
//! # Ok::<(), tg_mesh::MeshError>(())
//! ```

pub mod bank;
pub mod btg;
pub mod check;
mod mesh;
mod overlay;
pub mod stg;
pub mod texture;

pub use mesh::Mesh;
pub use overlay::{Edge, MeshError, Outline, Overlay, Shapes};
