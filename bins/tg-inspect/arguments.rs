//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use tg_cli::lenient;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, Position};
use tg_inspect::Camera;

const OFF_THE_EARTH: &str = "the place is not on the earth; longitude comes first";

/// Describe, check, draw, export and compare terrain files without starting the simulator.
///
/// A PATH is a grid, a fit, a polygon file, a .btg.gz, an .stg or an .ind file, or a folder that holds some.
#[derive(Parser)]
#[command(
    name = "tg-inspect",
    version,
    propagate_version = true,
    after_help = "Example:\n  tg-inspect check Terrain && tg-inspect render Terrain -o map.png"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) task: Task,
    /// Threads to use [default: all cores]
    #[arg(short = 'j', long, global = true, value_name = "N", value_parser = lenient::count)]
    pub(crate) threads: Option<usize>,
}

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Print the index, path, corners and neighbours of a bucket
    #[command(allow_negative_numbers = true, after_help = "Example:\n  tg-inspect bucket -122.375 37.619")]
    Bucket {
        /// A bucket's index, or a longitude and a latitude in degrees
        #[arg(required = true, num_args = 1..=2, value_name = "INDEX | LON LAT", value_parser = plain_number)]
        numbers: Vec<f64>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the extent, heights, counts and area by material of a file or a folder
    #[command(after_help = "Example:\n  tg-inspect info work/SRTM-3")]
    Info {
        /// A terrain file or a folder
        path: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Look for cracks, bad triangles, missing objects and damaged files; exit 1 if there are any
    ///
    /// Also warn of walls, spikes, sea over high ground and materials that FlightGear lacks.
    #[command(after_help = "Example:\n  tg-inspect check Terrain --materials materials.txt --geojson findings.geojson")]
    Check(Check),
    /// Draw a map from above, or a view in perspective, as a PNG file
    #[command(
        after_help = "Example:\n  tg-inspect render Terrain --box 10.2,42.74,10.26,42.78 --wireframe -o map.png\n  \
        tg-inspect render Terrain --from 10.2,42.7,900 --heading 30 -o view.png"
    )]
    Render(Render),
    /// Write glTF for Blender, or GeoTIFF or GeoPackage for QGIS
    #[command(after_help = "Example:\n  tg-inspect export Terrain -o scenery.glb")]
    Export {
        /// A terrain file or a folder
        path: PathBuf,
        /// The file to write: .glb, .gltf, .tif or .gpkg
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Print which files differ between two builds, and by how much; exit 1 if any do
    #[command(after_help = "Example:\n  tg-inspect diff old/Terrain Terrain")]
    Diff {
        /// The earlier file or folder
        old: PathBuf,
        /// The later file or folder
        new: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub(crate) struct Check {
    /// A scenery, a work folder or one file
    pub(crate) path: PathBuf,
    /// Make warnings faults, which give exit status 1
    #[arg(long)]
    pub(crate) strict: bool,
    /// Compare the sea with the grids in this folder
    #[arg(long, value_name = "FOLDER")]
    pub(crate) elevation: Option<PathBuf>,
    /// Make it a fault to use a material that is not in this list of names
    #[arg(long, value_name = "FILE")]
    pub(crate) materials: Option<PathBuf>,
    /// Also write the findings as GeoJSON points
    #[arg(long, value_name = "FILE")]
    pub(crate) geojson: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Render {
    /// A terrain file or a folder
    pub(crate) path: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    pub(crate) output: PathBuf,
    /// The width in pixels [default: 2000 on the longer side of a map, 1600 in perspective]
    #[arg(short, long, value_name = "PIXELS", value_parser = width)]
    pub(crate) width: Option<usize>,
    /// Show only this box, in degrees
    #[arg(long = "box", alias = "bbox", value_name = "WEST,SOUTH,EAST,NORTH", allow_hyphen_values = true, value_parser = bounds)]
    pub(crate) bounds: Option<Bounds>,
    /// Draw the edges of triangles and polygons
    #[arg(long)]
    pub(crate) wireframe: bool,
    /// Ring what `check` finds
    #[arg(long)]
    pub(crate) findings: bool,
    /// Draw in perspective, from this place and height above sea level
    #[arg(long, value_name = "LON,LAT,METRES", allow_hyphen_values = true, value_parser = position, conflicts_with = "bounds")]
    pub(crate) from: Option<Position>,
    /// Count that height from the ground beneath
    #[arg(long, requires = "from")]
    pub(crate) above_ground: bool,
    /// Look this way, clockwise from north [default: 0]
    #[arg(long, value_name = "DEGREES", requires = "from", allow_hyphen_values = true, value_parser = plain_number)]
    pub(crate) heading: Option<f64>,
    /// Look this far up, or down if negative [default: -10]
    #[arg(long, value_name = "DEGREES", requires = "from", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| within(text, -90.0, 90.0))]
    pub(crate) pitch: Option<f64>,
    /// The field of view from left to right [default: 60]
    #[arg(long, value_name = "DEGREES", requires = "from", value_parser = |text: &str| within(text, 1.0, 150.0))]
    pub(crate) fov: Option<f64>,
}

impl Render {
    pub(crate) fn camera(&self) -> Option<Camera> {
        let mut camera = Camera::new(self.from?, self.heading.unwrap_or(0.0));
        camera.is_above_ground = self.above_ground;
        camera.pitch = self.pitch.unwrap_or(camera.pitch);
        camera.field_of_view = self.fov.unwrap_or(camera.field_of_view);
        Some(camera)
    }
}

fn position(text: &str) -> Result<Position, String> {
    match text.split(',').map(plain_number).collect::<Result<Vec<_>, _>>()?[..] {
        [lon, lat, _] if lon.abs() > 360.0 || lat.abs() > 90.0 => Err(OFF_THE_EARTH.into()),
        [lon, lat, height] => Ok(LonLat::new(lon, lat).at_height(height)),
        _ => Err("expected a longitude, a latitude and a height, with commas between".into()),
    }
}

fn within(text: &str, low: f64, high: f64) -> Result<f64, String> {
    Some(plain_number(text)?)
        .filter(|number| (low..=high).contains(number))
        .ok_or(format!("must be from {low} to {high}"))
}

fn width(text: &str) -> Result<usize, String> {
    lenient::count(text).and_then(|width| if width == 0 { Err("must be at least 1".into()) } else { Ok(width) })
}

/// A box such as `179,0,-179,1` lies across 180.
fn bounds(text: &str) -> Result<Bounds, String> {
    let numbers: Vec<f64> = text.split(',').map(plain_number).collect::<Result<_, _>>()?;
    let [west, south, east, north] = numbers[..] else {
        return Err("expected four numbers with commas between".into());
    };
    let bounds = Bounds::new(west, south, east, north).map_err(|fault| fault.to_string())?;
    let has_area = bounds.east - bounds.west > 1e-8 && bounds.north - bounds.south > 1e-8;
    if has_area { Ok(bounds) } else { Err("the box has no area".into()) }
}

/// No trailing letters are allowed: `122.4W` read as 122.4 would be on the wrong side of the world.
fn plain_number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("{text:?} is not a plain number, such as -122.375"))
}

/// The bucket with an index, or at a longitude and a latitude.
pub(crate) fn bucket(numbers: &[f64]) -> Result<Bucket, String> {
    match *numbers {
        [lon, lat] if lon.abs() <= 360.0 && lat.abs() <= 90.0 => Ok(Bucket::containing(LonLat::new(lon, lat))),
        [index] => Bucket::from_index(index as u32)
            .filter(|bucket| f64::from(bucket.index()) == index)
            .ok_or_else(|| format!("{index} is not the index of a bucket")),
        _ => Err(OFF_THE_EARTH.into()),
    }
}
