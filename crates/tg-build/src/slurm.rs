//! Handing the steps to Slurm, as job arrays that wait for each other.

use std::num::NonZeroU32;
use std::path::{Path, absolute};
use std::process::Command;

use tg_core::FileError;

use crate::work::Work;
use crate::{BuildError, Project, Step};

/// Submits each step as an array of up to `tasks` tasks that run `program`, and gives the jobs' ids.
///
/// The nodes must see the program and the project's files under the same paths. Each task asks for `threads` cores.
/// Other options reach `sbatch` through its `SBATCH_` environment variables.
pub fn submit(
    project: &Project,
    program: &Path,
    tasks: NonZeroU32,
    threads: Option<usize>,
) -> Result<Vec<(Step, String)>, BuildError> {
    let logs = Work::new(&project.work_dir).logs();
    let logs = std::fs::create_dir_all(&logs)
        .and_then(|()| absolute(&logs))
        .map_err(|error| FileError::write(&logs, error))?;
    let command = format!(
        "exec {} {} --work-dir {} --output-dir {}",
        quoted(program)?,
        quoted(&project.path)?,
        quoted(&project.work_dir)?,
        quoted(&project.output_dir)?
    );
    let mut jobs: Vec<(Step, String)> = Vec::new();
    for step in Step::ALL {
        let count = match step {
            Step::Vectors => project.vectors.len().clamp(1, tasks.get() as usize),
            Step::Airports => 1,
            Step::Elevation | Step::Tiles => tasks.get() as usize,
        };
        let mut sbatch = Command::new("sbatch");
        sbatch.args([
            "--parsable",
            "--kill-on-invalid-dep=yes",
            &format!("--job-name=tg-build-{step}"),
            &format!("--array=1-{count}"),
        ]);
        sbatch.arg("--output").arg(format!("{}/{step}-%a.log", logs.display().to_string().replace('%', "%%")));
        sbatch.args(threads.filter(|&threads| threads > 0).map(|threads| format!("--cpus-per-task={threads}")));
        // A broken airport fails its job but must not stop the tiles. They check for themselves that it finished.
        let condition = |(earlier, job): &(Step, String)| {
            format!("{}:{job}", if *earlier == Step::Airports { "afterany" } else { "afterok" })
        };
        let conditions: Vec<String> = jobs.iter().map(condition).collect();
        sbatch.args((!conditions.is_empty()).then(|| format!("--dependency={}", conditions.join(","))));
        sbatch.arg("--wrap").arg(format!("{command} --step {step} --shard \"$SLURM_ARRAY_TASK_ID/{count}\""));
        jobs.push((step, job_id(&mut sbatch)?));
    }
    Ok(jobs)
}

fn quoted(path: &Path) -> Result<String, FileError> {
    let whole = absolute(path).map_err(|error| FileError::read(path, error))?;
    let word = whole.to_str().and_then(|text| shlex::try_quote(text).ok());
    word.map(Into::into).ok_or_else(|| FileError::invalid(path, "a job script cannot hold this path"))
}

fn job_id(sbatch: &mut Command) -> Result<String, BuildError> {
    let output = sbatch.output().map_err(|error| BuildError::Slurm(format!("cannot run it: {error}")))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let id = printed.trim().split(';').next().filter(|id| output.status.success() && id.parse::<u64>().is_ok());
    id.map(str::to_owned)
        .ok_or_else(|| BuildError::Slurm(String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ")))
}
