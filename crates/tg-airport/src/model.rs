//! Step 4: the 3D model of an airport, its objects, and its hole and clearing in the terrain.

pub(crate) mod areas;
mod btg;
pub(crate) mod objects;
pub(crate) mod paint;

pub(crate) use btg::Scene;
use tg_core::bucket::Bucket;
use tg_mesh::btg::Model;

use self::areas::Parts;
use crate::elevation::Coverage;

/// All that is written for one airport.
pub(crate) struct Product {
    pub(crate) home: Bucket,
    pub(crate) model: Model,
    /// The lines that follow the model's in the object list.
    pub(crate) objects: Vec<String>,
    /// The parts of its hole, then of its clearing.
    pub(crate) areas: Parts,
    pub(crate) elevation: Coverage,
}
