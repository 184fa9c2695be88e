//! The pixels that were read last, shared between threads.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use tg_vector::cover::{Classes, CoverClass};

use super::error::CoverError;

/// This holds the strips across a row of buckets, in a file of 36,000 columns.
const MAX_BYTES: usize = 128 << 20;

/// About what it takes to hold a chunk, beside its pixels.
const OVERHEAD_BYTES: usize = 256;

/// The packed blocks that are remembered. A product has a few: sea, no data, and each cut by a file's edges.
const MAX_UNIFORM_BLOCKS: usize = 4096;

/// The number of a file, and the column and row of a chunk in it.
pub(super) type ChunkKey = (usize, [usize; 2]);

/// The number of a file, and a block of it: its columns and rows, and its bytes as they are stored.
pub(super) type PackedBlock = (usize, [usize; 2], Vec<u8>);

type ChunkSlot = Arc<OnceLock<Result<Arc<Classes>, CoverError>>>;

#[derive(Default)]
pub(super) struct Chunks {
    held: Mutex<Held>,
    /// Blocks of open sea are all stored alike, so only the first is unpacked.
    uniform: Mutex<HashMap<PackedBlock, CoverClass>>,
}

#[derive(Default)]
struct Held {
    slots: HashMap<ChunkKey, ChunkSlot>,
    /// Oldest first, each with its bytes.
    order: VecDeque<(ChunkKey, usize)>,
    bytes: usize,
}

impl Chunks {
    /// The chunk, from memory or else from `read`. A thread that asks for it meanwhile waits.
    pub(super) fn get(
        &self,
        key: ChunkKey,
        packed: impl FnOnce() -> Option<PackedBlock>,
        read: impl FnOnce() -> Result<Classes, CoverError>,
    ) -> Result<Arc<Classes>, CoverError> {
        let slot = Arc::clone(locked(&self.held).slots.entry(key).or_default());
        let load = || {
            let samples = self.unpack(packed(), read)?;
            let pixel_bytes = if let Classes::Mixed(classes) = &samples { size_of_val(&classes[..]) } else { 0 };
            locked(&self.held).add(key, OVERHEAD_BYTES + pixel_bytes);
            Ok(Arc::new(samples))
        };
        slot.get_or_init(load).clone()
    }

    fn unpack(
        &self,
        packed: Option<PackedBlock>,
        read: impl FnOnce() -> Result<Classes, CoverError>,
    ) -> Result<Classes, CoverError> {
        if let Some(class) = packed.as_ref().and_then(|packed| locked(&self.uniform).get(packed).copied()) {
            return Ok(Classes::Uniform(class));
        }
        let samples = read()?;
        if let (Some(packed), &Classes::Uniform(class)) = (packed, &samples) {
            let mut uniform = locked(&self.uniform);
            if uniform.len() == MAX_UNIFORM_BLOCKS {
                uniform.clear();
            }
            uniform.insert(packed, class);
        }
        Ok(samples)
    }
}

impl Held {
    fn add(&mut self, key: ChunkKey, bytes: usize) {
        self.order.push_back((key, bytes));
        self.bytes += bytes;
        while self.bytes > MAX_BYTES
            && let Some((oldest, bytes)) = self.order.pop_front()
        {
            self.slots.remove(&oldest);
            self.bytes -= bytes;
        }
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
