//! The steps of a build, in order.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use tg_cache::{Digest, index};
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;

use crate::steps::{self, Context, Finished};
use crate::turn::{StepOwner, Turn};
use crate::work::Work;
use crate::{BuildError, Project, Shard};

/// A stage of the build. Each needs those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// As `ogr-decode`.
    Vectors,
    /// As `gdalchop` and `terrafit`.
    Elevation,
    /// As `genapts`.
    Airports,
    /// As `tg-construct`.
    Tiles,
}

impl Step {
    pub(crate) const ALL: [Self; 4] = [Self::Vectors, Self::Elevation, Self::Airports, Self::Tiles];
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Vectors => "vectors",
            Self::Elevation => "elevation",
            Self::Airports => "airports",
            Self::Tiles => "tiles",
        })
    }
}

impl FromStr for Step {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let step = Self::ALL.into_iter().find(|step| step.to_string().eq_ignore_ascii_case(name));
        step.ok_or("the steps are vectors, elevation, airports and tiles")
    }
}

/// How to build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Identifies the version of the running code. Results that another version cached are rebuilt.
    pub program: String,
    /// Only find out what would be done.
    pub is_dry_run: bool,
    /// The share of the tiles to build; with `step`, the share of that step.
    pub shard: Shard,
    /// Run only this step. The steps before it must have finished.
    pub step: Option<Step>,
    /// The time of writing to store in the tiles, in Unix seconds.
    pub time: u32,
    /// Read every file, even one whose size and times are those of the last run.
    pub reads_everything: bool,
}

impl Options {
    /// A whole build.
    pub fn new(program: &str) -> Self {
        Self {
            program: program.to_owned(),
            is_dry_run: false,
            shard: Shard::default(),
            step: None,
            time: 0,
            reads_everything: false,
        }
    }
}

/// What one step did, or would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepReport {
    /// The step.
    pub step: Step,
    /// Each thing that was made, such as `tile 942050`, and why.
    pub made: Vec<(String, String)>,
    /// How many were up to date.
    pub current: usize,
    /// What was removed because the project no longer produces it.
    pub removed: Vec<String>,
    /// How long it took.
    pub time: Duration,
    /// The files beside `Terrain`. The first shard of the tiles makes them, if the output folder has that name.
    pub finished: Option<Finished>,
}

impl StepReport {
    pub(crate) fn new(step: Step) -> Self {
        Self { step, made: Vec::new(), current: 0, removed: Vec::new(), time: Duration::ZERO, finished: None }
    }
}

/// Brings the project's scenery up to date. A broken airport or tile is reported and does not stop the rest.
pub fn build(project: &Project, options: &Options, reporter: &dyn Reporter) -> Result<Vec<StepReport>, BuildError> {
    let work = Work::new(&project.work_dir);
    if options.is_dry_run && !work.exists() {
        return Ok(first_build(project));
    }
    let _turn = Turn::take(project, options.shard != Shard::default() && !options.is_dry_run, reporter)?;
    if options.reads_everything {
        index::clear()
    } else {
        index::restore(&work.index())
    }
    if !options.is_dry_run {
        let reports = run_steps(project, options, &work, reporter)?;
        index::save(&work.index())?;
        return Ok(reports);
    }
    // Only the earlier steps tell which tiles an edit touches, so a dry run does them in a copy of the work folder.
    let trial = work.trial()?;
    let reports = run_steps(project, options, &trial, reporter);
    trial.remove()?;
    reports
}

fn run_steps(
    project: &Project,
    options: &Options,
    work: &Work,
    reporter: &dyn Reporter,
) -> Result<Vec<StepReport>, BuildError> {
    let context = Context::new(project, options, Digest::of(&options.program), work, reporter);
    // Shards that share a work folder take turns here: the first prepares it, and the others find that done.
    let mut held = options.step.is_none().then(|| work.lock()).transpose()?;
    let mut reports = Vec::new();
    for step in Step::ALL.into_iter().take_while(|&step| options.step.is_none_or(|only| step <= only)) {
        if options.step.is_some_and(|only| step < only) {
            if StepOwner::of(step, work).is_other_than(project) {
                return Err(BuildError::OtherProject(step));
            }
            context.is_finished(step)?.then_some(()).ok_or(BuildError::Unprepared(step))?;
            continue;
        }
        StepOwner::of(step, work).set(project)?;
        let shard = if options.step.is_some() || step == Step::Tiles { options.shard } else { Shard::default() };
        let (started, mut report) = (Instant::now(), StepReport::new(step));
        match step {
            Step::Vectors => steps::vectors(&context, shard, &mut report)?,
            Step::Elevation => steps::elevation(&context, shard, &mut report)?,
            Step::Airports if shard.is_first() => steps::airports(&context, &mut report)?,
            Step::Airports => {}
            Step::Tiles => {
                drop(held.take());
                steps::tiles(&context, shard, &mut report)?;
            }
        }
        reports.push(StepReport { time: started.elapsed(), ..report });
    }
    Ok(reports)
}

/// The dry run of a first build. Everything is new, so nothing needs to be run to find that out.
fn first_build(project: &Project) -> Vec<StepReport> {
    let report = |step, things: Vec<String>| {
        let made = things.into_iter().map(|thing| (thing, tg_cache::Reason::New.to_string())).collect();
        StepReport { made, ..StepReport::new(step) }
    };
    let tiles =
        Bucket::covering(project.area).into_iter().map(|bucket| format!("tile {bucket}, unless it is open sea"));
    vec![
        report(Step::Vectors, project.vectors.iter().map(|vectors| format!("source {}", vectors.source)).collect()),
        report(
            Step::Elevation,
            project.rasters.iter().map(|path| format!("the grids of {}", path.display())).collect(),
        ),
        report(
            Step::Airports,
            project.airports.files.iter().map(|path| format!("the airports of {}", path.display())).collect(),
        ),
        report(Step::Tiles, tiles.collect()),
    ]
}
