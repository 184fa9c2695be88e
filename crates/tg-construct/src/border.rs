//! How neighbouring tiles agree on the sides that they share.
//!
//! Each tile's cover is reduced to a summary of its border. The summaries of all tiles that touch a point then give
//! the seam there: the vertex, its height and its normal.

mod approaches;
mod crossings;
mod existing;
mod lake_level;
mod neighbours;
mod profile;
mod seam;
mod summary;

pub(crate) use lake_level::LakeLevels;
pub(crate) use neighbours::Neighbours;
pub(crate) use seam::{Seam, SeamVertex};
