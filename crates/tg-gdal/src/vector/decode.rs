//! A whole run: one thread reads the source while the others cut what it has read.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use geo::{BoundingRect, Coord, MultiPoint, Rect};
use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::metres_per_degree;
use tg_core::polygon::Spool;
use tg_core::report::Reporter;

use super::cutter::{CutError, Cutter};
use super::decoded::Rejected;
use super::faults::Faults;
use super::job::{Interruption, Job, Jobs};
use super::pass::{Context, Pass};
use super::{Decoded, Rule, Source, plan, shapefile};
use crate::ffi;
use crate::messages::Messages;

/// Metres around the wanted buckets in which features are read, at least. It allows for widths from a column.
const LEAST_MARGIN: f64 = 2000.0;

/// A batch of jobs ends at this weight. The first is light, since no other thread has work until it is read.
const BATCH_WEIGHT: usize = 100_000;
const FIRST_BATCH_WEIGHT: usize = 10_000;

/// A few features can hold most of the work, so threads take few at a time.
const JOBS_PER_TASK: usize = 8;

/// How to read a source, whatever the rules.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The layers to read. None means all.
    pub layers: Vec<String>,
    /// Only features that meet this box are read, but those are kept whole. It may pass longitude 180.
    pub selection: Option<Bounds>,
    /// Only these buckets get polygons. Without a `selection`, only features within 2 km of them, or within the
    /// greatest width of a rule, are read.
    pub buckets: Option<BTreeSet<Bucket>>,
    /// How many features of each layer to pass over first.
    pub start_record: u64,
    /// Whether to skip an unusable feature or layer with a warning, and a damaged layer with a failure, and go on.
    pub continue_on_errors: bool,
    /// A folder on the disk that is to take what memory cannot hold. It need not exist, and nothing is left in it.
    pub scratch: PathBuf,
}

/// Reads `source`, and cuts what `rules` take from it to buckets. The result does not depend on the number of threads.
pub fn decode(
    source: &Source,
    rules: &[Rule],
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<Decoded, FileError> {
    let folders = Vec::from_iter(rules.iter().map(|rule| rule.destination().to_owned()).collect::<BTreeSet<_>>());
    let cutter = Cutter {
        rules,
        folders: rules.iter().map(|rule| folders.partition_point(|folder| folder < rule.destination())).collect(),
        wanted: options.buckets.as_ref(),
        spool: Mutex::new(Spool::new(&options.scratch)),
    };
    let faults = Faults::new(source, reporter, options.continue_on_errors);
    let mut run = Run { cutter: &cutter, reporter, faults, rejected: Rejected::default(), serial: 0 };
    let area = area(rules, options);
    reporter.begin("features", 0);
    match shapefile::plan(&source.name, rules, options, area) {
        Some(layers) => layers.iter().try_for_each(|layer| run.work_through(shapefile::Reader::new(layer)))?,
        None => run.read_with_gdal(source, options, area)?,
    }
    let Run { faults, rejected, serial, .. } = run;
    faults.finish();
    let spool = cutter.spool.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Decoded { folders, spool, features: serial - rejected.serials.len() as u64, rejected })
}

/// The box that features must meet.
fn area(rules: &[Rule], options: &Options) -> Option<Rect> {
    let corners = |bounds: Bounds| [(bounds.west, bounds.south), (bounds.east, bounds.north)];
    if let Some([one, other]) = options.selection.map(corners) {
        return Some(Rect::new(one, other));
    }
    let buckets = options.buckets.as_ref()?;
    let tight = buckets.iter().flat_map(|bucket| corners(bucket.bounds())).collect::<MultiPoint>().bounding_rect()?;
    let metres = rules.iter().map(|rule| rule.line_width.0.max(rule.point_width.0)).fold(LEAST_MARGIN, f64::max);
    let [east, north] = metres_per_degree(tight.max().y.max(-tight.min().y));
    let margin = Coord { x: (metres / east).min(360.0), y: metres / north };
    Some(Rect::new(tight.min() - margin, tight.max() + margin))
}

struct Run<'a> {
    cutter: &'a Cutter<'a>,
    reporter: &'a dyn Reporter,
    faults: Faults<'a>,
    rejected: Rejected,
    serial: u64,
}

impl Run<'_> {
    fn read_with_gdal(&mut self, source: &Source, options: &Options, area: Option<Rect>) -> Result<(), FileError> {
        let (rules, messages) = (self.cutter.rules, &Messages::listen().map_err(|fault| source.fault(fault))?);
        ffi::straighten_curves();
        let dataset = &source.open(messages).map_err(|fault| source.fault(fault))?;
        let passes = plan::passes(source, dataset, rules, options);
        messages.check().or_else(|fault| self.faults.damaged(format_args!("cannot open: {fault}")))?;
        let context = Context { dataset, messages, rules, area, start_record: options.start_record };
        for readings in passes.map_err(|fault| source.fault(fault))? {
            let pass = Pass::start(&context, &readings, &mut self.faults)?;
            self.work_through(pass)?;
        }
        Ok(())
    }

    fn work_through(&mut self, mut pass: impl Jobs) -> Result<(), FileError> {
        let mut jobs = Vec::new();
        loop {
            let mut outcomes = Vec::new();
            let next = rayon::in_place_scope(|scope| {
                let (cutter, jobs, outcomes) = (self.cutter, &jobs, &mut outcomes);
                scope.spawn(move |_| {
                    *outcomes = jobs.par_iter().with_max_len(JOBS_PER_TASK).map(|job| cutter.cut(job)).collect()
                });
                let limit = if jobs.is_empty() { FIRST_BATCH_WEIGHT } else { BATCH_WEIGHT };
                next_batch(&mut pass, limit, &mut self.serial)
            });
            jobs.iter().zip(outcomes).try_for_each(|(job, outcome)| self.report(job, outcome))?;
            self.reporter.advance(jobs.len() as u64);
            pass.take_warnings().into_iter().for_each(|warning| self.faults.warn(warning));
            jobs = match next {
                Ok(next) if !next.is_empty() => next,
                Ok(_) => return pass.short_layers().into_iter().try_for_each(|fault| self.faults.unusable(fault)),
                Err(Interruption::Unusable(fault)) => {
                    return self.faults.unusable(format_args!("layer {}: {fault}", pass.layer_names()));
                }
                Err(Interruption::Damaged(fault)) => {
                    self.rejected.layers.extend(pass.layer_numbers());
                    return self.faults.damaged(format_args!("layer {}: {fault}", pass.layer_names()));
                }
            };
        }
    }

    fn report(&mut self, job: &Job, outcome: Result<(), CutError>) -> Result<(), FileError> {
        let Job { layer_name, id, .. } = job;
        for remark in &job.remarks {
            self.faults.warn(format_args!("layer {layer_name}, feature {id}: {remark}"));
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(CutError::Disk(error)) => Err(error),
            Err(fault) => {
                self.rejected.serials.insert(job.serial);
                self.faults.unusable(format_args!("layer {layer_name}, feature {id}: {fault}"))
            }
        }
    }
}

/// The next jobs, numbered on from `serial`. There are none at the end.
fn next_batch(pass: &mut impl Jobs, limit: usize, serial: &mut u64) -> Result<Vec<Job>, Interruption> {
    let (mut jobs, mut weight) = (Vec::new(), 0);
    while weight < limit
        && let Some(job) = pass.next_job(*serial)?
    {
        (weight, *serial) = (weight + job.weight(), *serial + 1);
        jobs.push(job);
    }
    Ok(jobs)
}
