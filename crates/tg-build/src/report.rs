//! What a run tells its caller.

use std::path::PathBuf;
use std::time::Duration;

use crate::Step;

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

/// What a build did, or would do, beside `Terrain`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Finished {
    /// The files that were new or had changed.
    pub written: Vec<PathBuf>,
    /// The files that the project no longer has.
    pub removed: Vec<PathBuf>,
    /// A shell command that starts FlightGear in the scenery, unless that is empty.
    pub fly_command: Option<String>,
}
