//! The steps of a build, in order.

use std::time::Instant;

use tg_cache::{Digest, index};
use tg_core::bucket::Bucket;
use tg_core::files;
use tg_core::report::Reporter;

use crate::last_run::LastRun;
use crate::steps::{self, Context};
use crate::tally::Recorder;
use crate::turn::{StepOwner, Turn};
use crate::work::Work;
use crate::{BuildError, Options, Project, Shard, Step, StepReport};

/// Brings the project's scenery up to date. A broken airport or tile is reported and does not stop the rest.
pub fn build(project: &Project, options: &Options, reporter: &dyn Reporter) -> Result<Vec<StepReport>, BuildError> {
    crate::scenery::vpb(project)?;
    let work = Work::new(&project.work_dir);
    if options.is_dry_run && !work.exists() {
        return Ok(first_build(project));
    }
    let _turn = Turn::take(project, options.shard != Shard::default() && !options.is_dry_run, reporter)?;
    let last_run = LastRun::new(project, options, &work);
    if let Some(reports) =
        last_run.as_ref().filter(|_| !options.reads_everything).and_then(|last| last.repeat(reporter))
    {
        return Ok(reports);
    }
    let recorder = Recorder::new(reporter);
    if options.reads_everything {
        index::clear()
    } else {
        index::restore(&work.index())
    }
    if !options.is_dry_run {
        files::remove(&work.last_run())?;
        let reports = run_steps(project, options, &work, &recorder, reporter)?;
        index::save(&work.index())?;
        last_run.map_or(Ok(()), |last_run| last_run.record(&reports, recorder.into_messages()))?;
        return Ok(reports);
    }
    // Only the earlier steps tell which tiles an edit touches, so a dry run does them in a copy of the work folder.
    let trial = work.trial()?;
    let reports = run_steps(project, options, &trial, reporter, reporter);
    trial.remove()?;
    reports
}

fn run_steps(
    project: &Project,
    options: &Options,
    work: &Work,
    reporter: &dyn Reporter,
    once: &dyn Reporter,
) -> Result<Vec<StepReport>, BuildError> {
    let context = Context::new(project, options, Digest::of(&options.program), work, reporter, once);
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
            Step::Airports => steps::airports(&context, shard, &mut report)?,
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
    let buckets = Bucket::covering(project.area);
    let tiles = buckets.iter().filter(|_| project.formats.has_ws2()).map(|bucket| format!("tile {bucket}"));
    let cells = tg_vpb::Cell::group(&buckets).into_keys().filter(|_| project.formats.has_ws3());
    let tiles = tiles.chain(cells.map(|cell| format!("cell {cell}"))).map(|thing| thing + ", unless it is open sea");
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
