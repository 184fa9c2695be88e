//! `cliff-decode`: vector data to cliff lines, cut to buckets.

#[path = "../ogr-decode/reading.rs"]
mod reading;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tg_cli::Console;
use tg_core::report::Reporter;
use tg_gdal::vector::{self, Source};
use tg_vector::{Folder, Metres, Rule};

use self::reading::{Reading, metres};

/// Cut cliff lines from any OGR source to FlightGear's buckets, as <index>.<n>.cliffs
#[derive(Parser)]
#[command(
    name = "cliff-decode",
    version,
    allow_negative_numbers = true,
    after_help = "Example:\n  cliff-decode --where \"natural = 'cliff'\" work/SRTM-1 malta.osm.pbf lines"
)]
struct Arguments {
    /// The folder that the lines are added to, usually that of the elevation grids
    work_dir: PathBuf,
    /// A vector file, a folder of shapefiles, a zip archive or a connection string such as PG:dbname=gis
    datasource: PathBuf,
    /// The layers to read [default: all]
    layer: Vec<String>,
    /// Read only features that meet this SQL condition
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: Option<String>,
    /// Divide longer segments [default: 0, never]
    #[arg(long, value_name = "METRES", value_parser = metres)]
    max_segment: Option<Metres>,
    #[command(flatten)]
    reading: Reading,
}

fn main() -> ExitCode {
    tg_cli::run(decode)
}

fn decode(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    let Arguments { work_dir, datasource, layer, query, max_segment, reading } = arguments;
    let options = reading.start(layer, &work_dir, console)?;
    let mut rule = Rule::for_cliffs();
    (rule.folder, rule.query) = (Some(Folder::default()), query);
    rule.max_segment = max_segment.unwrap_or(rule.max_segment);
    let decoded = vector::decode(&Source::new(datasource), &[rule], &options, console)?;
    let files = decoded.write(&work_dir, console)?;
    if files == 0 {
        console.warn(&"no line or polygon was read, so there are no cliffs");
    }
    console.finish(format_args!("{} features in {files} files", decoded.features()))
}
