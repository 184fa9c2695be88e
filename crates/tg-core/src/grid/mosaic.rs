//! Several sources of heights, stitched into one grid for each bucket.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Once;

use rayon::prelude::*;

use super::source::{Reader, Source};
use super::store::{Policy, Store};
use super::{Axis, Grid};
use crate::bucket::{Bounds, Bucket};
use crate::report::Reporter;

/// A raster whose corners were rounded has pixels slightly under their nominal size, such as 2.9999997 for 3.
const PIXEL_ALLOWANCE: f64 = 1.005;

/// Sources of heights, of which a later one covers an earlier one wherever it has data.
pub struct Mosaic {
    sources: Vec<Box<dyn Source>>,
    /// A damaged source is reported once, not for each bucket.
    faults: Vec<Once>,
    /// For each row of buckets, by its south side in eighths of a degree.
    rows: BTreeMap<i32, Row>,
}

/// Buckets by their main source and degree of latitude, each batch in the order in which rasters are stored.
type Batches = BTreeMap<(Option<usize>, i32), Vec<Bucket>>;

/// By the index of their source.
type Readers<'a> = BTreeMap<usize, Box<dyn Reader + 'a>>;

struct Row {
    /// The sources that reach this latitude, with their bounds.
    sources: Vec<(usize, Bounds)>,
    /// The coarsest pixel of the whole mosaic here, in arc-seconds east and north.
    pixel: [f64; 2],
}

impl Mosaic {
    /// The mosaic of these sources. None is read yet.
    pub fn new(sources: Vec<Box<dyn Source>>) -> Self {
        let mut rows = BTreeMap::new();
        for (index, source) in sources.iter().enumerate() {
            let bounds = source.bounds();
            let eighths = |lat: f64| lat.clamp(-90.0, 90.0) * 8.0;
            for row in eighths(bounds.south).ceil() as i32 - 1..=eighths(bounds.north).floor() as i32 {
                let new_row = || Row { sources: Vec::new(), pixel: coarsest_pixel(&sources, row) };
                rows.entry(row).or_insert_with(new_row).sources.push((index, bounds));
            }
        }
        Self { faults: sources.iter().map(|_| Once::new()).collect(), sources, rows }
    }

    /// The buckets that the sources cover, wholly or in part, by rising index.
    pub fn buckets(&self) -> Vec<Bucket> {
        let mut buckets = self.touched_buckets();
        buckets.retain(|&bucket| self.main_source(bucket).is_some());
        buckets
    }

    /// The files that reach `bucket`, in their order. With its [`axes`](Self::axes), they decide its grid.
    pub fn files_of(&self, bucket: Bucket) -> impl Iterator<Item = &Path> {
        self.sources_at(bucket, [0.0; 2]).flat_map(|index| self.sources[index].files()).map(PathBuf::as_path)
    }

    /// The columns and rows of the grid of `bucket`: the longest steps that divide it and are within the coarsest pixel.
    pub fn axes(&self, bucket: Bucket) -> [Axis; 2] {
        let Bounds { west, south, east, north } = bucket.bounds();
        let row = row_of(bucket);
        let pixel = self.rows.get(&row).map_or_else(|| coarsest_pixel(&self.sources, row), |row| row.pixel);
        [axis(west, east, pixel[0]), axis(south, north, pixel[1])]
    }

    /// Writes the grids of all [`buckets`](Self::buckets) under `root`, and returns how many it wrote.
    ///
    /// Under a policy that keeps old data, a grid that only borders on the sources has its voids filled.
    pub fn chop_all(&self, root: &Path, policy: Policy, reporter: &dyn Reporter) -> usize {
        let mut buckets = self.touched_buckets();
        buckets.retain(|&bucket| {
            self.main_source(bucket).is_some() || (policy.keeps_old_data && bucket.file(root, "arr.gz").exists())
        });
        self.chop(&buckets, root, policy, reporter)
    }

    /// Writes the grids of `buckets` under `root`, and returns how many it wrote.
    ///
    /// A source that cannot be read is reported once, and counts as void.
    pub fn chop(&self, buckets: &[Bucket], root: &Path, policy: Policy, reporter: &dyn Reporter) -> usize {
        let mut outside = self.batches(buckets);
        let covered = outside.split_off(&(Some(0), i32::MIN));
        let store = Store::new(root, policy, covered.values().flatten().copied().collect(), reporter);
        reporter.begin("chopping", covered.values().chain(outside.values()).map(|batch| batch.len() as u64).sum());
        let chop_batches = |batches: &Batches| -> usize {
            batches.par_iter().map(|(&(main, _), batch)| self.chop_batch(main, batch, &store, reporter)).sum()
        };
        // Covered grids read the borders of the others, so those are changed last.
        chop_batches(&covered) + chop_batches(&outside)
    }

    fn chop_batch(&self, main: Option<usize>, batch: &[Bucket], store: &Store, reporter: &dyn Reporter) -> usize {
        let readers = self.readers(batch);
        let keeps_void = main.is_some_and(|index| self.sources[index].keeps_void_buckets());
        let chop_one = |bucket: Bucket| {
            let (grid, is_sound) = self.sample(bucket, &readers, reporter);
            let is_due = (main.is_some() && grid.has_data_inside()) || (keeps_void && is_sound);
            let is_written = if is_due { store.put(bucket, grid) } else { store.put_void(bucket, grid, is_sound) };
            reporter.advance(1);
            usize::from(is_written)
        };
        batch.par_iter().copied().map(chop_one).sum()
    }

    /// The grid of `bucket`, and whether all its sources could be read.
    fn sample(&self, bucket: Bucket, readers: &Readers, reporter: &dyn Reporter) -> (Grid, bool) {
        let (mut grid, mut is_sound) = (Grid::void(self.axes(bucket)), true);
        for index in self.sources_at(bucket, [0.0; 2]).rev() {
            if let Err(error) = readers[&index].fill_voids(&mut grid) {
                is_sound = false;
                self.faults[index].call_once(|| reporter.fail(&error));
            }
        }
        (grid, is_sound)
    }

    fn batches(&self, buckets: &[Bucket]) -> Batches {
        let mut batches = Batches::new();
        for &bucket in buckets {
            batches.entry((self.main_source(bucket), -row_of(bucket).div_euclid(8))).or_default().push(bucket);
        }
        for batch in batches.values_mut() {
            batch.sort_unstable_by_key(|&bucket| (-row_of(bucket), bucket));
            batch.dedup();
        }
        batches
    }

    /// Readers last for one batch only, which bounds the memory that they hold.
    fn readers(&self, batch: &[Bucket]) -> Readers<'_> {
        let mut readers = BTreeMap::new();
        for index in batch.iter().flat_map(|&bucket| self.sources_at(bucket, [0.0; 2])) {
            readers.entry(index).or_insert_with(|| self.sources[index].reader());
        }
        readers
    }

    fn touched_buckets(&self) -> Vec<Bucket> {
        let grown = |Bounds { west, south, east, north }| {
            let margin = 1e-9;
            Bounds { west: west - margin, south: south - margin, east: east + margin, north: north + margin }
        };
        let mut buckets: Vec<_> =
            self.sources.iter().flat_map(|source| Bucket::covering(grown(source.bounds()))).collect();
        buckets.sort_unstable();
        buckets.dedup();
        buckets
    }

    /// The last source that reaches past the border of `bucket`, as far as the next samples.
    fn main_source(&self, bucket: Bucket) -> Option<usize> {
        let depth = |axis: Axis| f64::from(axis.step) / 3600.0 * if axis.count > 2 { 0.98 } else { 0.51 };
        self.sources_at(bucket, self.axes(bucket).map(depth)).next_back()
    }

    /// The sources that reach `depth` degrees into `bucket`, east-west and north-south.
    fn sources_at(&self, bucket: Bucket, depth: [f64; 2]) -> impl DoubleEndedIterator<Item = usize> {
        let Bounds { west, south, east, north } = bucket.bounds();
        let reaches = move |source: &Bounds| {
            let is_beside = |turn: f64| source.east + turn >= west + depth[0] && source.west + turn <= east - depth[0];
            source.north >= south + depth[1]
                && source.south <= north - depth[1]
                && [0.0, -360.0, 360.0].into_iter().any(is_beside)
        };
        let in_row = self.rows.get(&row_of(bucket)).map_or(&[][..], |row| &row.sources);
        in_row.iter().filter(move |(_, bounds)| reaches(bounds)).map(|&(index, _)| index)
    }
}

fn row_of(bucket: Bucket) -> i32 {
    (bucket.bounds().south * 8.0) as i32
}

fn coarsest_pixel(sources: &[Box<dyn Source>], row: i32) -> [f64; 2] {
    let pixels = sources.iter().map(|source| source.pixel((f64::from(row) + 0.5) / 8.0));
    pixels.fold([1.0; 2], |coarsest, pixel| [coarsest[0].max(pixel[0]), coarsest[1].max(pixel[1])])
}

fn axis(low: f64, high: f64, pixel: f64) -> Axis {
    let span = ((high - low) * 3600.0) as u32;
    let longest = ((pixel * PIXEL_ALLOWANCE) as u32).min(span);
    let step = (1..=longest).rev().find(|&step| span.is_multiple_of(step)).unwrap_or(1);
    Axis { origin: (low * 3600.0) as i32, step, count: span / step + 1 }
}
