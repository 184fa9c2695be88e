//! Runs that share a work folder take turns. Only the shards of one project have theirs together.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use tg_cache::Digest;
use tg_core::report::Reporter;
use tg_core::{FileError, files, system};

use crate::work::Work;
use crate::{Project, Step};

/// It ends when it is dropped, or with its process.
pub(crate) struct Turn {
    _locked: File,
}

impl Turn {
    /// Waits until the work folder is free, or if `is_shard`, until only shards of `project` use it.
    pub(crate) fn take(project: &Project, is_shard: bool, reporter: &dyn Reporter) -> Result<Self, FileError> {
        let team = is_shard.then(|| Digest::of_file(&project.path).map(|text| Digest::of(&(project.id(), text))));
        let announce = || reporter.warn(&format_args!("waiting for another run in {}", project.work_dir.display()));
        Self::wait(&Work::new(&project.work_dir), team.transpose()?, announce)
            .map_err(|error| FileError::write(&project.work_dir, error))
    }

    fn wait(work: &Work, team: Option<Digest>, announce: impl Fn()) -> io::Result<Self> {
        // One run at a time is at the gate, which names the team that last shared a turn.
        let mut gate = files::lock(&work.gate())?;
        let turn = File::options().read(true).write(true).create(true).truncate(false).open(work.turn())?;
        let (team, mut last_team) = (team.map(|team| team.to_string().into_bytes()), Vec::new());
        gate.read_to_end(&mut last_team)?;
        if team != Some(last_team) {
            if turn.try_lock().is_err() {
                announce();
                turn.lock()?;
            }
            let Some(team) = team else { return Ok(Self { _locked: turn }) };
            system::write_all_at(&gate, &team, 0)?;
            turn.unlock()?;
        }
        turn.lock_shared()?;
        Ok(Self { _locked: turn })
    }
}

/// Which project the results of a step belong to. Another may have had its turn between two steps.
pub(crate) struct StepOwner(PathBuf);

impl StepOwner {
    pub(crate) fn of(step: Step, work: &Work) -> Self {
        Self(work.stamps().join(format!("{step}.owner")))
    }

    pub(crate) fn is_other_than(&self, project: &Project) -> bool {
        self.read().is_some_and(|owner| owner != project.id())
    }

    pub(crate) fn set(&self, project: &Project) -> Result<(), FileError> {
        let id = project.id();
        if self.read() == Some(id) { Ok(()) } else { tg_cache::store(&self.0, Digest::default(), &id) }
    }

    fn read(&self) -> Option<Digest> {
        tg_cache::load(&self.0, Digest::default())
    }
}
