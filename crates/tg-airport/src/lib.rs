//! Airports from apt.dat: runways, pavements, paint and lights on a surface fitted to the terrain.
//!
//! [`AptDat`] splits files into airports, and [`build`] writes the chosen ones into a work folder. The data passes
//! through five folders, in this order:
//!
//! | Folder | Step |
//! |---|---|
//! | `apt_dat` | parse the rows |
//! | `layout` | trace the shapes in plan view, and clip them into one mesh |
//! | `elevation` | fit a surface to the elevation data, lead banks back to the terrain, and drape the mesh |
//! | `model` | make the 3D model with its paint and lights, the object list, and the hole in the terrain |
//! | `output` | write the files |
//!
//! Each uses only those before it, and `geometry`. `run` takes many airports through the steps, on all threads.
//! `navdata` stands apart: it turns the rows into the files in which FlightGear looks up runways and stands.

mod apt_dat;
mod elevation;
mod geometry;
mod layout;
mod model;
mod navdata;
mod output;
mod run;
mod settings;

pub use apt_dat::{AptDat, Entry, Selection};
pub use navdata::NavData;
pub use output::beyond;
pub use run::{Summary, build, remove};
pub use settings::{Margin, MarginError, Overrides, Settings};
