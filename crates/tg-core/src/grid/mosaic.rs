//! Several sources of heights, stitched into one grid for each bucket.

mod stack;
mod steps;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Once;

use rayon::prelude::*;

use self::stack::{Member, Stack};
use super::pair::GridPair;
use super::source::{Reader, Source};
use super::store::{Policy, Store};
use super::{Axis, FineGrid, Grid, blend};
use crate::FileError;
use crate::bucket::{Bounds, Bucket};
use crate::report::Reporter;

/// Degrees around a bucket within which a source can change its heights.
const MARGIN: f64 = (blend::REACH + 5.0) / 3600.0;

/// Sources of heights, of which a later one covers an earlier one wherever it has data. See also [`Policy`].
pub struct Mosaic {
    sources: Vec<Box<dyn Source>>,
    /// A damaged source is reported once, not for each bucket.
    faults: Vec<Once>,
    /// The sources near each row of buckets, with their bounds, by its south side in eighths of a degree.
    rows: BTreeMap<i32, Vec<(usize, Bounds)>>,
}

/// Buckets by their main source and degree of latitude, each batch in the order in which rasters are stored.
type Batches = BTreeMap<(Option<usize>, i32), Vec<Bucket>>;

/// By the index of their source.
type Readers<'a> = BTreeMap<usize, Box<dyn Reader + 'a>>;

impl Mosaic {
    /// The mosaic of these sources. None is read yet.
    pub fn new(sources: Vec<Box<dyn Source>>) -> Self {
        let mut rows: BTreeMap<i32, Vec<_>> = BTreeMap::new();
        for (index, source) in sources.iter().enumerate() {
            let bounds = source.bounds();
            let eighths = |lat: f64| lat.clamp(-90.0, 90.0) * 8.0;
            for row in eighths(bounds.south - MARGIN).ceil() as i32 - 1..=eighths(bounds.north + MARGIN).floor() as i32
            {
                rows.entry(row).or_default().push((index, bounds));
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

    /// The files in and near `bucket`, in their order. With its [`axes`](Self::axes), they decide its grid.
    pub fn files_of(&self, bucket: Bucket) -> impl Iterator<Item = &Path> {
        self.sources_near(bucket).flat_map(|index| self.sources[index].files()).map(PathBuf::as_path)
    }

    /// The columns and rows of the grid of `bucket`: the longest steps that divide it and are within its finest pixel.
    pub fn axes(&self, bucket: Bucket) -> [Axis; 2] {
        let of_any_source = || self.sources.first().map(|source| source.pixel(bucket.centre().lat));
        steps::axes(bucket, self.stack(bucket).pixel().or_else(of_any_source).unwrap_or([1.0; 2]))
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
            let (pair, is_sound) = self.sample(bucket, &readers, store.policy, reporter);
            let is_due = (main.is_some() && pair.grid.has_data_inside()) || (keeps_void && is_sound);
            let is_written = if is_due { store.put(bucket, pair) } else { store.put_void(bucket, pair, is_sound) };
            reporter.advance(1);
            usize::from(is_written)
        };
        batch.par_iter().copied().map(chop_one).sum()
    }

    /// The heights of `bucket`, and whether all its sources could be read.
    fn sample(&self, bucket: Bucket, readers: &Readers, policy: Policy, reporter: &dyn Reporter) -> (GridPair, bool) {
        let (mut stack, axes, is_sound) = (self.stack(bucket), self.axes(bucket), Cell::new(true));
        let note = |index: usize, outcome: Result<(), FileError>| {
            if let Err(error) = outcome {
                is_sound.set(false);
                self.faults[index].call_once(|| reporter.fail(&error));
            }
        };
        let nearest = || {
            let mut grid = Grid::void(axes);
            self.sources_at(bucket, 0.0).rev().for_each(|index| note(index, readers[&index].fill_voids(&mut grid)));
            grid
        };
        if policy.resamples {
            stack.put_finest_on_top();
        }
        let needs_no_fine_grid = if policy.resamples { stack.fits(axes) } else { stack.is_one_coarse_set() };
        let mut pair = if needs_no_fine_grid {
            GridPair { grid: nearest(), fine: None }
        } else {
            // The nearest heights of a coarse source would be terraces on the steps of a finer one.
            let averaged_onto = Some(axes).filter(|_| policy.resamples || stack.is_mixed());
            let (fine, averaged) =
                stack.resampled(averaged_onto, |index, grid| note(index, readers[&index].resample(grid)));
            GridPair { grid: averaged.map_or_else(nearest, |averaged| averaged.rounded(axes)), fine: Some(fine) }
        };
        if policy.resamples {
            pair.grid.close_borders();
            pair.fine.iter_mut().for_each(FineGrid::close_borders);
        }
        (pair, is_sound.get())
    }

    fn stack(&self, bucket: Bucket) -> Stack<'_> {
        let member = |index| Member::new(index, &*self.sources[index], bucket, self.is_inside(index, bucket));
        Stack::new(bucket, self.sources_near(bucket).map(member).collect())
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
        for index in batch.iter().flat_map(|&bucket| self.sources_near(bucket)) {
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

    /// The last source inside `bucket`.
    fn main_source(&self, bucket: Bucket) -> Option<usize> {
        self.sources_at(bucket, 0.0).rfind(|&index| self.is_inside(index, bucket))
    }

    /// Whether a source reaches past the border of `bucket`, as far as the next samples of a grid made from it.
    fn is_inside(&self, index: usize, bucket: Bucket) -> bool {
        let source = &self.sources[index];
        let depth = |axis: Axis| f64::from(axis.step) / 3600.0 * if axis.count > 2 { 0.98 } else { 0.51 };
        reaches(source.bounds(), bucket, steps::axes(bucket, source.pixel(bucket.centre().lat)).map(depth))
    }

    fn sources_near(&self, bucket: Bucket) -> impl Iterator<Item = usize> {
        self.sources_at(bucket, MARGIN)
    }

    /// The sources that come within `margin` degrees of `bucket`.
    fn sources_at(&self, bucket: Bucket, margin: f64) -> impl DoubleEndedIterator<Item = usize> {
        let in_row = self.rows.get(&row_of(bucket)).map_or(&[][..], Vec::as_slice);
        in_row.iter().filter(move |&&(_, bounds)| reaches(bounds, bucket, [-margin; 2])).map(|&(index, _)| index)
    }
}

/// Whether `source` reaches `depth` degrees into `bucket`, east-west and north-south.
fn reaches(source: Bounds, bucket: Bucket, depth: [f64; 2]) -> bool {
    let Bounds { west, south, east, north } = bucket.bounds();
    let is_beside = |turn: f64| source.east + turn >= west + depth[0] && source.west + turn <= east - depth[0];
    source.north >= south + depth[1]
        && source.south <= north - depth[1]
        && [0.0, -360.0, 360.0].into_iter().any(is_beside)
}

fn row_of(bucket: Bucket) -> i32 {
    (bucket.bounds().south * 8.0) as i32
}
