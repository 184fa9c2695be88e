//! Cuts one of CGIAR's SRTM tiles into one elevation grid for each bucket.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tg_cli::{Console, lenient};
use tg_core::grid::Policy;

/// Cuts a five-degree SRTM tile from CGIAR into one elevation grid, <index>.arr.gz, for each bucket that is not all sea.
#[derive(Parser)]
#[command(name = "srtmchop", version, after_help = "Example:\n  srtmchop srtm_38_03.zip work/SRTM-3")]
struct Arguments {
    /// A .tif or .zip file, whose name ends in its column and row
    file: PathBuf,
    /// The folder that receives the grids
    work_dir: PathBuf,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
}

fn main() -> ExitCode {
    tg_cli::run(srtmchop)
}

fn srtmchop(Arguments { file, work_dir, threads }: Arguments, console: &Console) -> anyhow::Result<()> {
    tg_cli::use_threads(threads)?;
    let (mosaic, buckets) = tg_gdal::raster::open_cgiar(&file)?;
    let mut policy = Policy::default();
    policy.keeps_old_data = true;
    policy.skips_sea = true;
    let written = mosaic.chop(&buckets, &work_dir, policy, console);
    console.finish(format_args!("{written} grids written"))
}
