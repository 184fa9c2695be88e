//! Elevation, polygons and airports to finished scenery tiles.
//!
//! The data of a tile passes through these modules:
//!
//! | Module | Step |
//! |---|---|
//! | `input` | The settings, the priorities and the tile's files |
//! | `cover` | Ranks the polygons and overlays them, so that each face has one material, and tells land from sea |
//! | `border` | Agrees with the neighbours on the vertices, heights and normals of shared sides |
//! | `mesh` | Triangulates the faces with the fitted points, and removes T-junctions |
//! | `output` | Writes the `.btg` and `.stg` files |
//!
//! `heights` has the rules for the height of a vertex, which the middle three steps apply. `cover` needs only the tile's
//! own inputs, and `border` only a summary of each neighbour's cover. So tiles meet exactly, however and whenever they
//! are built.

mod area;
mod border;
mod cover;
mod error;
mod geometry;
mod heights;
mod high_sea;
mod input;
mod mesh;
mod objects;
mod output;
mod rectify;
mod region;
mod run;
mod tile;

pub use input::{Cache, Land, MAX_POINTS_PER_TILE, Priorities, Rebuild, Settings, UnknownLand};
pub use objects::{airport_models, place_objects};
pub use rectify::rectify;
pub use region::{Ground, Region, RegionError};
pub use run::{Summary, construct, planned_files};
