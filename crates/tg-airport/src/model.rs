//! Step 4: the 3D model of an airport, its objects, and its hole, clearing and banks in the terrain.

pub(crate) mod areas;
pub(crate) mod banks;
mod btg;
pub(crate) mod objects;
pub(crate) mod paint;

pub(crate) use btg::Scene;
use tg_core::bucket::Bucket;
use tg_mesh::bank::GradedRing;
use tg_mesh::btg::Model;

use self::areas::Parts;
use crate::elevation::{Coverage, Remark};

/// All that is written for one airport.
pub(crate) struct Product {
    pub(crate) home: Bucket,
    pub(crate) model: Model,
    /// The lines that follow the model's in the object list.
    pub(crate) objects: Vec<String>,
    /// The parts of its hole, then of its clearing.
    pub(crate) areas: Parts,
    /// Its outline, and the buckets that its banks reach.
    pub(crate) banks: (Vec<GradedRing>, Vec<Bucket>),
    pub(crate) elevation: Coverage,
    pub(crate) remark: Option<Remark>,
}
