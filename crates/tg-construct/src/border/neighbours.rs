//! The borders of the tiles being built and of their neighbours, loaded on demand and kept while they are needed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tg_cache::Digest;
use tg_core::bucket::Bucket;

use super::existing::ExistingBorder;
use super::summary::BorderSummary;
use crate::cover::{Cover, has_terrain};
use crate::error::TileError;
use crate::geometry::Perimeter;
use crate::high_sea::HighSea;
use crate::input::{Catalogue, InputDigests, Inputs, Land, Settings};

/// Memory, for each thread, for covers that are kept until their tile is meshed. Those that do not fit are made again.
const KEPT_BYTES_PER_THREAD: usize = 64 << 20;

/// The extension of a border summary in the cache. Under another, the entries of earlier releases would pile up.
const CACHE_EXTENSION: &str = "rim";

/// A tile as its neighbours see it.
pub(super) enum Neighbour {
    /// It has nothing to draw.
    OpenSea,
    /// It is built from the load directories, now or at another time.
    New { summary: Box<BorderSummary>, digests: InputDigests },
    /// It is in the scenery to be matched.
    Existing(ExistingBorder),
}

impl Neighbour {
    pub(super) fn summary(&self) -> Option<&BorderSummary> {
        match self {
            Self::New { summary, .. } => Some(summary),
            _ => None,
        }
    }
}

type Slot = Result<Arc<Neighbour>, TileError>;

pub(crate) struct Neighbours<'a> {
    pub(crate) settings: &'a Settings,
    catalogue: Catalogue<'a>,
    /// The tiles that are built anew, and so are not matched.
    replaced: BTreeSet<Bucket>,
    slots: Mutex<BTreeMap<Bucket, Slot>>,
    /// A slot for the cover of each tile that is soon to be built.
    kept_covers: Mutex<BTreeMap<Bucket, Option<Cover>>>,
}

/// No lock is held across code that can panic, so the data is sound even if one is poisoned.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Neighbours<'a> {
    pub(crate) fn new(settings: &'a Settings, requested: &[Bucket]) -> Self {
        let replaced = requested.iter().chain(&settings.replaced_tiles).copied().collect();
        let catalogue = Catalogue::new(&settings.load_dirs);
        Self { settings, catalogue, replaced, slots: Mutex::default(), kept_covers: Mutex::default() }
    }

    pub(crate) fn inputs(&self, bucket: Bucket) -> Result<Inputs, TileError> {
        Ok(self.catalogue.inputs(bucket)?)
    }

    /// Keeps only what the `upcoming` tiles need, so that memory does not grow with the area.
    pub(crate) fn look_ahead(&self, upcoming: &[Bucket]) {
        let mut needed: Vec<Bucket> =
            upcoming.iter().flat_map(|&bucket| Perimeter::of(bucket).neighbourhood()).collect();
        needed.sort_unstable();
        locked(&self.slots).retain(|bucket, _| needed.binary_search(bucket).is_ok());
        let mut kept_covers = locked(&self.kept_covers);
        *kept_covers = upcoming.iter().map(|&bucket| (bucket, kept_covers.remove(&bucket).flatten())).collect();
    }

    /// Loads a tile in advance. An error is stored, and reported by the tiles that need this one.
    pub(crate) fn prefetch(&self, bucket: Bucket) {
        let _ = self.tile(bucket);
    }

    /// Two threads that follow one lake may both load a tile, with the same result. Waiting instead could deadlock,
    /// since rayon may give a thread other work while it loads this one.
    pub(super) fn tile(&self, bucket: Bucket) -> Slot {
        let known = locked(&self.slots).get(&bucket).cloned();
        known.unwrap_or_else(|| {
            let neighbour = self.load(bucket).map(Arc::new);
            locked(&self.slots).entry(bucket).or_insert(neighbour).clone()
        })
    }

    fn load(&self, bucket: Bucket) -> Result<Neighbour, TileError> {
        if let Some(folder) = self.settings.match_dir.as_ref().filter(|_| !self.replaced.contains(&bucket))
            && let Some(existing) = ExistingBorder::read(folder, &Perimeter::of(bucket), &self.settings.priorities)?
        {
            return Ok(Neighbour::Existing(existing));
        }
        let files = self.inputs(bucket)?;
        if self.settings.absent_tiles.contains(&bucket) || !has_terrain(&files, self.settings.land)? {
            return Ok(Neighbour::OpenSea);
        }
        let cache = self.settings.cache.as_ref();
        let digests = cache.map(|cache| cache.digests(&files, self.settings.digest())).transpose()?.unwrap_or_default();
        let (entry, key) =
            (cache.map(|cache| cache.file(bucket, CACHE_EXTENSION)), Digest::of(&(bucket.index(), digests)));
        if let Some(summary) = entry.as_ref().and_then(|entry| tg_cache::load(entry, key)) {
            return Ok(Neighbour::New { summary, digests });
        }
        let Some((cover, overlay)) = Cover::new(bucket, &files, self.settings)? else { return Ok(Neighbour::OpenSea) };
        let mut summary = Box::new(BorderSummary::new(Perimeter::of(bucket), &cover, overlay.mesh()));
        drop(overlay);
        // Beyond the end of the elevation data, sea is a guess. It must not pull the mountains beside it down to 0.
        if self.settings.land == Land::Coast && cover.elevation.grid().is_none() && cover.sea.level == 0.0 {
            summary.yield_sea();
        }
        // A cache that cannot be written only costs time.
        let _ = entry.map(|entry| tg_cache::store(&entry, key, &summary));
        self.keep_cover(bucket, cover);
        Ok(Neighbour::New { summary, digests })
    }

    pub(crate) fn high_sea(&self, bucket: Bucket) -> Option<HighSea> {
        Some(self.tile(bucket).ok()?.summary()?.high_sea)
    }

    fn keep_cover(&self, bucket: Bucket, cover: Cover) {
        let mut kept_covers = locked(&self.kept_covers);
        let used: usize = kept_covers.values().flatten().map(Cover::bytes).sum();
        if let (Some(place), true) =
            (kept_covers.get_mut(&bucket), used < KEPT_BYTES_PER_THREAD * rayon::current_num_threads())
        {
            *place = Some(cover);
        }
    }

    /// The cover that was made along with the tile's border summary, or else a new one.
    pub(crate) fn take_cover(&self, bucket: Bucket) -> Result<Option<Cover>, TileError> {
        let kept_covers = locked(&self.kept_covers).remove(&bucket).flatten();
        match kept_covers {
            Some(cover) => Ok(Some(cover)),
            None => Ok(Cover::new(bucket, &self.inputs(bucket)?, self.settings)?.map(|(cover, _)| cover)),
        }
    }
}
