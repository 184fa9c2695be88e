//! The height of a vertex: that of the elevation data, unless an airport, water or a road overrides it.

mod airports;
mod banks;
pub(crate) mod cliffs;
mod elevation;
pub(crate) mod lakes;
mod overrides;
pub(crate) mod rivers;
pub(crate) mod roads;
pub(crate) mod sea;
mod survey;
mod voids;

pub(crate) use airports::{AirportHeights, ON_EDGE};
pub(crate) use banks::TileBanks;
pub(crate) use elevation::Elevation;
pub(crate) use overrides::HeightOverride;
pub(crate) use survey::Basin;
pub(crate) use voids::Voids;
