//! The command line that `genapts` and `genapts850` share.

use std::path::PathBuf;

use clap::Parser;
use tg_airport::{AptDat, Margin, Overrides, Selection, Settings};
use tg_cli::{Console, LogLevel, lenient};
use tg_core::bucket::Bounds;
use tg_core::report::Reporter;

const EXAMPLE: &str = concat!(
    "Example:\n  ",
    env!("CARGO_BIN_NAME"),
    " --input=apt.dat.gz --work=work --dem-path=Copernicus --airport=PHNL"
);

/// Builds airports from apt.dat files: their models and object lists, and their holes and clearings in the terrain.
#[derive(Parser)]
#[command(name = env!("CARGO_BIN_NAME"), version, after_help = EXAMPLE, allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// An apt.dat file of version 810 to 1200, plain or gzipped; may be repeated, and an airport in a later file
    /// replaces one of the same id
    #[arg(long, value_name = "FILE", required = true)]
    input: Vec<PathBuf>,

    /// The work folder, which gets AirportObj and AirportArea
    #[arg(long, value_name = "DIR")]
    work: PathBuf,

    /// Build only this airport, whatever the box and --start-id say
    #[arg(long, value_name = "ID", alias = "airport-id")]
    airport: Option<String>,

    /// Build this airport and those after it in the file
    #[arg(long, value_name = "ID")]
    start_id: Option<String>,

    /// Build the airports after this one in the file
    #[arg(long, value_name = "ID", overrides_with = "start_id")]
    restart_id: Option<String>,

    /// The west side of a box; only airports with a runway end or helipad in it are built
    #[arg(long, value_name = "DEGREES", value_parser = longitude)]
    min_lon: Option<f64>,

    /// The east side of the box
    #[arg(long, value_name = "DEGREES", value_parser = longitude)]
    max_lon: Option<f64>,

    /// The south side of the box
    #[arg(long, value_name = "DEGREES", value_parser = latitude)]
    min_lat: Option<f64>,

    /// The north side of the box
    #[arg(long, value_name = "DEGREES", value_parser = latitude)]
    max_lat: Option<f64>,

    /// Also look for elevation grids in this folder of the work folder; may be repeated
    #[arg(long, value_name = "DIR")]
    dem_path: Vec<PathBuf>,

    /// Forget the usual elevation folders, such as SRTM-3, and each --dem-path before this
    #[arg(long)]
    clear_dem_path: bool,

    /// The steepest grade along a runway, as rise over run
    #[arg(long, value_name = "SLOPE", default_value = "0.02", value_parser = slope)]
    max_slope: f64,

    /// Let a runway on an even slope far steeper than --max-slope keep that slope, as tg-build does
    #[arg(long)]
    altiports: bool,

    /// The height of the centre of --airport [default: from the elevation data]
    #[arg(long, value_name = "METRES", requires = "airport", value_parser = height)]
    height: Option<f64>,

    /// Make all the ground of --airport level
    #[arg(long, requires = "airport")]
    flat: bool,

    /// The margin of grass around pavements and boundaries [default: about 20, or 2 with a boundary]
    #[arg(long, value_name = "METRES", value_parser = margin)]
    perimeter: Option<Margin>,

    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "0", value_parser = lenient::count)]
    threads: Option<usize>,

    /// bulk, debug, info, warn or alert
    #[arg(long, value_name = "LEVEL", default_value = "info", overrides_with = "verbose")]
    log_level: LogLevel,

    /// Log each airport, as --log-level=debug does
    #[arg(short, long)]
    verbose: bool,

    /// TerraGear's aids against cracks and for debugging, which have no effect
    #[arg(long, hide = true, aliases = [
        "snap", "debug-dir", "debug-runways", "debug-pavements", "debug-taxiways", "debug-features",
    ])]
    nudge: Option<String>,
}

fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = lenient::number(text)?;
    if (least..=most).contains(&number) { Ok(number) } else { Err(format!("must be from {least} to {most}")) }
}

fn longitude(text: &str) -> Result<f64, String> {
    within(text, -180.0, 180.0)
}

fn latitude(text: &str) -> Result<f64, String> {
    within(text, -90.0, 90.0)
}

fn slope(text: &str) -> Result<f64, String> {
    match lenient::number(text)? {
        ..0.0 => Err("must not be negative".into()),
        percent if text.ends_with('%') => Ok(percent / 100.0),
        slope => Ok(slope),
    }
}

fn height(text: &str) -> Result<f64, String> {
    within(text, *Overrides::HEIGHTS.start(), *Overrides::HEIGHTS.end())
}

fn margin(text: &str) -> Result<Margin, String> {
    Margin::try_from(lenient::number(text)?).map_err(|error| error.to_string())
}

impl Arguments {
    fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        selection.airport = self.airport.clone();
        selection.start_id = self.restart_id.clone().or_else(|| self.start_id.clone());
        selection.skips_start = self.restart_id.is_some();
        let sides = [self.min_lon, self.max_lon, self.min_lat, self.max_lat];
        selection.within = sides.iter().any(Option::is_some).then(|| {
            let (west, east) = (self.min_lon.unwrap_or(-180.0), self.max_lon.unwrap_or(180.0));
            let (south, north) = (self.min_lat.unwrap_or(-90.0), self.max_lat.unwrap_or(90.0));
            Bounds { west: west.min(east), south: south.min(north), east: west.max(east), north: south.max(north) }
        });
        selection
    }

    fn settings(&self, console: &Console) -> anyhow::Result<Settings> {
        let mut settings = Settings::new(&self.work);
        if self.clear_dem_path {
            settings.elevation.clear();
        }
        for folder in self.dem_paths_in_force() {
            // TerraGear looks under the work folder even for a path that starts with a slash.
            let places = [self.work.join(folder.strip_prefix("/").unwrap_or(folder)), self.work.join(folder)];
            match places.iter().find(|place| place.is_dir()) {
                Some(place) => settings.elevation.push(place.clone()),
                None => console.warn(&format_args!("{}: there is no such elevation folder", places[1].display())),
            }
        }
        settings.max_slope = self.max_slope;
        settings.keeps_altiports = self.altiports;
        settings.margin = self.perimeter;
        let mut overrides = Overrides::default();
        (overrides.height, overrides.is_flat) = (self.height, self.flat.then_some(true));
        settings.overrides.extend(self.airport.clone().map(|id| (id, overrides)));
        settings.date = tg_cli::source_date()?;
        Ok(settings)
    }

    /// Those after the last `--clear-dem-path`.
    fn dem_paths_in_force(&self) -> &[PathBuf] {
        let after = std::env::args_os().rev().take_while(|word| word != "--clear-dem-path");
        let count = after.filter(|word| word.as_encoded_bytes().starts_with(b"--dem-path")).count();
        &self.dem_path[self.dem_path.len().saturating_sub(count)..]
    }
}

pub(crate) fn run(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    console.set_level(if arguments.verbose { LogLevel::Debug } else { arguments.log_level });
    tg_cli::use_threads(arguments.threads)?;
    let settings = arguments.settings(console)?;
    let file = AptDat::read_all(&arguments.input)?;
    let chosen = file.select(&arguments.selection(), console);
    let summary = tg_airport::build(&file, &chosen, &settings, console)?;
    let (count, noun) = (summary.built.len(), if summary.built.len() == 1 { "airport" } else { "airports" });
    console
        .finish(format_args!("built {count} {noun} with {} triangles and {} lights", summary.triangles, summary.lights))
}
