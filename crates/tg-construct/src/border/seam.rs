//! The vertices on a tile's perimeter, with their heights and normals.
//!
//! Each follows from the tiles that touch that point, taken in the order of their indices, and from the neighbours that
//! those have in common. So all of those tiles arrive at the same values.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{EnuFrame, Vector};
use tg_core::lattice::Point;

use super::crossings::Crossings;
use super::lake_level::LakeLevels;
use super::neighbours::{Neighbour, Neighbours};
use super::summary::BorderSummary;
use crate::area::LakeIndex;
use crate::error::TileError;
use crate::geometry::{Along, Perimeter};
use crate::heights::sea::Sea;
use crate::input::InputDigests;

/// Metres. A lower step in a lake may slope over its whole triangles.
const DAM_HEIGHT: f64 = 2.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SeamVertex {
    pub(crate) along: Along,
    pub(crate) height: f64,
    normal: [f64; 3],
    /// Whether the existing tile beyond has an edge here, but no vertex.
    pub(crate) is_t_junction: bool,
    /// Whether a river flows into the tile here.
    pub(crate) is_inlet: bool,
}

impl SeamVertex {
    fn new(along: Along, height: f64, Vector { x, y, z }: Vector) -> Self {
        Self { along, height, normal: [x, y, z], is_t_junction: false, is_inlet: false }
    }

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
    /// The stretches of the perimeter where a lake meets other water at another level.
    pub(crate) dams: Vec<[Along; 2]>,
    /// The seas, its own among them, whose beds reach into its land.
    seas: Vec<Sea>,
}

/// What is the same along a stretch of the perimeter that the same tiles touch.
struct Shared {
    crossings: Crossings,
    /// Those that all of these tiles have in their neighbourhoods.
    seas: Vec<Sea>,
}

type SharedByTiles = BTreeMap<Vec<Bucket>, Shared>;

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
        let mut shared = SharedByTiles::new();
        let vertices = around.places(summary.vertices()).into_iter().map(|along| around.vertex(along, &mut shared));
        let seas = around.tiles.iter().filter_map(|(_, tile)| tile.summary()?.sea.reaching(&own));
        let lake_levels = (0..summary.lakes.len() as u32).map(|index| lakes.level(bucket, summary, LakeIndex(index)));
        let vertices: Vec<SeamVertex> = vertices.collect::<Result<_, _>>()?;
        let lake_levels: Vec<f64> = lake_levels.collect::<Result<_, _>>()?;
        let is_off_level = |vertex: &SeamVertex| {
            let lake = summary.overrides(&own, vertex.along).lake;
            lake.is_some_and(|lake| (lake_levels[lake.0 as usize] - vertex.height).abs() > DAM_HEIGHT)
        };
        let stretches = vertices.iter().zip(vertices.iter().cycle().skip(1));
        let dams = stretches.filter(|(from, to)| is_off_level(from) && is_off_level(to));
        let dams = dams.map(|(from, to)| [from.along, to.along]).collect();
        Ok(Some(Self { digests: *digests, vertices, lake_levels, dams, seas: seas.collect() }))
    }

    pub(crate) fn lake_level(&self, lake: LakeIndex) -> f64 {
        self.lake_levels[lake.0 as usize]
    }

    /// The height of land where the data has `ground`.
    pub(crate) fn above_sea_bed(&self, point: Point, ground: f64) -> f64 {
        Sea::lifted(&self.seas, point, ground)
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

    fn vertex(&self, along: Along, shared: &mut SharedByTiles) -> Result<SeamVertex, TileError> {
        let point = self.own.point(along);
        let existing = self.touching(point).find_map(|(perimeter, tile, there)| match tile {
            Neighbour::Existing(existing) => {
                Some((existing.surface(perimeter, there)?, existing.vertex_at(perimeter, there).is_none()))
            }
            _ => None,
        });
        let Some(((height, normal), is_unmatched)) = existing else { return self.agreed_vertex(along, shared) };
        let is_t_junction = is_unmatched && !self.own.corners().contains(&point);
        Ok(SeamVertex { is_t_junction, ..SeamVertex::new(along, height, normal) })
    }

    fn touching(&self, point: Point) -> impl Iterator<Item = (&Perimeter, &Neighbour, Along)> {
        self.tiles
            .iter()
            .filter_map(move |(perimeter, tile)| Some((perimeter, &**tile, perimeter.along_wrapped(point)?)))
    }

    /// Where only new tiles touch.
    fn agreed_vertex(&self, along: Along, shared: &mut SharedByTiles) -> Result<SeamVertex, TileError> {
        let point = self.own.point(along);
        let tiles: Vec<(&Perimeter, &BorderSummary, Along)> = self
            .touching(point)
            .filter_map(|(perimeter, tile, there)| Some((perimeter, tile.summary()?, there)))
            .collect();
        let (mut airport, mut sea, mut lake) = (None, None, None);
        let (mut sum, mut count) = ([0.0; 3], 0);
        for &(perimeter, summary, there) in &tiles {
            let overrides = summary.overrides(perimeter, there);
            airport = airport.or(overrides.airport_height);
            sea = overrides.is_at_sea.then_some(summary.sea.level).into_iter().chain(sea).reduce(f64::min);
            if let (None, Some(index)) = (lake, overrides.lake) {
                lake = Some(self.lakes.level(perimeter.bucket, summary, index)?);
            }
            if let Some(ground) = summary.ground(perimeter, there) {
                (sum, count) = ([0, 1, 2].map(|part| sum[part] + ground[part]), count + 1);
            }
        }
        if let (0, Some(&(perimeter, summary, there))) = (count, tiles.first()) {
            // Without any grid the ground is at 0, but an airport still has its banks.
            sum[0] = summary.banks.height(perimeter.point(there), 0.0);
        }
        let [ground, east, north] = sum.map(|total| total / f64::from(count.max(1)));
        let (first, there) = tiles.first().map_or((self.own, along), |&(&first, _, there)| (first, there));
        let sharing = tiles.iter().map(|(perimeter, ..)| perimeter.bucket).collect();
        let Shared { crossings, seas } = shared.entry(sharing).or_insert_with(|| self.shared(first, &tiles));
        let ground = crossings.height(there, ground);
        let (water, land) = (sea.or(lake), Sea::lifted(seas, point, ground));
        let tilt = if water.is_some() || land != ground { 0.0 } else { -1.0 };
        let normal = EnuFrame::new(point.lon_lat()).direction(tilt * east, tilt * north, 1.0);
        let is_inlet = crossings.source(there).is_some_and(|source| source != self.own.bucket);
        Ok(SeamVertex { is_inlet, ..SeamVertex::new(along, airport.or(water).unwrap_or(land), normal) })
    }

    fn shared(&self, first: Perimeter, touching: &[(&Perimeter, &BorderSummary, Along)]) -> Shared {
        let reaches: Vec<_> = touching.iter().map(|&(&perimeter, tile, _)| (perimeter, &tile.reaches[..])).collect();
        let is_common = |bucket: Bucket| touching.iter().all(|(tile, ..)| tile.neighbourhood().contains(&bucket));
        let seas = self.tiles.iter().filter_map(|(perimeter, tile)| {
            tile.summary()?.sea.reaching(&first).filter(|_| is_common(perimeter.bucket))
        });
        Shared { crossings: Crossings::new(first, &reaches), seas: seas.collect() }
    }
}
