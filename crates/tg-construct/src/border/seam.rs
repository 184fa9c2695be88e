//! The vertices on a tile's perimeter, with their heights and normals.
//!
//! Each follows from the tiles that touch that point, taken in the order of their indices, and from nothing else.
//! So all of those tiles arrive at the same values.

use std::sync::Arc;

use serde::Serialize;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{EnuFrame, Vector};
use tg_core::lattice::Point;

use super::lake_level::LakeLevels;
use super::neighbours::{Neighbour, Neighbours};
use crate::area::LakeIndex;
use crate::error::TileError;
use crate::geometry::{Along, Perimeter};
use crate::input::InputDigests;

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SeamVertex {
    pub(crate) along: Along,
    pub(crate) height: f64,
    normal: [f64; 3],
    /// Whether the existing tile beyond has an edge here, but no vertex.
    pub(crate) is_t_junction: bool,
}

impl SeamVertex {
    pub(crate) fn normal(&self) -> Vector {
        let [x, y, z] = self.normal;
        Vector::new(x, y, z)
    }
}

/// What a tile's mesh takes from its neighbours. The mesh depends on nothing else but the tile's own inputs.
#[derive(Debug, Serialize)]
pub(crate) struct Seam {
    /// The digests of the tile's own inputs.
    pub(crate) digests: InputDigests,
    /// In order around the perimeter.
    pub(crate) vertices: Vec<SeamVertex>,
    lake_levels: Vec<f64>,
}

struct Neighbourhood<'a> {
    lakes: &'a LakeLevels<'a>,
    own: Perimeter,
    tiles: Vec<(Perimeter, Arc<Neighbour>)>,
}

impl Seam {
    /// `None` for a tile with no polygons.
    pub(crate) fn new(bucket: Bucket, neighbours: &Neighbours, lakes: &LakeLevels) -> Result<Option<Self>, TileError> {
        let Neighbour::New { summary, digests } = &*neighbours.tile(bucket)? else { return Ok(None) };
        let own = Perimeter::of(bucket);
        let tiles = own.neighbourhood().into_iter().map(|bucket| Ok((Perimeter::of(bucket), neighbours.tile(bucket)?)));
        let around = Neighbourhood { lakes, own, tiles: tiles.collect::<Result<_, TileError>>()? };
        let vertices = around.places(summary.vertices()).into_iter().map(|along| around.vertex(along));
        let lake_levels = (0..summary.lakes.len() as u32).map(|index| lakes.level(bucket, summary, LakeIndex(index)));
        Ok(Some(Self {
            digests: *digests,
            vertices: vertices.collect::<Result<_, _>>()?,
            lake_levels: lake_levels.collect::<Result<_, _>>()?,
        }))
    }

    pub(crate) fn lake_level(&self, lake: LakeIndex) -> f64 {
        self.lake_levels[lake.0 as usize]
    }

    pub(crate) fn vertex_at(&self, along: Along) -> Option<&SeamVertex> {
        self.vertices.binary_search_by_key(&along, |vertex| vertex.along).ok().map(|index| &self.vertices[index])
    }

    /// The vertices after `start` and before `end`, anticlockwise. The two lie on one side.
    pub(crate) fn vertices_between(&self, start: Along, end: Along) -> impl DoubleEndedIterator<Item = &SeamVertex> {
        let onward = &self.vertices[self.vertices.partition_point(|vertex| vertex.along <= start)..];
        // The last stretch ends where the loop began.
        onward[..onward.partition_point(|vertex| vertex.along < end || end <= start)].iter()
    }
}

impl Neighbourhood<'_> {
    /// The places on the perimeter where this tile or a neighbour needs a vertex.
    fn places(&self, own_vertices: impl Iterator<Item = Along>) -> Vec<Along> {
        let own_vertices: Vec<Along> = own_vertices.collect();
        let mut places = own_vertices.clone();
        for (perimeter, tile) in &self.tiles {
            let here = |along| self.own.along_wrapped(perimeter.point(along));
            match &**tile {
                Neighbour::OpenSea => {}
                Neighbour::New { summary, .. } => places.extend(summary.vertices().filter_map(here)),
                Neighbour::Existing(existing) => {
                    // The same vertex, moved by the file's rounding, is not added again.
                    let shared =
                        own_vertices.iter().filter_map(|&along| perimeter.along_wrapped(self.own.point(along)));
                    let known: Vec<Along> =
                        shared.filter_map(|along| Some(existing.vertex_at(perimeter, along)?.along)).collect();
                    places.extend(
                        existing
                            .0
                            .iter()
                            .map(|vertex| vertex.along)
                            .filter(|along| !known.contains(along))
                            .filter_map(here),
                    );
                }
            }
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    fn vertex(&self, along: Along) -> Result<SeamVertex, TileError> {
        let point = self.own.point(along);
        let existing = self.touching(point).find_map(|(perimeter, tile, there)| match tile {
            Neighbour::Existing(existing) => {
                Some((existing.surface(perimeter, there)?, existing.vertex_at(perimeter, there).is_none()))
            }
            _ => None,
        });
        let ((height, Vector { x, y, z }), is_unmatched) = match existing {
            Some(matched) => matched,
            None => (self.agreed_surface(point)?, false),
        };
        Ok(SeamVertex {
            along,
            height,
            normal: [x, y, z],
            is_t_junction: is_unmatched && !self.own.corners().contains(&point),
        })
    }

    fn touching(&self, point: Point) -> impl Iterator<Item = (&Perimeter, &Neighbour, Along)> {
        self.tiles
            .iter()
            .filter_map(move |(perimeter, tile)| Some((perimeter, &**tile, perimeter.along_wrapped(point)?)))
    }

    /// The height and normal where only new tiles touch.
    fn agreed_surface(&self, point: Point) -> Result<(f64, Vector), TileError> {
        let (mut airport, mut is_at_sea, mut lake) = (None, false, None);
        let (mut sum, mut count) = ([0.0; 3], 0);
        for (perimeter, tile, there) in self.touching(point) {
            let Neighbour::New { summary, .. } = tile else { continue };
            let overrides = summary.overrides(perimeter, there);
            (airport, is_at_sea) = (airport.or(overrides.airport_height), is_at_sea || overrides.is_at_sea);
            if let (None, Some(index)) = (lake, overrides.lake) {
                lake = Some(self.lakes.level(perimeter.bucket, summary, index)?);
            }
            if let Some(ground) = summary.ground(perimeter, there) {
                (sum, count) = ([0, 1, 2].map(|part| sum[part] + ground[part]), count + 1);
            }
        }
        let [ground, east, north] = sum.map(|total| total / f64::from(count.max(1)));
        let water = is_at_sea.then_some(0.0).or(lake);
        let tilt = if water.is_some() { 0.0 } else { -1.0 };
        Ok((
            airport.or(water).unwrap_or(ground),
            EnuFrame::new(point.lon_lat()).direction(tilt * east, tilt * north, 1.0),
        ))
    }
}
