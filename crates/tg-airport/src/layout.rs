//! Step 2: an airport in plan view, in metres. Its shapes are traced, and clipped into one mesh.

mod curve;
mod footprint;
pub(crate) mod lights;
mod mesh;
pub(crate) mod patches;
pub(crate) mod stripes;

pub(crate) use curve::Lines;
pub(crate) use footprint::Footprint;
pub(crate) use mesh::PlanMesh;
