//! Step 3: heights. A smooth surface is fitted to the elevation data, banks lead from it back to the terrain, and the
//! mesh is draped over both.

mod dem;
mod draped;
mod earthworks;
mod grading;
mod profile;
mod surface;

pub(crate) use dem::{Coverage, Dem};
pub(crate) use draped::DrapedMesh;
pub(crate) use earthworks::{Earthworks, STATION_SPACING};
pub(crate) use grading::{Grading, Remark};
