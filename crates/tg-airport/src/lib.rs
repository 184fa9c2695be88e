//! Airports from apt.dat: runways, pavements, paint and lights on a surface fitted to the terrain.
//!
//! [`AptDat`] cuts a file into airports, and [`build`] writes the chosen ones into a work folder. On the way, the rows
//! become an `airport`, whose `layout` and `footprint` on a `plane` are cut into one `ground` mesh. That is lifted
//! onto a fitted `surface`, gets its `paint`, `lights` and `objects`, and goes to the `store`.

mod airport;
mod apt_dat;
mod areas;
mod cells;
mod convex;
mod curve;
mod extent;
mod footprint;
mod ground;
mod layout;
mod lights;
mod model;
mod objects;
mod overlap;
mod paint;
mod pipeline;
mod plane;
mod region;
mod relief;
mod run;
mod settings;
mod site;
mod stakes;
mod store;
mod surface;
mod survey;
mod terrain;

pub use apt_dat::{AptDat, Entry, Selection};
pub use run::{Summary, build, remove};
pub use settings::Settings;
