//! What a run reads: its settings, the priorities, and each tile's files.

mod cache;
mod files;
mod land;
mod points;
mod priorities;
mod settings;

pub use cache::Cache;
pub(crate) use cache::InputDigests;
pub(crate) use files::{Catalogue, CliffFiles, Inputs};
pub use land::{Land, UnknownLand};
pub use points::MAX_POINTS_PER_TILE;
pub(crate) use points::PointBudget;
pub use priorities::Priorities;
pub(crate) use priorities::{Class, Rank};
pub use settings::{Rebuild, Settings};
