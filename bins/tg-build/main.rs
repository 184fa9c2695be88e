//! `tg-build`: one file describes the scenery, and one command builds what changed.

mod summary;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tg_build::{Draft, Formats, Options, Project, Shard, Step, Submission};
use tg_cli::{Console, LogLevel, lenient};

const PROJECT_FILE: &str = "scenery.toml";

/// Builds the scenery that a project file describes, redoing only what changed.
#[derive(Parser)]
#[command(
    name = "tg-build",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Example:\n  tg-build init downloads && tg-build downloads/scenery.toml"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The project file, or the folder that holds it
    #[arg(default_value = PROJECT_FILE)]
    project: PathBuf,
    /// Where intermediate files go [default: the project's work-dir, or work beside the file]
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Where the tiles go [default: the project's output-dir, or scenery/Terrain beside the file]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// World Scenery 2.0 (ws2), 3.0 (ws3) or both (ws2,ws3) [default: the project's format, or ws2]
    #[arg(long)]
    format: Vec<Formats>,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
    /// Say what would be built or removed, and why, and change nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Read every file again, even if its size and times have not changed
    #[arg(long)]
    verify: bool,
    /// Build share I of N of the tiles; with --step, that share of the step
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Do only one of vectors, elevation, airports and tiles, after those before it
    #[arg(long)]
    step: Option<Step>,
    /// Submit the steps to Slurm, as arrays of up to TASKS tasks [default: 8]
    #[arg(long, value_name = "TASKS", num_args = 0..=1, require_equals = true, default_missing_value = "8")]
    #[arg(conflicts_with_all = ["dry_run", "shard", "step"])]
    slurm: Option<NonZeroU32>,
    /// bulk, debug, info, warn or alert
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LogLevel,
}

#[derive(Subcommand)]
enum Command {
    /// Write a first scenery.toml from the elevation, maps and airports in a folder, and say what each file is
    #[command(after_help = "Example:\n  tg-build init downloads")]
    Init {
        /// The folder to look in and to write to
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Put the built scenery into one zip archive, to hand to other pilots
    #[command(after_help = "Example:\n  tg-build pack malta -o malta-1.0.zip")]
    Pack {
        /// The project file, or the folder that holds it
        #[arg(default_value = PROJECT_FILE)]
        project: PathBuf,
        /// The archive [default: NAME-scenery.zip in the project's folder, whose name is NAME]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Where the tiles are [default: the project's output-dir, or scenery/Terrain beside the file]
        #[arg(long, value_name = "DIR")]
        output_dir: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    tg_cli::run(|arguments: Arguments, console| {
        console.set_level(arguments.log_level);
        tg_cli::use_threads(arguments.threads)?;
        match &arguments.command {
            Some(Command::Init { folder }) => {
                let path = folder.join(PROJECT_FILE);
                let draft = Draft::new(&path, console)?;
                draft.choices().iter().for_each(|choice| console.info(choice));
                draft.write()?;
                console.finish(format_args!("wrote {}; look it over, then build it", path.display()))
            }
            Some(Command::Pack { project, output, output_dir }) => pack(project, output, output_dir, console),
            None => build(arguments, console),
        }
    })
}

fn project_file(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(PROJECT_FILE) } else { path.to_owned() }
}

fn pack(path: &Path, archive: &Option<PathBuf>, output_dir: &Option<PathBuf>, console: &Console) -> anyhow::Result<()> {
    let path = project_file(path);
    let mut project = Project::read(&path, console)?;
    project.output_dir = output_dir.clone().unwrap_or(project.output_dir);
    let real = path.canonicalize()?;
    let name = real.parent().and_then(Path::file_name).unwrap_or_default().display();
    let archive = archive.clone().unwrap_or_else(|| path.with_file_name(format!("{name}-scenery.zip")));
    let count = tg_build::pack(&project, &archive)?;
    console.finish(format_args!("packed {count} files into {}", archive.display()))
}

fn build(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    let mut project = Project::read(&project_file(&arguments.project), console)?;
    project.work_dir = arguments.work_dir.unwrap_or(project.work_dir);
    project.output_dir = arguments.output_dir.unwrap_or(project.output_dir);
    project.formats = arguments.format.into_iter().reduce(Formats::and).unwrap_or(project.formats);
    if let Some(tasks) = arguments.slurm {
        let mut submission = Submission::new(tasks);
        submission.threads = arguments.threads;
        submission.arguments.push(format!("--log-level={:?}", arguments.log_level).to_lowercase());
        submission.arguments.extend(arguments.verify.then(|| "--verify".to_owned()));
        let jobs = submission.submit(&project, &std::env::current_exe()?, console)?;
        return console.print(&jobs.iter().map(|(step, job)| format!("{step}: job {job}\n")).collect::<String>());
    }
    let mut options = Options::new(env!("SOURCE_DIGEST"));
    (options.is_dry_run, options.shard, options.step) =
        (arguments.dry_run, arguments.shard.unwrap_or_default(), arguments.step);
    options.reads_everything = arguments.verify;
    options.time = tg_cli::source_date()?;
    let reports = tg_build::build(&project, &options, console)?;
    if !project.output_dir.ends_with("Terrain") {
        console.info("the output folder is not named Terrain, so FlightGear's other files are not written beside it");
    }
    if options.is_dry_run { console.print(&summary::plan(&reports)) } else { summary::log(&reports, console) }
}
