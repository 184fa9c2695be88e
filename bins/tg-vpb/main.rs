//! `tg-vpb`: elevation, polygons and airports to the cells of World Scenery 3.0.

#[path = "../tg-construct/arguments.rs"]
mod arguments;

use std::path::PathBuf;
use std::process::ExitCode;

use arguments::TileArguments;
use clap::Parser;
use tg_construct::Rebuild;
use tg_core::report::Reporter;
use tg_vpb::{Cell, CellSettings, ClassTable};

/// Builds FlightGear's World Scenery 3.0 from chopped elevation, polygons and airports.
///
/// It builds each square degree that the box reaches into, whole, unless that is up to date.
#[derive(Parser)]
#[command(
    name = "tg-vpb",
    version,
    allow_negative_numbers = true,
    mut_arg("output_dir", |option| option.help("The scenery folder, or its Terrain; cells go to vpb and airports to Terrain")),
    mut_arg("tile_id", |option| option.help("Build the degree that holds this tile, whatever the box")),
    mut_arg("nudge", |option| option.hide(true)),
    mut_arg("cover", |option| option.hide(true)),
    mut_arg("usgs_map", |option| option.hide(true)),
    after_help = "Example:\n  tg-vpb --work-dir=work --output-dir=scenery \\\n    \
        --min-lon=10 --max-lon=11 --min-lat=42 --max-lat=43 \\\n    \
        SRTM-1 AirportArea AirportObj Default Road"
)]
struct Arguments {
    #[command(flatten)]
    common: TileArguments,
    /// A table of land classes, whose entries replace the built-in ones
    #[arg(long, value_name = "FILE")]
    classes: Option<PathBuf>,
    /// Write each cell as one archive, which Debian's FlightGear cannot read
    #[arg(long)]
    zip: bool,
}

fn main() -> ExitCode {
    tg_cli::run(|Arguments { common, classes, zip }, console| {
        common.start(console)?;
        let mut cells = Cell::group(&common.tiles()?);
        cells.iter_mut().for_each(|(cell, buckets)| *buckets = cell.buckets());
        let mut ground = common.settings(console)?;
        let mut scenery = ground.output_dir.clone();
        if scenery.ends_with("Terrain") || scenery.ends_with("vpb") {
            scenery.pop();
        }
        (ground.output_dir, ground.rebuild) = (scenery.join("Terrain"), Rebuild::Stale);
        ground.replaced_tiles = cells.values().flatten().copied().collect();
        let classes = classes.map(|path| ClassTable::read(&path, &ground.priorities, console)).transpose()?;
        let mut settings = CellSettings::new(ground, scenery.join("vpb"));
        (settings.classes, settings.is_zipped) = (classes.unwrap_or_default(), zip);

        let summary = tg_vpb::build(&settings, &cells, console);
        let airports = tg_construct::place_objects(&settings.ground, &settings.ground.replaced_tiles)?;
        if summary.open_sea.len() == cells.len() {
            console.warn(&"no load directory has a polygon in the degrees asked for, so they are open sea");
        }
        let (built, current) = (summary.built.len(), summary.current);
        console.finish(format_args!("{built} cells built, {current} up to date, {airports} airports"))
    })
}
