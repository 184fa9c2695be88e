//! Elevation, polygons and airports to finished scenery tiles.
//!
//! A tile is built in two steps. Its own inputs give its *layout*, the borders between its materials, and its *rim*,
//! a summary of its four sides. Its rim and those of its neighbours then give the vertices, heights and normals along
//! its sides. Neighbours work those out from the same rims, so they meet exactly, however and whenever they are built.

mod border;
mod cache;
mod error;
mod inputs;
mod layout;
mod levelling;
mod priorities;
mod relief;
mod run;
mod scale;
mod settings;
mod tile;

pub use cache::Cache;
pub use priorities::Priorities;
pub use run::{Summary, construct, planned_files};
pub use settings::{Rebuild, Settings};
