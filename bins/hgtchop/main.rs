//! Cuts an SRTM tile into one elevation grid for each bucket.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Parser;
use tg_cli::{Console, lenient};
use tg_core::grid::{HgtTile, Mosaic, Policy, Source};

/// Cuts an SRTM tile into one elevation grid, <index>.arr.gz, for each bucket that is not all sea.
#[derive(Parser)]
#[command(name = "hgtchop", version, after_help = "Example:\n  hgtchop 3 N21W158.hgt.zip work/SRTM-3")]
struct Arguments {
    /// Arc-seconds between the file's samples: 1 or 3
    #[arg(value_parser = resolution)]
    resolution: u32,
    /// A .hgt, .hgt.gz or .zip file, named after its south-west corner
    hgt_file: PathBuf,
    /// The folder that receives the grids
    work_dir: PathBuf,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
}

fn resolution(text: &str) -> Result<u32, String> {
    match lenient::count(text)? {
        step @ (1 | 3) => Ok(step as u32),
        _ => Err("must be 1 or 3".into()),
    }
}

fn main() -> ExitCode {
    tg_cli::run(hgtchop)
}

fn hgtchop(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    let Arguments { resolution, hgt_file, work_dir, threads } = arguments;
    tg_cli::use_threads(threads)?;
    let mut sources: Vec<Box<dyn Source>> = Vec::new();
    for tile in HgtTile::open(&hgt_file)? {
        let (name, step) = (hgt_file.display(), tile.step());
        ensure!(step == resolution, "{name}: its resolution is {step}, not {resolution}");
        sources.push(Box::new(tile));
    }
    let mut policy = Policy::default();
    policy.keeps_old_data = true;
    policy.skips_sea = true;
    let written = Mosaic::new(sources).chop_all(&work_dir, policy, console);
    console.finish(format_args!("{written} grids written"))
}
