//! Cuts elevation rasters into one grid for each bucket.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tg_cli::{Console, lenient};
use tg_core::bucket::Bucket;
use tg_core::grid::Policy;
use tg_core::report::Reporter;

/// Stitches elevation rasters of any format and projection, and cuts them into one <index>.arr.gz for each bucket.
#[derive(Parser)]
#[command(name = "gdalchop", version, after_help = "Example:\n  gdalchop work/SRTM-3 N21W158.hgt N21W159.hgt")]
struct Arguments {
    /// The folder that receives the grids
    work_dir: PathBuf,
    /// Anything that GDAL opens; a later one covers an earlier one wherever it has data
    #[arg(required = true, value_name = "DATASET")]
    datasets: Vec<PathBuf>,
    /// Write only the buckets with these indices
    #[arg(last = true, value_name = "BUCKET", value_parser = bucket)]
    buckets: Vec<Bucket>,
    /// Do as tg-build does: put finer datasets on top, average instead of picking, and keep fractions of a metre
    #[arg(long)]
    resample: bool,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
}

fn bucket(text: &str) -> Result<Bucket, String> {
    let index = u32::try_from(lenient::count(text)?).ok();
    index.and_then(Bucket::from_index).ok_or_else(|| "no bucket has this index".into())
}

fn main() -> ExitCode {
    tg_cli::run(gdalchop)
}

fn gdalchop(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    let Arguments { work_dir, datasets, buckets, resample, threads } = arguments;
    tg_cli::use_threads(threads)?;
    let mosaic = tg_gdal::raster::open(&datasets, console);
    let mut policy = Policy::default();
    policy.keeps_old_data = true;
    policy.resamples = resample;
    let written = if buckets.is_empty() {
        mosaic.chop_all(&work_dir, policy, console)
    } else {
        // Where a dataset is missing, a void grid would hide that from later steps.
        policy.writes_void_grids = console.failures() == 0;
        mosaic.chop(&buckets, &work_dir, policy, console)
    };
    if written == 0 && buckets.is_empty() && console.failures() == 0 {
        console.warn(&"the datasets hold no heights inside any bucket");
    }
    console.finish(format_args!("{written} grids written"))
}
