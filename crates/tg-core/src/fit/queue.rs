//! The triangles that wait for a node, worst first.
//!
//! Most are replaced before their turn. So only the leading ones are kept in order; the others wait unsorted in bins
//! by priority, and a bin loses its stale entries before it joins the heap.

use std::collections::BinaryHeap;

/// Priorities are the bits of an `f32`, so this makes 16 bins for each doubling.
const BIN_SHIFT: u32 = 19;

/// Saves a bin its first few reallocations.
const FIRST_CAPACITY: usize = 64;

/// A priority in the upper half and a triangle in the lower, which breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn is_current(self, priority_of: impl Fn(u32) -> u32) -> bool {
        priority_of(self.0 as u32) == (self.0 >> 32) as u32
    }
}

pub(super) struct Queue {
    /// Whatever is above the last bin.
    leaders: BinaryHeap<Entry>,
    bins: Vec<Vec<Entry>>,
    first_bin: u32,
}

impl Queue {
    /// A queue that is quickest for priorities from `low` to `high`.
    pub(super) fn new(low: u32, high: u32) -> Self {
        let first_bin = low >> BIN_SHIFT;
        let count = (high >> BIN_SHIFT).saturating_sub(first_bin) as usize;
        Self { leaders: BinaryHeap::new(), bins: vec![Vec::new(); count], first_bin }
    }

    #[inline]
    pub(super) fn push(&mut self, triangle: u32, priority: u32) {
        let entry = Entry(u64::from(priority) << 32 | u64::from(triangle));
        match self.bins.get_mut((priority >> BIN_SHIFT).saturating_sub(self.first_bin) as usize) {
            Some(bin) => {
                if bin.is_empty() {
                    bin.reserve(FIRST_CAPACITY);
                }
                bin.push(entry);
            }
            None => self.leaders.push(entry),
        }
    }

    /// The first triangle that still has the priority under which it was queued.
    pub(super) fn pop(&mut self, priority_of: impl Fn(u32) -> u32) -> Option<u32> {
        loop {
            match self.leaders.pop() {
                Some(entry) if entry.is_current(&priority_of) => return Some(entry.0 as u32),
                Some(_) => {}
                None => self.leaders.extend(without_stale(self.bins.pop()?, &priority_of)),
            }
        }
    }
}

/// Unlike `retain`, this has no branch to mispredict, so the memory loads overlap.
fn without_stale(mut bin: Vec<Entry>, priority_of: impl Fn(u32) -> u32) -> Vec<Entry> {
    let mut kept = 0;
    for index in 0..bin.len() {
        let entry = bin[index];
        bin[kept] = entry;
        kept += usize::from(entry.is_current(&priority_of));
    }
    bin.truncate(kept);
    bin
}
