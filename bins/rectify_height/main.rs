//! Gives the samples near cliffs the heights of their own side.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tg_cli::{Console, lenient, usage_error};
use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::report::Reporter;

/// Metres. The ground is read three times as far from a cliff, and must then lie in the next bucket.
const MAX_DISTANCE: f64 = 2000.0;

/// Degrees added to each maximum, so that one on a border takes the next grid too, as in TerraGear.
const MAXIMUM_MARGIN: f64 = 1e-9;

/// Undoes the blur of elevation data at cliff lines, and writes <index>.arr.rectified.gz beside each grid.
#[derive(Parser)]
#[command(
    name = "rectify_height",
    version,
    allow_negative_numbers = true,
    after_help = "Example:\n  rectify_height --work-dir=work --height-dir=SRTM-1 \\\n    \
        --min-lon=10 --max-lon=10.5 --min-lat=42.625 --max-lat=42.875"
)]
struct Arguments {
    /// The folder that holds the height directory
    #[arg(long, value_name = "DIR", default_value = ".")]
    work_dir: PathBuf,
    /// The folder of grids, into which cliff-decode has put the lines
    #[arg(long, value_name = "DIR")]
    height_dir: PathBuf,
    /// Rectify this one grid, whatever the box
    #[arg(long, value_name = "INDEX")]
    tile_id: Option<u32>,
    /// The west side of the box
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    min_lon: f64,
    /// The east side
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    max_lon: f64,
    /// The south side
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    min_lat: f64,
    /// The north side
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    max_lat: f64,
    /// Samples this near to a cliff are estimated again
    #[arg(long, value_name = "METRES", value_parser = distance, default_value_t = 100.0)]
    min_dist: f64,
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = lenient::count)]
    threads: Option<usize>,
}

fn distance(text: &str) -> Result<f64, String> {
    let metres = lenient::number(text)?;
    if (0.0..=MAX_DISTANCE).contains(&metres) { Ok(metres) } else { Err(format!("must be from 0 to {MAX_DISTANCE}")) }
}

fn main() -> ExitCode {
    tg_cli::run(rectify_height)
}

fn rectify_height(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    let Arguments { min_lon: west, min_lat: south, max_lon: east, max_lat: north, ref height_dir, .. } = arguments;
    tg_cli::use_threads(arguments.threads)?;
    let buckets = match arguments.tile_id {
        Some(index) => {
            vec![Bucket::from_index(index).ok_or_else(|| usage_error(format!("no tile has the index {index}")))?]
        }
        None if [west, south, east, north] == [0.0; 4] => {
            return Err(usage_error("give --tile-id, or --min-lon, --max-lon, --min-lat and --max-lat"));
        }
        None => {
            let Bounds { east, north, .. } = Bounds::new(west, south, east, north).map_err(usage_error)?;
            Bucket::covering(Bounds { west, south, east: east + MAXIMUM_MARGIN, north: north + MAXIMUM_MARGIN })
        }
    };
    let folder = arguments.work_dir.join(height_dir.strip_prefix("/").unwrap_or(height_dir));
    std::fs::read_dir(&folder).map_err(|error| FileError::read(&folder, error))?;
    let written = tg_construct::rectify(&folder, &buckets, arguments.min_dist, console);
    if written == 0 && console.failures() == 0 {
        console.warn(&format_args!("{} has no heights in the tiles asked for", folder.display()));
    }
    console.finish(format_args!("{written} grids rectified"))
}
