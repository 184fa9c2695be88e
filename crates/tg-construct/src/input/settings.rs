//! What a run reads, and where it writes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tg_cache::Digest;
use tg_core::bucket::Bucket;

use super::cache::Cache;
use super::land::Land;
use super::priorities::Priorities;

/// The settings of [`construct`](crate::construct).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The folders of grids, polygons and airports. The first that has a tile's grid supplies it.
    pub load_dirs: Vec<PathBuf>,
    /// Where the tiles' folders go.
    pub output_dir: PathBuf,
    /// Which area type shows where polygons overlap.
    pub priorities: Priorities,
    /// Whether lakes, streams and roads also show where no land lies under them.
    pub ignores_landmass: bool,
    /// What is land where no polygon says so.
    pub land: Land,
    /// Finished scenery that the new tiles must meet.
    pub match_dir: Option<PathBuf>,
    /// Tiles that other runs build anew. Like those of this run, they are not matched.
    pub replaced_tiles: Vec<Bucket>,
    /// Tiles that get no terrain, whatever their inputs. Their neighbours do not slope down to meet them.
    pub absent_tiles: BTreeSet<Bucket>,
    /// Which tiles are written.
    pub rebuild: Rebuild,
    /// Where to keep intermediate results for later runs.
    pub cache: Option<Cache>,
    /// The time of writing to store in the tiles, in Unix seconds.
    pub time: u32,
}

impl Settings {
    /// The built-in priorities, a land mask, nothing to match and no cache.
    pub fn new(load_dirs: Vec<PathBuf>, output_dir: PathBuf) -> Self {
        Self {
            load_dirs,
            output_dir,
            priorities: Priorities::default(),
            ignores_landmass: false,
            land: Land::default(),
            match_dir: None,
            replaced_tiles: Vec::new(),
            absent_tiles: BTreeSet::new(),
            rebuild: Rebuild::All,
            cache: None,
            time: 0,
        }
    }

    /// The digest of the settings that affect a tile's content.
    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&(self.priorities.content(), self.ignores_landmass, self.land, self.time))
    }
}

/// Which tiles are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rebuild {
    /// All of them.
    All,
    /// Those that the cache does not show to be up to date.
    Stale,
    /// None; the summary lists the stale ones as if they had been.
    DryRun,
}
