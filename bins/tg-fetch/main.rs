//! `tg-fetch`: downloads the open data for an area, and writes a project that `tg-build` builds.

mod listing;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use tg_cli::{LogLevel, usage_error};
use tg_fetch::{Airports, Extracts, FetchError, FetchOptions, HeightSource, Mirror, Place, Plan, Request};

/// Downloads elevation, land cover, OpenStreetMap and airports for an area, and writes a scenery.toml for tg-build.
#[derive(Parser)]
#[command(
    name = "tg-fetch",
    version,
    after_help = "Examples:\n  tg-fetch sao-tome --airport FPST --radius 50 && tg-build sao-tome\n  \
                  tg-fetch taveuni --box 179.8,-17.1,-179.7,-16.6 --dry-run\n  \
                  tg-fetch sao-tome    # the same bytes again, by the folder's lock file"
)]
struct Arguments {
    /// The project's folder
    folder: PathBuf,
    /// The area around this airport
    #[arg(long, value_name = "ID")]
    airport: Option<String>,
    /// How far the area reaches each way from the airport
    #[arg(long, value_name = "KM", default_value_t = 25.0, requires = "airport", conflicts_with = "sides")]
    radius: f64,
    /// The area, in degrees; from 179 to -179 lies across 180
    #[arg(long = "box", value_name = "W,S,E,N", value_parser = parse_box, allow_hyphen_values = true)]
    #[arg(conflicts_with = "airport")]
    sides: Option<Place>,
    /// Where heights come from
    #[arg(long, value_name = "SOURCE", default_value = "copernicus", ignore_case = true)]
    elevation: ElevationName,
    /// Get these Geofabrik extracts, and not the smallest that cover the land
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    extract: Vec<String>,
    /// Take airports from this file [default: FlightGear's, if it is installed]
    #[arg(long, value_name = "FILE")]
    apt_dat: Option<PathBuf>,
    /// Take airports from the X-Plane Scenery Gateway, even if FlightGear is installed
    #[arg(long, conflicts_with = "apt_dat")]
    gateway: bool,
    /// Leave out these airports
    #[arg(long, value_name = "ID", value_delimiter = ',', conflicts_with = "no_airports")]
    skip_airport: Vec<String>,
    /// Leave out the elevation
    #[arg(long, conflicts_with = "elevation")]
    no_elevation: bool,
    /// Leave out ESA WorldCover
    #[arg(long)]
    no_land_cover: bool,
    /// Leave out OpenStreetMap
    #[arg(long, conflicts_with = "extract")]
    no_osm: bool,
    /// Leave out the airports
    #[arg(long, conflicts_with_all = ["apt_dat", "gateway"])]
    no_airports: bool,
    /// List the files, sizes and licences, and leave the folder as it is
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Use the cache alone
    #[arg(long)]
    offline: bool,
    /// Take what the services have now, in place of the bytes in the lock file
    #[arg(long, conflicts_with = "offline")]
    update: bool,
    /// Get https://HOST/PATH as URL/HOST/PATH
    #[arg(long, value_name = "URL")]
    mirror: Option<Mirror>,
    /// Where downloads are kept for all projects [default: terragear in the system's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// bulk, debug, info, warn or alert
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LogLevel,
}

#[derive(Clone, Copy, ValueEnum)]
enum ElevationName {
    /// Copernicus GLO-30, and GLO-90 where that lacks land
    Copernicus,
    /// Terrain Tiles: SRTM and national surveys, with the sea's floor
    TerrainTiles,
}

fn parse_box(text: &str) -> Result<Place, String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    let sides = numbers.and_then(|numbers| numbers.try_into().ok());
    Place::within(sides.ok_or("write it as four numbers: west,south,east,north")?).map_err(|fault| fault.to_string())
}

impl Arguments {
    fn request(&self) -> anyhow::Result<Request> {
        let around = self.airport.as_ref().map(|id| Place::around(id, self.radius)).transpose().map_err(usage_error)?;
        let mut request = Request::default();
        request.place = around.or_else(|| self.sides.clone());
        request.elevation = match self.elevation {
            _ if self.no_elevation => HeightSource::None,
            ElevationName::Copernicus => HeightSource::Copernicus,
            ElevationName::TerrainTiles => HeightSource::TerrainTiles,
        };
        request.skip_land_cover = self.no_land_cover;
        request.extracts = match &self.extract[..] {
            [] if self.no_osm => Extracts::None,
            [] => Extracts::Smallest,
            ids => Extracts::Named(ids.to_vec()),
        };
        request.airports = match &self.apt_dat {
            Some(path) => Airports::AptDat(path.clone()),
            None if self.gateway => Airports::Gateway,
            None if self.no_airports => Airports::None,
            None => Airports::InstalledOrGateway,
        };
        request.skipped_airports.clone_from(&self.skip_airport);
        Ok(request)
    }
}

fn main() -> ExitCode {
    tg_cli::run(|arguments: Arguments, console| {
        console.set_level(arguments.log_level);
        let mut options = FetchOptions::default();
        options.request = arguments.request()?;
        (options.cache_dir, options.mirror) = (arguments.cache_dir, arguments.mirror);
        (options.is_offline, options.is_update) = (arguments.offline, arguments.update);
        let plan = match Plan::new(&arguments.folder, &options, console) {
            Err(error @ FetchError::NoPlace(_)) => return Err(usage_error(error)),
            plan => plan?,
        };
        plan.notes().iter().for_each(|note| console.info(note));
        if arguments.dry_run {
            return console.print(&listing::table(&plan.list()?));
        }
        let summary = plan.fetch()?;
        let (folder, downloaded) = (arguments.folder.display(), listing::size(summary.downloaded_bytes));
        console.finish(format_args!("{folder} has {} files for tg-build; {downloaded} downloaded", summary.files))
    })
}
