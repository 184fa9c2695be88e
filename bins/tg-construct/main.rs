//! `tg-construct`: elevation, polygons and airports to scenery tiles.

mod arguments;

use std::process::ExitCode;

use arguments::TileArguments;
use clap::Parser;
use tg_core::report::Reporter;

/// Builds FlightGear scenery tiles from chopped elevation, polygons and airports.
#[derive(Parser)]
#[command(
    name = "tg-construct",
    version,
    allow_negative_numbers = true,
    after_help = "Example:\n  tg-construct --work-dir=work --output-dir=scenery/Terrain \\\n    \
        --min-lon=10 --max-lon=10.5 --min-lat=42.625 --max-lat=42.875 \\\n    \
        SRTM-1 AirportArea AirportObj Default Road"
)]
struct Arguments {
    #[command(flatten)]
    common: TileArguments,
}

fn main() -> ExitCode {
    tg_cli::run(|Arguments { common: arguments }, console| {
        arguments.start(console)?;
        let tiles = arguments.tiles()?;
        let summary = tg_construct::construct(&arguments.settings(console)?, &tiles, console);
        if console.failures() == 0 {
            if summary.built.is_empty() {
                console.warn(&"no load directory has a polygon in the tiles asked for, so they are open sea");
            }
            console.info("[Finished successfully]");
        }
        console.finish(format_args!(
            "{} tiles, {} triangles, {} airports",
            summary.built.len(),
            summary.triangles,
            summary.airports
        ))
    })
}
