//! Step 3: heights. A smooth surface is fitted to the elevation data, and the mesh is draped over it.

mod dem;
mod draped;
mod surface;

pub(crate) use dem::{Coverage, Dem};
pub(crate) use draped::DrapedMesh;
pub(crate) use surface::Surface;
