//! Cuts a DTED tile into one elevation grid for each bucket.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tg_cli::{Console, lenient};
use tg_core::grid::Policy;

/// Cuts a DTED tile into one elevation grid, <index>.arr.gz, for each bucket that is not all sea.
#[derive(Parser)]
#[command(name = "dtedchop", version, after_help = "Example:\n  dtedchop 3 n00_e006_3arc_v2.dt1 work/SRTM-3")]
struct Arguments {
    /// Arc-seconds between the file's rows: 1 for level 2, 3 for level 1, 30 for level 0
    #[arg(value_parser = PossibleValuesParser::new(["1", "3", "30"]).try_map(|text| text.parse::<u32>()))]
    resolution: u32,
    /// A DTED file: plain, gzipped or in a .zip
    file: PathBuf,
    /// The folder that receives the grids
    work_dir: PathBuf,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
}

fn main() -> ExitCode {
    tg_cli::run(dtedchop)
}

fn dtedchop(Arguments { resolution, file, work_dir, threads }: Arguments, console: &Console) -> anyhow::Result<()> {
    tg_cli::use_threads(threads)?;
    let mosaic = tg_gdal::raster::open(std::slice::from_ref(&file), console);
    for bucket in mosaic.buckets() {
        let step = mosaic.axes(bucket)[1].step;
        ensure!(step == resolution, "{}: its resolution is {step}, not {resolution}", file.display());
    }
    let mut policy = Policy::default();
    policy.keeps_old_data = true;
    policy.skips_sea = true;
    let written = mosaic.chop_all(&work_dir, policy, console);
    console.finish(format_args!("{written} grids written"))
}
