//! One level for a lake, found by following it through every tile that it reaches.

use std::collections::BTreeMap;

use tg_core::bucket::Bucket;

use super::survey::{Surveyed, locked};
use super::{Perimeter, Rim, Survey};
use crate::error::TileError;
use crate::layout::{LakeIndex, LakePiece};

/// Metres. Water that touches the sea and lies lower than this is a lagoon. A higher lake that seems to touch the sea
/// has only reached the end of the land cover.
const LAGOON_HEIGHT: f64 = 15.0;

/// The levels of the pieces of lakes that lie in several tiles.
pub(super) type LakeLevels = BTreeMap<(Bucket, LakeIndex), f64>;

/// A lake as far as it has been followed.
#[derive(Default)]
struct Lake {
    pieces: BTreeMap<(Bucket, LakeIndex), LakePiece>,
    unexplored: Vec<(Bucket, LakeIndex)>,
    touches_sea: bool,
    /// Its lowest height in the scenery to be matched.
    existing_level: Option<f64>,
}

impl Survey<'_> {
    /// The height of the water in one piece of a lake. Every piece gives the same.
    pub(super) fn lake_level(&self, bucket: Bucket, rim: &Rim, index: LakeIndex) -> Result<f64, TileError> {
        if let Some(&level) = locked(&self.lake_levels).get(&(bucket, index)) {
            return Ok(level);
        }
        let mut lake = Lake::default();
        lake.reach(bucket, rim, index);
        while let Some((bucket, index)) = lake.unexplored.pop() {
            if let Surveyed::Fresh { rim, .. } = &*self.tile(bucket)? {
                self.explore(&Perimeter::of(bucket), rim, index, &mut lake)?;
            }
        }
        let level = lake.level();
        if lake.pieces.len() > 1 {
            locked(&self.lake_levels).extend(lake.pieces.into_keys().map(|piece| (piece, level)));
        }
        Ok(level)
    }

    /// Looks across the sides of one tile, wherever the piece touches them.
    fn explore(&self, perimeter: &Perimeter, rim: &Rim, index: LakeIndex, lake: &mut Lake) -> Result<(), TileError> {
        let is_wet = |along| rim.contact(perimeter, along).lake == Some(index);
        let shore: Vec<_> = rim.stations().filter(|&along| is_wet(along)).map(|along| perimeter.point(along)).collect();
        if shore.is_empty() {
            return Ok(());
        }
        for bucket in perimeter.neighbourhood().into_iter().filter(|&bucket| bucket != perimeter.bucket) {
            let beyond = Perimeter::of(bucket);
            let is_shared = |along| perimeter.meet(beyond.point(along)).is_some_and(is_wet);
            let met: Vec<_> = shore.iter().filter_map(|&point| beyond.meet(point)).collect();
            // A narrower tile may lie between two of this one's stations.
            if met.is_empty() && !beyond.corners().into_iter().filter_map(|corner| beyond.along(corner)).any(is_shared)
            {
                continue;
            }
            match &*self.tile(bucket)? {
                Surveyed::Open => {}
                Surveyed::Fresh { rim, .. } => {
                    for along in rim.stations().filter(|&along| is_shared(along)).chain(met) {
                        let contact = rim.contact(&beyond, along);
                        lake.touches_sea |= contact.is_at_sea;
                        contact.lake.inspect(|&index| lake.reach(bucket, rim, index));
                    }
                }
                Surveyed::Existing(existing) => {
                    let wet = existing.0.iter().filter(|vertex| vertex.is_on_lake && is_shared(vertex.along));
                    lake.existing_level = wet.map(|vertex| vertex.height).chain(lake.existing_level).reduce(f64::min);
                }
            }
        }
        Ok(())
    }
}

impl Lake {
    fn reach(&mut self, bucket: Bucket, rim: &Rim, index: LakeIndex) {
        if self.pieces.insert((bucket, index), rim.lakes[index.0 as usize]).is_none() {
            self.unexplored.push((bucket, index));
        }
    }

    fn level(&self) -> f64 {
        let whole = LakePiece::joined(self.pieces.values().copied().collect());
        let ground = whole.ground.unwrap_or(0.0);
        let is_lagoon = (self.touches_sea || whole.touches_sea) && ground.abs() < LAGOON_HEIGHT;
        self.existing_level.unwrap_or(if is_lagoon { 0.0 } else { ground })
    }
}
