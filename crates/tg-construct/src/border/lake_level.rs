//! One level for a lake, found by following it through every tile that it reaches.

use std::collections::BTreeMap;
use std::sync::Mutex;

use tg_core::bucket::Bucket;

use super::neighbours::{Neighbour, Neighbours, locked};
use super::summary::BorderSummary;
use crate::area::LakeIndex;
use crate::error::TileError;
use crate::geometry::Perimeter;
use crate::heights::Basin;
use crate::heights::lakes::{LakePiece, are_apart};

/// Metres. Water that touches the sea and lies less than this above it is a lagoon. A higher lake that seems to touch
/// the sea has only reached the end of the land cover.
const LAGOON_HEIGHT: f64 = 15.0;

/// Square metres. Smaller water that touches the sea is a cove, however high the data puts a steep shore.
const COVE_AREA: f64 = 20_000.0;

/// Finds the levels of lakes, and remembers those of lakes that lie in several tiles.
pub(crate) struct LakeLevels<'a> {
    neighbours: &'a Neighbours<'a>,
    known: Mutex<BTreeMap<(Bucket, LakeIndex), f64>>,
}

/// The pieces of a lake that have been found so far.
#[derive(Default)]
struct Lake {
    pieces: BTreeMap<(Bucket, LakeIndex), LakePiece>,
    pending: Vec<(Bucket, LakeIndex)>,
    /// The level of the sea that it touches.
    sea: Option<f64>,
    /// Its lowest height in the scenery to be matched.
    existing_level: Option<f64>,
}

impl<'a> LakeLevels<'a> {
    pub(crate) fn new(neighbours: &'a Neighbours<'a>) -> Self {
        Self { neighbours, known: Mutex::default() }
    }

    /// The height of the water in one piece of a lake. It is the same for every piece.
    pub(super) fn level(&self, bucket: Bucket, summary: &BorderSummary, index: LakeIndex) -> Result<f64, TileError> {
        if let Some(&level) = locked(&self.known).get(&(bucket, index)) {
            return Ok(level);
        }
        let mut lake = Lake::default();
        lake.add(bucket, summary, index);
        while let Some((bucket, index)) = lake.pending.pop() {
            if let Neighbour::New { summary, .. } = &*self.neighbours.tile(bucket)? {
                self.cross_borders(&Perimeter::of(bucket), summary, index, &mut lake)?;
            }
        }
        let level = lake.level();
        if lake.pieces.len() > 1 {
            locked(&self.known).extend(lake.pieces.into_keys().map(|piece| (piece, level)));
        }
        Ok(level)
    }

    /// Adds the pieces in neighbouring tiles that touch this piece.
    fn cross_borders(
        &self,
        perimeter: &Perimeter,
        summary: &BorderSummary,
        index: LakeIndex,
        lake: &mut Lake,
    ) -> Result<(), TileError> {
        let is_wet = |along| summary.overrides(perimeter, along).lake == Some(index);
        let basin = summary.lakes[index.0 as usize].basin;
        let joins = |other: &LakePiece| basin.zip(other.basin).is_none_or(|(one, other)| !are_apart(&one, &other));
        let shore: Vec<_> =
            summary.vertices().filter(|&along| is_wet(along)).map(|along| perimeter.point(along)).collect();
        if shore.is_empty() {
            return Ok(());
        }
        for bucket in perimeter.neighbourhood().into_iter().filter(|&bucket| bucket != perimeter.bucket) {
            let beyond = Perimeter::of(bucket);
            let is_shared = |along| perimeter.along_wrapped(beyond.point(along)).is_some_and(is_wet);
            let met: Vec<_> = shore.iter().filter_map(|&point| beyond.along_wrapped(point)).collect();
            // A narrower tile may lie between two of this one's vertices.
            if met.is_empty() && !beyond.corners().into_iter().filter_map(|corner| beyond.along(corner)).any(is_shared)
            {
                continue;
            }
            match &*self.neighbours.tile(bucket)? {
                Neighbour::OpenSea => {}
                Neighbour::New { summary, .. } => {
                    for along in summary.vertices().filter(|&along| is_shared(along)).chain(met) {
                        let overrides = summary.overrides(&beyond, along);
                        if overrides.is_at_sea {
                            lake.touch(summary.sea.level);
                        }
                        if let Some(index) = overrides.lake.filter(|index| joins(&summary.lakes[index.0 as usize])) {
                            lake.add(bucket, summary, index);
                        }
                    }
                }
                Neighbour::Existing(existing) => {
                    let wet = existing.0.iter().filter(|vertex| vertex.is_on_lake && is_shared(vertex.along));
                    lake.existing_level = wet.map(|vertex| vertex.height).chain(lake.existing_level).reduce(f64::min);
                }
            }
        }
        Ok(())
    }
}

impl Lake {
    fn add(&mut self, bucket: Bucket, summary: &BorderSummary, index: LakeIndex) {
        let piece = summary.lakes[index.0 as usize];
        if self.pieces.insert((bucket, index), piece).is_none() {
            self.pending.push((bucket, index));
        }
        if piece.touches_sea {
            self.touch(summary.sea.level);
        }
    }

    fn touch(&mut self, sea: f64) {
        self.sea = Some(self.sea.map_or(sea, |known| known.min(sea)));
    }

    fn level(&self) -> f64 {
        let own = Basin::joined(self.pieces.values().filter_map(|piece| piece.basin));
        let lagoon =
            self.sea.filter(|sea| own.is_none_or(|own| own.level() < sea + LAGOON_HEIGHT || own.area() < COVE_AREA));
        self.existing_level.or(lagoon).or(own.map(|own| own.level())).unwrap_or(0.0)
    }
}
