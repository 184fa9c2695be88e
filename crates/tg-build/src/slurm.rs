//! Handing the steps to Slurm, as job arrays that wait for each other.

use std::num::NonZeroU32;
use std::path::{Path, absolute};
use std::process::Command;

use tg_core::FileError;
use tg_core::report::Reporter;

use crate::tally::Unheard;
use crate::work::Work;
use crate::{BuildError, Project, Step, steps};

/// Slurm's own default for `MaxArraySize`. The greatest index of a task is one less.
const USUAL_ARRAY_SIZE: usize = 1001;

/// The cores that Slurm gave a task. Without a task plugin, it does not keep the task to them.
const GIVEN_CORES: &str = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-0}}\"";

/// How to divide a build into jobs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// The most tasks in an array. The cluster may allow fewer.
    pub tasks: NonZeroU32,
    /// The cores that each task asks for and uses.
    pub threads: Option<usize>,
    /// More arguments for each task, such as its log level.
    pub arguments: Vec<String>,
}

impl Submission {
    /// Arrays of up to `tasks` tasks, with the cores that the cluster gives each.
    pub fn new(tasks: NonZeroU32) -> Self {
        Self { tasks, threads: None, arguments: Vec::new() }
    }

    /// Submits each step as an array of tasks that run `program`, and gives the jobs' ids. If one is refused, those
    /// before it are cancelled.
    ///
    /// The nodes must see the program and the project's files under the same paths. Other options reach `sbatch`
    /// through its `SBATCH_` environment variables.
    pub fn submit(
        &self,
        project: &Project,
        program: &Path,
        reporter: &dyn Reporter,
    ) -> Result<Vec<(Step, String)>, BuildError> {
        let logs = Work::new(&project.work_dir).logs();
        let logs = std::fs::create_dir_all(&logs)
            .and_then(|()| absolute(&logs))
            .map_err(|error| FileError::write(&logs, error))?;
        let threads = self.threads.filter(|&threads| threads > 0);
        let command = format!(
            "exec {} {} --work-dir {} --output-dir {} --format {} --threads {} {}",
            quoted(program)?,
            quoted(&project.path)?,
            quoted(&project.work_dir)?,
            quoted(&project.output_dir)?,
            project.formats,
            threads.map_or(GIVEN_CORES.to_owned(), |threads| threads.to_string()),
            shlex::try_join(self.arguments.iter().map(String::as_str))
                .map_err(|fault| BuildError::Slurm(fault.to_string()))?
        );
        let tasks = most_tasks().min(self.tasks.get() as usize);
        if tasks < self.tasks.get() as usize {
            reporter.warn(&format_args!("an array gets {tasks} tasks, which is the most that the cluster allows"));
        }
        let mut jobs: Vec<(Step, String)> = Vec::new();
        for step in Step::ALL {
            let count = match step {
                Step::Vectors if steps::has_large_source(project) => tasks,
                Step::Vectors => project.vectors.len().clamp(1, tasks),
                Step::Elevation | Step::Airports | Step::Tiles => tasks,
            };
            let mut sbatch = Command::new("sbatch");
            sbatch.args([
                "--parsable",
                "--kill-on-invalid-dep=yes",
                &format!("--job-name=tg-build-{step}"),
                &format!("--array=1-{count}"),
            ]);
            sbatch.arg("--output").arg(format!("{}/{step}-%a.log", logs.display().to_string().replace('%', "%%")));
            sbatch.args(threads.map(|threads| format!("--cpus-per-task={threads}"))).args(dependency(&jobs));
            sbatch.arg("--wrap").arg(format!("{command} --step {step} --shard \"$SLURM_ARRAY_TASK_ID/{count}\""));
            let job = job_id(&mut sbatch).map_err(|cause| BuildError::Slurm(cause + &cancel(&jobs)))?;
            jobs.push((step, job));
        }
        Ok(jobs)
    }
}

/// [`Submission::submit`], for up to `tasks` tasks in an array, each with `threads` cores.
pub fn submit(
    project: &Project,
    program: &Path,
    tasks: NonZeroU32,
    threads: Option<usize>,
) -> Result<Vec<(Step, String)>, BuildError> {
    Submission { threads, ..Submission::new(tasks) }.submit(project, program, &Unheard)
}

/// A broken airport fails its job but must not stop the tiles. They check for themselves that it finished.
fn dependency(earlier: &[(Step, String)]) -> Option<String> {
    let condition = |(step, job): &(Step, String)| {
        format!("{}:{job}", if *step == Step::Airports { "afterany" } else { "afterok" })
    };
    (!earlier.is_empty()).then(|| format!("--dependency={}", Vec::from_iter(earlier.iter().map(condition)).join(",")))
}

/// The cluster's limit on the tasks of one array.
fn most_tasks() -> usize {
    let config = printed(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let value = |name: &str| {
        let mut words = config.split([' ', '=', ',', '\n']).filter(|word| !word.is_empty());
        words.find(|&word| word == name).and_then(|_| words.next()?.parse::<usize>().ok())
    };
    let greatest_index = value("MaxArraySize").unwrap_or(USUAL_ARRAY_SIZE).saturating_sub(1);
    greatest_index.min(value("max_array_tasks").unwrap_or(usize::MAX)).max(1)
}

/// Cancels `jobs`, and tells how that went in words that follow another message.
fn cancel(jobs: &[(Step, String)]) -> String {
    let ids = Vec::from_iter(jobs.iter().map(|(_, job)| job.as_str()));
    match (!ids.is_empty()).then(|| printed(Command::new("scancel").args(&ids))) {
        None => String::new(),
        Some(Ok(_)) => format!("; the jobs before it were cancelled: {}", ids.join(" ")),
        Some(Err(cause)) => format!("; the jobs before it are still queued: {} (scancel: {cause})", ids.join(" ")),
    }
}

fn quoted(path: &Path) -> Result<String, FileError> {
    let whole = absolute(path).map_err(|error| FileError::read(path, error))?;
    let word = whole.to_str().and_then(|text| shlex::try_quote(text).ok());
    word.map(Into::into).ok_or_else(|| FileError::invalid(path, "a job script cannot hold this path"))
}

fn job_id(sbatch: &mut Command) -> Result<String, String> {
    let printed = printed(sbatch)?;
    let id = printed.trim().split(';').next().filter(|id| id.parse::<u64>().is_ok());
    id.map(str::to_owned).ok_or_else(|| format!("it printed {:?}, and no job id", printed.trim()))
}

/// What a command prints if it succeeds, and else its complaint.
fn printed(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("cannot run it: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ")),
    }
}
