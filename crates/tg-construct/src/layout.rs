//! The first step: which material lies where in a tile, from the tile's own inputs alone.

mod areas;
mod drape;
mod fixed;
mod gaps;
mod lakes;

use serde::{Deserialize, Serialize};
use tg_core::bucket::Bucket;
use tg_core::lattice::Point;
use tg_core::{FileError, fit};
use tg_mesh::{Mesh, Outline, Overlay};

use self::areas::Areas;
pub(crate) use self::areas::{Style, StyleIndex};
pub(crate) use self::fixed::{FixedHeights, ON_EDGE};
pub(crate) use self::lakes::{LakeIndex, LakePiece};
use crate::Settings;
use crate::border::{Perimeter, Rim};
use crate::error::TileError;
use crate::inputs::Inputs;
use crate::priorities::Class;
use crate::relief::Relief;
use crate::scale::Scale;

/// What a face of the tile is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) style: StyleIndex,
    pub(crate) class: Class,
    /// The lake that it is, or that it bridges.
    pub(crate) lake: Option<LakeIndex>,
    /// Whether no land lies under it. It then shows only if it turns out to cover a gap.
    is_masked: bool,
}

/// `None` is outside the tile.
pub(crate) type Owner = Option<Area>;

/// What takes a point's height out of the ground's hands, strongest first.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub(crate) fixed_height: Option<f64>,
    pub(crate) is_at_sea: bool,
    pub(crate) lake: Option<LakeIndex>,
}

impl Contact {
    /// With `area` touching the point as well.
    pub(crate) fn with(self, area: Area) -> Self {
        Self { is_at_sea: self.is_at_sea || area.class == Class::Sea, lake: self.lake.or(area.lake), ..self }
    }
}

pub(crate) struct Layout {
    pub(crate) outline: Outline<Owner>,
    pub(crate) styles: Vec<Style>,
    pub(crate) relief: Relief,
    pub(crate) fixed: FixedHeights,
    /// The fitted points.
    pub(crate) nodes: Vec<Point>,
}

impl Layout {
    /// A tile with no polygon is open sea, and has no layout.
    pub(crate) fn new(bucket: Bucket, inputs: &Inputs, settings: &Settings) -> Result<Option<(Self, Rim)>, TileError> {
        let (areas, (relief, nodes)) = rayon::join(
            || Areas::read(bucket, &inputs.polygons, settings),
            || (Relief::read(bucket, inputs), read_nodes(bucket, inputs)),
        );
        let Some(areas) = areas? else { return Ok(None) };
        let (relief, nodes) = (relief?, nodes?);
        let (scale, shapes) = (Scale::of(bucket), areas.shapes(&relief));
        let mut overlay =
            Overlay::new(&shapes, |covering| areas.owner(covering)).map_err(TileError::meshing(bucket))?;
        drop(shapes);
        gaps::fill(&mut overlay, areas.leftover(), scale);
        let lakes = lakes::number(&mut overlay, &relief, scale);
        let (outline, (styles, mut fixed)) = (overlay.outline(), areas.finish());
        fixed.find_intruders(&outline, scale);
        let layout = Self { outline, styles, relief, fixed, nodes };
        let rim = Rim::new(Perimeter::of(bucket), &layout, overlay.mesh(), lakes);
        Ok(Some((layout, rim)))
    }

    /// The contact of each point of the outline.
    pub(crate) fn contacts(&self) -> Vec<Contact> {
        let alone = |&point| Contact { fixed_height: self.fixed.height(point), ..Contact::default() };
        let mut contacts: Vec<_> = self.outline.points().iter().map(alone).collect();
        for edge in self.outline.edges() {
            for end in edge.ends {
                let contact = &mut contacts[end as usize];
                *contact = [edge.left, edge.right].into_iter().flatten().fold(*contact, Contact::with);
            }
        }
        contacts
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let grid = self.relief.grid().map_or(0, |grid| size_of_val(grid.heights()));
        grid + size_of_val(self.outline.points())
            + size_of_val(self.outline.edges())
            + size_of_val(&self.styles[..])
            + size_of_val(&self.nodes[..])
    }
}

fn read_nodes(bucket: Bucket, inputs: &Inputs) -> Result<Vec<Point>, FileError> {
    let fitted = inputs.fit.as_deref().map(fit::read).transpose()?.unwrap_or_default();
    let [low, high] = bucket.corners();
    let points = fitted.into_iter().map(|node| Point::nearest(node.place));
    Ok(points.filter(|&point| point.clamped(low, high) == point).collect())
}

/// The indices of the triangles whose class is `class`.
pub(crate) fn triangles_of(mesh: &Mesh<Owner>, class: Class) -> impl Iterator<Item = usize> {
    (0..mesh.triangles.len()).filter(move |&triangle| mesh.owners[triangle].is_some_and(|area| area.class == class))
}
