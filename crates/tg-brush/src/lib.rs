//! Height fields to brush terrain for Quake-family maps, as GenSurf makes it.
//!
//! [`Settings`] give a [`Terrain`], which is written as a map or as a picture. Lengths are map units.
//!
//! | Module | Step |
//! |---|---|
//! | `settings` | Settings files, the facts of each game, and checks |
//! | `heights` | A wave, a formula or a height map becomes a height field |
//! | `mesh` | The height field becomes triangles or patches |
//! | `map` | The mesh becomes brushes and entities in a `.map` file |
//! | `preview` | The mesh, or a whole map, becomes a picture |
//!
//! ```
//! use tg_brush::{Game, Settings, Terrain};
//!
//! struct Log;
//! impl tg_core::report::Reporter for Log {
//!     fn warn(&self, message: &dyn std::fmt::Display) { eprintln!("warning: {message}") }
//!     fn fail(&self, error: &dyn std::fmt::Display) { eprintln!("error: {error}") }
//! }
//!
//! let mut settings = Settings::default();
//! settings.game = Game::Quake2;
//! settings.divisions = [4, 4];
//!
//! let folder = tempfile::tempdir()?;
//! let written = Terrain::new(&settings, &Log)?.write_map(&folder.path().join("hills.map"), &Log)?;
//! assert_eq!(written.brushes, 32);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod geometry;
mod heights;
mod map;
mod mesh;
#[cfg(test)]
mod mutation;
mod preview;
mod settings;

pub use error::Error;
pub use map::{MapDraft, Written};
pub use mesh::Terrain;
pub use preview::View;
pub use settings::{
    BadValues, BlendLayer, Encoding, EntityKey, FixedArea, Formula, FormulaError, Game, Level, Plane, Settings,
    Textures, Waveform,
};
