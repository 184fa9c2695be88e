//! Land cover: which material lies where in a tile. It depends on the tile's own inputs alone.

mod cliff_faces;
mod drape;
mod dry_ground;
mod gaps;
mod ranking;
mod regions;
mod shore;
mod stack;

use tg_core::bucket::Bucket;
use tg_core::lattice::Point;
use tg_core::{FileError, fit};
use tg_mesh::{Outline, Overlay};

pub(crate) use self::dry_ground::has_terrain;
use self::ranking::Ranking;
use crate::area::{Owner, Style};
use crate::error::TileError;
use crate::geometry::{Perimeter, Scale};
use crate::heights::lakes::{LakePiece, Lakes};
use crate::heights::sea::Sea;
use crate::heights::{AirportHeights, Elevation, HeightOverride};
use crate::high_sea::HighSea;
use crate::input::{Inputs, Settings};

/// The boundaries between the materials of a tile, and all else that its mesh needs from its own inputs.
pub(crate) struct Cover {
    pub(crate) outline: Outline<Owner>,
    pub(crate) styles: Vec<Style>,
    pub(crate) elevation: Elevation,
    pub(crate) airports: AirportHeights,
    pub(crate) lakes: Vec<LakePiece>,
    pub(crate) sea: Sea,
    pub(crate) high_sea: HighSea,
    /// The fitted points, and those of banks.
    pub(crate) nodes: Vec<Point>,
}

impl Cover {
    /// The cover, and the overlay that it was traced from. `None` for open sea.
    pub(crate) fn new(
        bucket: Bucket,
        inputs: &Inputs,
        settings: &Settings,
    ) -> Result<Option<(Self, Overlay<Owner>)>, TileError> {
        let (ranking, (elevation, nodes)) = rayon::join(
            || Ranking::read(bucket, inputs, settings),
            || (Elevation::read(bucket, inputs), read_nodes(bucket, inputs)),
        );
        let Some(mut ranking) = ranking? else { return Ok(None) };
        let (elevation, nodes) = (elevation?, nodes?);
        ranking.add_cliff_faces(&elevation, &settings.priorities);
        let scale = Scale::of(bucket);
        let lay = |dams: &[[Point; 4]]| -> Result<_, TileError> {
            let mut overlay = Overlay::without_hidden_edges(&ranking.shapes(&elevation, dams), |covering| {
                ranking.owner(covering, &elevation)
            })
            .map_err(TileError::meshing(bucket))?;
            ranking.settle_shores(&mut overlay, &elevation);
            gaps::fill(&mut overlay, ranking.leftover(), scale);
            let lakes = Lakes::find(&mut overlay, &elevation, scale);
            Ok((overlay, lakes))
        };
        let (mut overlay, mut lakes) = lay(&[])?;
        let dams = lakes.dams(overlay.mesh());
        if !dams.is_empty() {
            drop(overlay);
            (overlay, lakes) = lay(&dams)?;
        }
        let high_sea = HighSea::of(overlay.mesh(), &elevation, scale);
        let lakes = lakes.number(&mut overlay);
        let sea = Sea::of(bucket, overlay.mesh(), &elevation, &lakes);
        let (outline, (styles, mut airports)) = (overlay.outline(), ranking.finish());
        airports.find_t_junctions(&outline, scale);
        let nodes =
            elevation.banks.nodes(nodes, &outline, &Perimeter::of(bucket), |point| elevation.data_height(point));
        Ok(Some((Self { outline, styles, elevation, airports, lakes, sea, high_sea, nodes }, overlay)))
    }

    /// What overrides the height of each point of the outline.
    pub(crate) fn overrides(&self) -> Vec<HeightOverride> {
        let alone =
            |&point| HeightOverride { airport_height: self.airports.height(point), ..HeightOverride::default() };
        let mut overrides: Vec<_> = self.outline.points().iter().map(alone).collect();
        for edge in self.outline.edges() {
            for area in [&edge.left, &edge.right].into_iter().flatten().filter(|area| area.is_standing_water()) {
                edge.ends.into_iter().for_each(|end| overrides[end as usize] = overrides[end as usize].with(*area));
            }
        }
        overrides
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.elevation.bytes()
            + size_of_val(self.outline.points())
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
