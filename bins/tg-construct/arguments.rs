//! The options of `tg-construct`, which `tg-vpb` takes too.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use tg_cli::{Console, LogLevel, lenient, usage_error};
use tg_construct::{Cache, Land, Priorities, Settings};
use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::report::Reporter;

/// Degrees taken off each maximum, as in TerraGear, so that one typed on a border is exclusive.
const MAXIMUM_MARGIN: f64 = 0.005;

#[derive(Args)]
pub(crate) struct TileArguments {
    /// Folders under the work directory; the first with a tile's grid supplies its heights
    #[arg(required = true, value_name = "LOAD_DIR")]
    load_dirs: Vec<PathBuf>,
    /// The folder that holds the load directories
    #[arg(long, value_name = "DIR", default_value = ".")]
    work_dir: PathBuf,
    /// Where the tiles go, usually a folder named Terrain
    #[arg(long, value_name = "DIR", default_value = ".")]
    output_dir: PathBuf,
    /// A cache that speeds up runs on neighbouring tiles [default: WORK_DIR/Shared]
    #[arg(long, value_name = "DIR")]
    share_dir: Option<PathBuf>,
    /// Existing scenery that the new tiles must meet
    #[arg(long, value_name = "DIR")]
    match_dir: Option<PathBuf>,
    /// Area types in the order in which they win [default: built in]
    #[arg(long, value_name = "FILE")]
    priorities: Option<PathBuf>,
    /// Build this one tile, whatever the box
    #[arg(long, value_name = "INDEX")]
    tile_id: Option<u32>,
    /// The west side of the box
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    min_lon: f64,
    /// The east side; a tile that only starts there is not built
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    max_lon: f64,
    /// The south side
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    min_lat: f64,
    /// The north side; a tile that only starts there is not built
    #[arg(long, value_name = "DEGREES", value_parser = lenient::number, default_value_t)]
    max_lat: f64,
    /// What is land where no polygon says so: nothing (polygons), ground above sea level (coast), or everything (all)
    #[arg(long, value_name = "CHOICE", default_value_t)]
    land: Land,
    /// Draw lakes, streams and roads also where no land lies under them
    #[arg(long)]
    ignore_landmass: bool,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "0", value_parser = lenient::count)]
    threads: Option<usize>,
    /// bulk, debug, info, warn or alert
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LogLevel,
    /// Accepted for TerraGear's sake; has no effect
    #[arg(long, value_name = "X")]
    nudge: Option<String>,
    /// Accepted for TerraGear's sake; has no effect. ogr-decode reads land cover rasters
    #[arg(long, value_name = "FILE")]
    cover: Option<OsString>,
    /// The table for --cover; has no effect either
    #[arg(long, value_name = "FILE")]
    usgs_map: Option<OsString>,
    #[arg(long, aliases = ["debug-areas", "debug-shapes"], hide = true)]
    debug_dir: Option<String>,
}

impl TileArguments {
    /// Sets the log level and the number of threads.
    pub(crate) fn start(&self, console: &Console) -> anyhow::Result<()> {
        console.set_level(self.log_level);
        tg_cli::use_threads(self.threads)
    }

    pub(crate) fn tiles(&self) -> anyhow::Result<Vec<Bucket>> {
        if let Some(index) = self.tile_id {
            return Ok(vec![
                Bucket::from_index(index).ok_or_else(|| usage_error(format!("no tile has the index {index}")))?,
            ]);
        }
        let Self { min_lon: west, min_lat: south, max_lon: east, max_lat: north, .. } = *self;
        if [west, south, east, north] == [0.0; 4] {
            return Err(usage_error("give --tile-id, or --min-lon, --max-lon, --min-lat and --max-lat"));
        }
        let Bounds { east, north, .. } = Bounds::new(west, south, east, north).map_err(usage_error)?;
        Ok(Bucket::covering(Bounds { west, south, east: east - MAXIMUM_MARGIN, north: north - MAXIMUM_MARGIN }))
    }

    pub(crate) fn settings(self, console: &Console) -> anyhow::Result<Settings> {
        for folder in self.match_dir.iter().chain([&self.work_dir]) {
            std::fs::read_dir(folder).map_err(|error| FileError::read(folder, error))?;
        }
        let load_dirs: Vec<_> =
            self.load_dirs.iter().map(|name| self.work_dir.join(name.strip_prefix("/").unwrap_or(name))).collect();
        for missing in load_dirs.iter().filter(|folder| !folder.exists()) {
            console.warn(&format_args!("the load directory {} does not exist", missing.display()));
        }
        if self.cover.is_some() {
            console.warn(&"--cover has no effect; give the raster to ogr-decode, and load the folders that it writes");
        } else if self.usgs_map.is_some() {
            console.info("--usgs-map has no effect");
        }
        let mut settings = Settings::new(load_dirs, self.output_dir);
        settings.priorities =
            self.priorities.as_deref().map(|path| Priorities::read(path, console)).transpose()?.unwrap_or_default();
        settings.ignores_landmass = self.ignore_landmass;
        settings.land = self.land;
        settings.match_dir = self.match_dir;
        settings.cache =
            Some(Cache::new(self.share_dir.unwrap_or_else(|| self.work_dir.join("Shared")), env!("SOURCE_DIGEST")));
        settings.time = tg_cli::source_date()?;
        Ok(settings)
    }
}
