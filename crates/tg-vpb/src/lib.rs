//! FlightGear's World Scenery 3.0: for each square degree, a tree of height grids with pictures of land classes.
//!
//! The ground is that of `tg-construct`, sampled. So both kinds of scenery have the same coasts, lakes and banks.
//!
//! | Module | Step |
//! |---|---|
//! | `lines` | Finds the centre lines of roads, railways and rivers |
//! | `sample` | Samples a tile's mesh: heights, land classes and water |
//! | `airports` | Sets the ground just under the airports |
//! | `levels` | Joins the samples of a cell, and makes its coarser levels |
//! | `tree` | Cuts the levels into the files of the tree, which `osgb` encodes |
//! | `store` | Writes them, loose or zipped |
//! | `stored` | Reads a cell back |

mod airports;
mod cell;
mod class;
mod levels;
mod lines;
mod osgb;
mod raster;
mod run;
mod sample;
mod scan;
mod store;
mod stored;
mod table;
mod tile;
mod tree;
mod water;

pub use cell::{Cell, TileId};
pub use class::LandClass;
pub use lines::Line;
pub use raster::Raster;
pub use run::{CellSettings, CellSummary, build};
pub use store::remove;
pub use stored::StoredCell;
pub use table::ClassTable;
pub use tile::Tile;
pub use water::WaterMask;
