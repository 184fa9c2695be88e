//! What overrides the elevation data at a point.

use serde::{Deserialize, Serialize};

use crate::area::{Area, LakeIndex};
use crate::input::Class;

/// The airport, sea and lake that touch a point. The first of them sets its height.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeightOverride {
    pub(crate) airport_height: Option<f64>,
    pub(crate) is_at_sea: bool,
    pub(crate) lake: Option<LakeIndex>,
}

impl HeightOverride {
    /// Adds an area that touches the point.
    pub(crate) fn with(self, area: Area) -> Self {
        Self { is_at_sea: self.is_at_sea || area.class == Class::Sea, lake: self.lake.or(area.lake), ..self }
    }
}
