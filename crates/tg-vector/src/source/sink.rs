//! From a source to an output: one thread reads features while the others work on those that it has read.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Display;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::polygon::ShapeError;

use super::faults::Faults;
use crate::feature::{FeatureError, Layer};
use crate::options::Options;
use crate::rules::Rule;
use crate::select::{Job, Selected};

/// A batch of jobs ends at this weight. The first is light, since no other thread has work until it is read.
const BATCH_WEIGHT: usize = 100_000;
const FIRST_BATCH_WEIGHT: usize = 10_000;

/// A few features can hold most of the work, so threads take few at a time.
const JOBS_PER_TASK: usize = 8;

/// One reading of one or more layers.
pub trait Pass {
    /// The next feature that some rule takes.
    fn next_feature(&mut self) -> Result<Option<Selected>, PassError>;

    /// The layers that it reads.
    fn layers(&self) -> Vec<Layer>;

    /// The reader's warnings since the last call.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Why a pass ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PassError {
    /// The data is sound, but cannot be read as asked.
    #[error("{0}")]
    Unusable(Box<dyn Error + Send + Sync>),
    /// The data is damaged or cut short. Nothing of its layers is used.
    #[error("reading failed after {features} features: {cause}")]
    Damaged {
        /// How many had been read.
        features: u64,
        /// What the reader found.
        cause: Box<dyn Error + Send + Sync>,
    },
}

/// What is made of the features. It is called on many threads.
pub(crate) trait Output: Sync {
    fn add(&self, job: &Job) -> Result<(), OutputError>;
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OutputError {
    #[error(transparent)]
    Feature(#[from] FeatureError),
    #[error(transparent)]
    Disk(#[from] FileError),
    #[error("tile {0} gets more than the limit of {1} points; simplify the source, or raise its max-segment")]
    Crowded(Bucket, usize),
}

impl From<ShapeError> for OutputError {
    fn from(error: ShapeError) -> Self {
        Self::Feature(error.into())
    }
}

/// The layers and features that failed, perhaps after the output had taken part of them.
#[derive(Default)]
pub(crate) struct Rejected {
    pub(crate) layers: BTreeSet<u32>,
    pub(crate) serials: BTreeSet<u64>,
}

/// What became of the features of a pass. If all fail, the fault is the layer's, as with a wrong projection.
#[derive(Default)]
struct Harvest {
    has_sound: bool,
    has_faulty: bool,
}

impl Harvest {
    fn count(&mut self, outcome: &Result<(), OutputError>) {
        match outcome {
            Ok(()) => self.has_sound = true,
            // It lies nowhere, so it is read even where the layer has nothing in the area.
            Err(OutputError::Feature(FeatureError::NoGeometry)) => {}
            Err(_) => self.has_faulty = true,
        }
    }

    fn has_failed(&self) -> bool {
        self.has_faulty && !self.has_sound
    }
}

pub(crate) type AddFeature<'a> = dyn Fn(Selected, Option<Bucket>) -> Result<(), FileError> + Sync + 'a;

/// Takes the features of a source, and its faults.
pub struct Sink<'a> {
    rules: &'a [Rule],
    options: &'a Options,
    output: &'a dyn Output,
    faults: Faults<'a>,
    rejected: Rejected,
    serial: u64,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(rules: &'a [Rule], options: &'a Options, output: &'a dyn Output, faults: Faults<'a>) -> Self {
        Self { rules, options, output, faults, rejected: Rejected::default(), serial: 0 }
    }

    /// Takes all features of `pass`.
    pub fn drain(&mut self, pass: &mut dyn Pass) -> Result<(), FileError> {
        let (mut jobs, mut harvest) = (Vec::new(), Harvest::default());
        loop {
            let mut outcomes = Vec::new();
            let next = rayon::in_place_scope(|scope| {
                let (output, jobs, outcomes) = (self.output, &jobs, &mut outcomes);
                scope.spawn(move |_| {
                    *outcomes = jobs.par_iter().with_max_len(JOBS_PER_TASK).map(|job| output.add(job)).collect()
                });
                self.next_batch(pass, if jobs.is_empty() { FIRST_BATCH_WEIGHT } else { BATCH_WEIGHT })
            });
            outcomes.iter().for_each(|outcome| harvest.count(outcome));
            jobs.iter().zip(outcomes).try_for_each(|(job, outcome)| self.report(job, outcome))?;
            self.faults.reporter.advance(jobs.len() as u64);
            pass.take_warnings().into_iter().for_each(|warning| self.warn(warning));
            jobs = match next {
                Ok(next) if next.is_empty() && harvest.has_failed() && self.options.skips_only_features => {
                    return self.give_up(&pass.layers(), &PassError::Unusable("no feature of it can be used".into()));
                }
                Ok(next) if next.is_empty() => return Ok(()),
                Ok(next) => next,
                Err(error) => return self.give_up(&pass.layers(), &error),
            };
        }
    }

    /// Takes the features that `read` makes bucket by bucket, on any thread, and adds with the function that it is
    /// given. A rule may take one feature in each bucket; [`Job::within`] says what the bucket is for.
    pub(crate) fn in_parallel(
        &mut self,
        read: impl FnOnce(&AddFeature) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let Self { rules, options, output, serial, .. } = *self;
        let (reporter, count, fault) = (self.faults.reporter, AtomicU64::new(0), OnceLock::new());
        read(&|selected, within| {
            let Some(job) = Job::new(selected, rules, options, serial) else { return Ok(()) };
            let job = Job { within, ..job };
            let shapes = job.work.as_ref().map_or(0, |(shapes, _)| shapes.len() as u64);
            count.fetch_add(shapes, Ordering::Relaxed);
            reporter.advance(shapes);
            output.add(&job).or_else(|error| match error {
                OutputError::Disk(error) => Err(error),
                error => Ok(_ = fault.set(error)),
            })
        })?;
        self.serial += count.into_inner();
        fault.into_inner().map_or(Ok(()), |fault| self.damaged(fault))
    }

    /// Reports something odd that stops nothing.
    pub fn warn(&mut self, message: impl Display) {
        self.faults.warn(&message);
    }

    /// Reports a layer or a rule that cannot be used. This is an error unless errors are to be passed over.
    pub fn unusable(&mut self, message: impl Display) -> Result<(), FileError> {
        self.faults.unusable(&message)
    }

    /// Reports data that cannot be read. Even where the run goes on, it ends as a failure.
    pub fn damaged(&mut self, message: impl Display) -> Result<(), FileError> {
        self.faults.damaged(&message)
    }

    /// The number of features that were used, and those that were not.
    pub(crate) fn finish(self) -> (u64, Rejected) {
        self.faults.finish();
        (self.serial - self.rejected.serials.len() as u64, self.rejected)
    }

    /// There are no jobs at the end of the pass.
    fn next_batch(&mut self, pass: &mut dyn Pass, limit: usize) -> Result<Vec<Job>, PassError> {
        let (mut jobs, mut weight) = (Vec::new(), 0);
        while weight < limit
            && let Some(selected) = pass.next_feature()?
        {
            if let Some(job) = Job::new(selected, self.rules, self.options, self.serial) {
                (weight, self.serial) = (weight + job.weight(), self.serial + 1);
                jobs.push(job);
            }
        }
        Ok(jobs)
    }

    fn report(&mut self, job: &Job, outcome: Result<(), OutputError>) -> Result<(), FileError> {
        let Job { layer: Layer { name, .. }, id, .. } = job;
        for (fault, width) in &job.bad_widths {
            self.warn(format_args!("layer {name}, feature {id}: {fault}; {} m is used", width.0));
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(OutputError::Disk(error)) => Err(error),
            Err(fault @ OutputError::Crowded(..)) => Err(self.faults.fatal(&fault)),
            Err(fault) => {
                self.rejected.serials.insert(job.serial);
                self.faults.unusable_feature(&format_args!("layer {name}, feature {id}: {fault}"))
            }
        }
    }

    fn give_up(&mut self, layers: &[Layer], error: &PassError) -> Result<(), FileError> {
        let names = layers.iter().map(|layer| &*layer.name).collect::<Vec<_>>().join(", ");
        match error {
            PassError::Unusable(_) => self.unusable(format_args!("layer {names}: {error}")),
            PassError::Damaged { .. } => {
                self.rejected.layers.extend(layers.iter().map(|layer| layer.number));
                self.damaged(format_args!("layer {names}: {error}"))
            }
        }
    }
}
