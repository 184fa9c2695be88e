//! The places of all nodes, by id. What memory cannot hold goes to the disk, in sorted runs.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::{files, system};

use super::element::{Location, WayNode};

/// 256 MiB of them.
const MAX_HELD_NODES: usize = 1 << 24;

const NODE_BYTES: usize = 16;
const NODES_PER_PAGE: usize = 128;

/// The held nodes are indexed by ranges of ids that have about this many each.
const NODES_PER_RANGE: usize = 16;

pub(super) type Node = (i64, Location);

pub(super) struct NodeStore {
    held: Vec<Node>,
    ranges: Ranges,
    limit: usize,
    folder: PathBuf,
    overflow: Option<File>,
    runs: Vec<Run>,
}

/// Equal ranges of ids, and where each starts among sorted nodes.
#[derive(Default)]
struct Ranges {
    first_id: i64,
    /// A range is 2 to this power wide.
    shift: u32,
    starts: Vec<u32>,
}

impl Ranges {
    fn of(nodes: &[Node]) -> Self {
        let (Some(&(first_id, _)), Some(&(last_id, _))) = (nodes.first(), nodes.last()) else { return Self::default() };
        let width = last_id.abs_diff(first_id) / (nodes.len() / NODES_PER_RANGE + 2) as u64;
        let mut ranges = Self { first_id, shift: width.checked_ilog2().map_or(0, |bits| bits + 1), starts: Vec::new() };
        for (index, &(id, _)) in (0..).zip(nodes) {
            ranges.starts.resize(ranges.number(id) + 1, index);
        }
        ranges.starts.push(nodes.len() as u32);
        ranges
    }

    fn number(&self, id: i64) -> usize {
        (id.abs_diff(self.first_id) >> self.shift) as usize
    }

    /// The indices among which the node must be.
    fn around(&self, id: i64) -> Range<usize> {
        let starts = self.starts.get(self.number(id)..).and_then(<[u32]>::first_chunk);
        starts.map_or(0..0, |&[start, end]| start as usize..end as usize)
    }
}

/// Sorted nodes in the overflow file.
struct Run {
    /// How many nodes come before it in the file.
    start: usize,
    count: usize,
    /// The first id of each page.
    pages: Vec<i64>,
    last_id: i64,
}

impl NodeStore {
    pub(super) fn new(scratch: &Path) -> Self {
        Self {
            held: Vec::new(),
            ranges: Ranges::default(),
            limit: MAX_HELD_NODES,
            folder: scratch.to_owned(),
            overflow: None,
            runs: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, nodes: &[Node]) -> io::Result<()> {
        if !self.held.is_empty() && self.held.len() + nodes.len() > self.limit {
            self.spill()?;
        }
        self.held.extend_from_slice(nodes);
        Ok(())
    }

    /// Makes it ready for a [`NodeFinder`].
    pub(super) fn index(&mut self) {
        self.sort();
        self.ranges = Ranges::of(&self.held);
    }

    fn sort(&mut self) {
        if !self.held.is_sorted_by_key(|&(id, _)| id) {
            self.held.par_sort_by_key(|&(id, _)| id);
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        self.sort();
        let file = match &self.overflow {
            Some(file) => file,
            None => self.overflow.insert(files::nameless(&self.folder)?),
        };
        let start = self.runs.last().map_or(0, |run| run.start + run.count);
        let mut offset = (start * NODE_BYTES) as u64;
        for nodes in self.held.chunks(1 << 16) {
            let mut bytes = Vec::with_capacity(nodes.len() * NODE_BYTES);
            for (id, Location { lon, lat }) in nodes {
                bytes.extend(id.to_le_bytes().into_iter().chain(lon.to_le_bytes()).chain(lat.to_le_bytes()));
            }
            system::write_all_at(file, &bytes, offset)?;
            offset += bytes.len() as u64;
        }
        let pages = self.held.iter().step_by(NODES_PER_PAGE).map(|&(id, _)| id).collect();
        self.runs.push(Run {
            start,
            count: self.held.len(),
            pages,
            last_id: self.held.last().map_or(0, |node| node.0),
        });
        self.held.clear();
        Ok(())
    }

    pub(super) fn finder(&self) -> NodeFinder<'_> {
        NodeFinder { store: self, last: (0, 0), page: Vec::new() }
    }
}

/// Looks nodes up for one thread.
pub(super) struct NodeFinder<'a> {
    store: &'a NodeStore,
    /// The id and the index of the node that was last found in memory.
    last: (i64, usize),
    /// The page that was last read from the disk.
    page: Vec<Node>,
}

impl NodeFinder<'_> {
    /// The places of a way's nodes. `None` is one that the file lacks.
    pub(super) fn path(&mut self, nodes: &[WayNode]) -> io::Result<Vec<Option<Location>>> {
        let mut path = Vec::with_capacity(nodes.len());
        for node in nodes {
            path.push(if node.location.is_some() { node.location } else { self.find(node.id)? });
        }
        Ok(path)
    }

    fn find(&mut self, id: i64) -> io::Result<Option<Location>> {
        let NodeStore { held, ranges, overflow, runs, .. } = self.store;
        let search = |nodes: &[Node]| nodes.binary_search_by_key(&id, |&(id, _)| id).ok();
        // The nodes of a way were mostly made together, so often no id between this and the last is missing.
        let guess = Some(self.last.1.wrapping_add(id.wrapping_sub(self.last.0) as usize));
        let in_range = || Some(ranges.around(id)).and_then(|range| Some(range.start + search(&held[range])?));
        if let Some(index) = guess.filter(|&index| held.get(index).is_some_and(|node| node.0 == id)).or_else(in_range) {
            self.last = (id, index);
            return Ok(Some(held[index].1));
        }
        let Some(file) = overflow else { return Ok(None) };
        for run in runs.iter().filter(|run| (run.pages[0]..=run.last_id).contains(&id)) {
            if search(&self.page).is_none() {
                let first = (run.pages.partition_point(|&first| first <= id) - 1) * NODES_PER_PAGE;
                let mut bytes = [0; NODES_PER_PAGE * NODE_BYTES];
                let bytes = &mut bytes[..NODES_PER_PAGE.min(run.count - first) * NODE_BYTES];
                system::read_exact_at(file, bytes, ((run.start + first) * NODE_BYTES) as u64)?;
                self.page.clear();
                self.page.extend(bytes.as_chunks::<NODE_BYTES>().0.iter().map(|&record| {
                    let bits = u128::from_le_bytes(record);
                    (bits as i64, Location { lon: (bits >> 64) as i32, lat: (bits >> 96) as i32 })
                }));
            }
        }
        Ok(search(&self.page).map(|index| self.page[index].1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_in_any_order_are_found_in_memory_and_on_the_disk() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(5));
        let place = |id: i64| Location { lon: id as i32 * 7, lat: -(id as i32) };
        for (limit, is_shuffled) in [(MAX_HELD_NODES, true), (700, false), (700, true)] {
            let mut nodes: Vec<Node> = (-1500..1500).map(|third| (third * 3, place(third * 3))).collect();
            if is_shuffled {
                random.shuffle(&mut nodes);
            }
            let mut store = NodeStore { limit, ..NodeStore::new(folder.path()) };
            nodes.chunks(90).for_each(|block| store.add(block).unwrap());
            store.index();
            assert_eq!(store.runs.is_empty(), limit == MAX_HELD_NODES);
            let mut finder = store.finder();
            for id in (0..5000).map(|_| random.i64(-5000..5000)).chain(-4510..4510) {
                let exists = id % 3 == 0 && (-4500..4500).contains(&id);
                assert_eq!(finder.find(id).unwrap(), exists.then(|| place(id)), "{id}");
            }
        }
    }
}
