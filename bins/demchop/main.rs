//! Cuts a USGS text DEM into one elevation grid for each bucket.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tg_cli::{Console, lenient};
use tg_core::grid::Policy;

/// Cuts a DEM in the text format of the USGS into one elevation grid, <index>.arr.gz, for each bucket.
#[derive(Parser)]
#[command(name = "demchop", version, after_help = "Example:\n  demchop seattle-e.dem.gz work/DEM-USGS-3")]
struct Arguments {
    /// A USGS DEM: plain, gzipped or in a .zip
    dem_file: PathBuf,
    /// The folder that receives the grids
    work_dir: PathBuf,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
}

fn main() -> ExitCode {
    tg_cli::run(demchop)
}

fn demchop(Arguments { dem_file, work_dir, threads }: Arguments, console: &Console) -> anyhow::Result<()> {
    tg_cli::use_threads(threads)?;
    let mut policy = Policy::default();
    policy.keeps_old_data = true;
    let written = tg_gdal::raster::open(&[dem_file], console).chop_all(&work_dir, policy, console);
    console.finish(format_args!("{written} grids written"))
}
