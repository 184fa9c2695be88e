//! What is known of the tiles around those being built.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tg_cache::Digest;
use tg_core::bucket::Bucket;

use super::existing::Existing;
use super::lake_level::LakeLevels;
use super::{Perimeter, Rim};
use crate::Settings;
use crate::cache::Origin;
use crate::error::TileError;
use crate::inputs::{Catalogue, Inputs};
use crate::layout::Layout;

/// For each thread, the memory for layouts that wait for their neighbours. Those past it are made again.
const PARKED_BYTES_PER_THREAD: usize = 64 << 20;

/// A tile as its neighbours see it.
pub(super) enum Surveyed {
    /// It has no polygons.
    Open,
    /// It is built from the load directories, now or at another time.
    Fresh { rim: Rim, origin: Origin },
    /// It is in the scenery to be matched.
    Existing(Existing),
}

type Slot = Result<Arc<Surveyed>, TileError>;

pub(crate) struct Survey<'a> {
    pub(crate) settings: &'a Settings,
    catalogue: Catalogue<'a>,
    /// The tiles that are built anew, and so are not matched.
    replaced: BTreeSet<Bucket>,
    slots: Mutex<BTreeMap<Bucket, Slot>>,
    /// A place for the layout of each tile that is soon to be built.
    parked: Mutex<BTreeMap<Bucket, Option<Layout>>>,
    pub(super) lake_levels: Mutex<LakeLevels>,
}

/// No lock is held across code that can panic, so the data is sound even if one is poisoned.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Survey<'a> {
    pub(crate) fn new(settings: &'a Settings, requested: &[Bucket]) -> Self {
        let replaced = requested.iter().chain(&settings.replaced_tiles).copied().collect();
        let catalogue = Catalogue::new(&settings.load_dirs);
        Self {
            settings,
            catalogue,
            replaced,
            slots: Mutex::default(),
            parked: Mutex::default(),
            lake_levels: Mutex::default(),
        }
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
        let mut parked = locked(&self.parked);
        *parked = upcoming.iter().map(|&bucket| (bucket, parked.remove(&bucket).flatten())).collect();
    }

    /// Looks at a tile ahead of need. A fault is kept for the tiles that it fails.
    pub(crate) fn prefetch(&self, bucket: Bucket) {
        let _ = self.tile(bucket);
    }

    /// Two threads that follow one lake may both look at a tile, with the same result. Waiting instead could deadlock,
    /// since a thread may take on other work in the middle of a part of this tile.
    pub(super) fn tile(&self, bucket: Bucket) -> Slot {
        let known = locked(&self.slots).get(&bucket).cloned();
        known.unwrap_or_else(|| {
            let surveyed = self.look_at(bucket).map(Arc::new);
            locked(&self.slots).entry(bucket).or_insert(surveyed).clone()
        })
    }

    fn look_at(&self, bucket: Bucket) -> Result<Surveyed, TileError> {
        if let Some(folder) = self.settings.match_dir.as_ref().filter(|_| !self.replaced.contains(&bucket))
            && let Some(existing) = Existing::read(folder, &Perimeter::of(bucket), &self.settings.priorities)?
        {
            return Ok(Surveyed::Existing(existing));
        }
        let files = self.inputs(bucket)?;
        if files.polygons.is_empty() {
            return Ok(Surveyed::Open);
        }
        let cache = self.settings.cache.as_ref();
        let origin = cache.map(|cache| cache.origin(&files, self.settings)).transpose()?.unwrap_or_default();
        let (entry, key) = (cache.map(|cache| cache.file(bucket, "rim")), Digest::of(&(bucket.index(), origin)));
        if let Some(rim) = entry.as_ref().and_then(|entry| tg_cache::load(entry, key)) {
            return Ok(Surveyed::Fresh { rim, origin });
        }
        let Some((layout, rim)) = Layout::new(bucket, &files, self.settings)? else { return Ok(Surveyed::Open) };
        // A cache that cannot be written only costs time.
        let _ = entry.map(|entry| tg_cache::store(&entry, key, &rim));
        self.park(bucket, layout);
        Ok(Surveyed::Fresh { rim, origin })
    }

    fn park(&self, bucket: Bucket, layout: Layout) {
        let mut parked = locked(&self.parked);
        let used: usize = parked.values().flatten().map(Layout::bytes).sum();
        if let (Some(place), true) =
            (parked.get_mut(&bucket), used < PARKED_BYTES_PER_THREAD * rayon::current_num_threads())
        {
            *place = Some(layout);
        }
    }

    /// The layout that was made along with the tile's rim, or else a new one.
    pub(crate) fn take_layout(&self, bucket: Bucket) -> Result<Option<Layout>, TileError> {
        let parked = locked(&self.parked).remove(&bucket).flatten();
        match parked {
            Some(layout) => Ok(Some(layout)),
            None => Ok(Layout::new(bucket, &self.inputs(bucket)?, self.settings)?.map(|(layout, _)| layout)),
        }
    }
}
