//! What owns each face of a tile: its material, its class and its lake.

use serde::{Deserialize, Serialize};
use tg_core::polygon::Texture;
use tg_mesh::Mesh;

use crate::input::{Class, Rank};

/// What a face of the tile is. Adjacent faces with equal areas merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) style: StyleIndex,
    pub(crate) class: Class,
    /// The lake that the face belongs to. For a road or a stream, the lake beneath it.
    pub(crate) lake: Option<LakeIndex>,
    /// Whether water runs there, in the open or under a bridge.
    pub(crate) is_on_river: bool,
    /// Whether it lies outside the land mask. It then shows only where it covers a gap between land polygons.
    pub(crate) is_masked: bool,
    pub(crate) shore: Shore,
}

impl Area {
    /// Whether it is sea or lake, or a bridge over a lake.
    pub(crate) fn is_standing_water(&self) -> bool {
        self.class == Class::Sea || self.lake.is_some()
    }
}

/// What is still to be decided between land and sea. In a finished cover all is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shore {
    Settled,
    /// Land by a coastline.
    Coastline,
    /// Water that may be sea or lake: where no coastline tells, on the land side of one, and on the sea side.
    Water,
    WaterOnLand,
    OffshoreWater,
    /// Land by its cover or its height, on the sea side of a coastline.
    OffshoreLand,
    /// No higher than the sea, and nothing else is known of it.
    LowGround,
}

/// `None` is outside the tile.
pub(crate) type Owner = Option<Area>;

/// The area, unless it is outside the tile or a hole for an airport.
pub(crate) fn drawn(owner: Owner) -> Option<Area> {
    owner.filter(|area| area.class != Class::Hole)
}

/// The indices of the triangles whose class `is_wanted` accepts.
pub(crate) fn triangles_of(mesh: &Mesh<Owner>, is_wanted: impl Fn(Class) -> bool) -> impl Iterator<Item = usize> {
    (0..mesh.triangles.len()).filter(move |&triangle| mesh.owners[triangle].is_some_and(|area| is_wanted(area.class)))
}

/// A material, and how its texture is laid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub(crate) rank: Rank,
    pub(crate) texture: Texture,
}

/// An index into a tile's styles, which are sorted by priority. That of uncovered ground and those of cliffs come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StyleIndex(pub(crate) u32);

impl StyleIndex {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An index into a tile's lake pieces or, until those are numbered, its polygons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LakeIndex(pub(crate) u32);
