//! `poly2ogr`: polygon files and finished tiles to a GIS format.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, Parser};
use tg_cli::Console;
use tg_gdal::export::{Options, export};

/// Convert chopped polygons and .btg tiles to any format that OGR writes
#[derive(Parser)]
#[command(
    name = "poly2ogr",
    version,
    disable_version_flag = true,
    infer_long_args = true,
    after_help = "Example:\n  poly2ogr --format GPKG --split cover.gpkg work/Road work/Town"
)]
struct Arguments {
    /// The file, folder or database to create
    output: PathBuf,
    /// Polygon, .btg, .btg.gz and .pts files, or folders to search for them
    #[arg(required = true)]
    path: Vec<PathBuf>,
    /// The GDAL driver
    #[arg(short, long, value_name = "NAME", default_value = "ESRI Shapefile")]
    format: String,
    /// Make a layer for each material, in place of the one layer `default`
    #[arg(short, long)]
    split: bool,
    /// Print version
    #[arg(short = 'v', short_alias = 'V', long, action = ArgAction::Version)]
    version: (),
}

fn main() -> ExitCode {
    tg_cli::run(convert)
}

fn convert(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    tg_cli::use_threads(None)?;
    let mut options = Options::new(arguments.format);
    options.split = arguments.split;
    let features = export(&arguments.output, &arguments.path, &options, console)?;
    console.finish(format_args!("{features} features"))
}
