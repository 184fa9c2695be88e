//! Chooses the samples of each elevation grid that the terrain needs.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, Parser};
use tg_cli::{Console, lenient, usage_error};
use tg_core::fit::{self, Goal, Refit};

/// Chooses the samples of each elevation grid that the terrain needs, and writes them beside it as <index>.fit.gz.
#[derive(Parser)]
#[command(
    name = "terrafit",
    version,
    disable_version_flag = true,
    infer_long_args = true,
    after_help = "Example:\n  terrafit --minnodes 50 --maxnodes 20000 --maxerror 5 work/SRTM-3"
)]
struct Arguments {
    /// Grid files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The least number of nodes in a fit; wins over the greatest
    #[arg(short, long, value_name = "N", value_parser = lenient::count)]
    #[arg(default_value_t = Goal::default().min_nodes)]
    minnodes: usize,
    /// The greatest number of nodes in a fit
    #[arg(short = 'x', long, value_name = "N", value_parser = lenient::count)]
    #[arg(default_value_t = Goal::default().max_nodes)]
    maxnodes: usize,
    /// Add nodes until no sample is further than this from the surface
    #[arg(short = 'e', long, value_name = "METRES", value_parser = lenient::number)]
    #[arg(default_value_t = Goal::default().max_error)]
    maxerror: f64,
    /// Fit again even where the fit is newer than its grid
    #[arg(short, long)]
    force: bool,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
    /// Print version
    #[arg(short, long, short_alias = 'V', action = ArgAction::Version)]
    version: (),
}

fn main() -> ExitCode {
    tg_cli::run(terrafit)
}

fn terrafit(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    if arguments.maxerror < 0.0 {
        return Err(usage_error("--maxerror must not be negative"));
    }
    tg_cli::use_threads(arguments.threads)?;
    let goal = Goal::new(arguments.minnodes, arguments.maxnodes, arguments.maxerror);
    let refit = if arguments.force { Refit::All } else { Refit::Stale };
    let tally = fit::fit_all(&arguments.paths, goal, refit, console);
    let kept = match tally.up_to_date {
        0 => String::new(),
        count => format!(", {count} up to date (--force fits them again)"),
    };
    console.finish(format_args!("{} grids fitted with {} nodes{kept}", tally.fitted, tally.nodes))
}
