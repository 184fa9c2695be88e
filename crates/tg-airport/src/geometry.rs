//! The geometry that all steps share. It knows nothing of airports.

mod axis;
mod border_crossings;
pub(crate) mod convex;
mod grid_index;
mod planar;
mod projection;
mod region;

pub(crate) use axis::Axis;
pub(crate) use border_crossings::BorderCrossings;
pub(crate) use grid_index::GridIndex;
pub(crate) use planar::{
    Measured, Xy, bounds, edges, from_grid, spaced_round, steps, subdivided, to_grid, whole_times,
};
pub(crate) use projection::{Projection, Rectangle, distance};
pub(crate) use region::Region;
