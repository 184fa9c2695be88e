//! Height fields to brush terrain for Quake-family maps, as GenSurf makes it.
//!
//! [`Settings`] give a [`Terrain`], which is written as a map or as a picture. Lengths are map units.

mod clashes;
mod compose;
mod decimate;
mod error;
mod formula;
mod game;
mod geometry;
mod heights;
mod hints;
mod limits;
mod map;
#[cfg(test)]
mod mutation;
mod names;
mod patch;
mod picture;
mod plane;
mod preview;
mod settings;
mod skybox;
mod terrain;
mod textures;

pub use error::Error;
pub use formula::{Formula, FormulaError};
pub use game::Game;
pub use map::Written;
pub use plane::Plane;
pub use settings::{BadValues, FixedArea, Settings, Waveform};
pub use terrain::Terrain;
pub use textures::Textures;
