//! The checked project file. Its relative paths start at the file's own folder.

mod airports;
mod amount;
mod file;
mod formats;
mod lines;
mod paths;
mod vectors;

use std::path::{Path, PathBuf};

use tg_cache::Digest;
use tg_construct::{Land, Priorities};
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::fit::Goal;
use tg_core::report::Reporter;
use tg_core::toml_file;

use self::airports::Airports;
pub(crate) use self::airports::is_apt_dat;
use self::file::File;
pub use self::formats::Formats;
use self::formats::Ws3;
use self::lines::KeyLines;
pub(crate) use self::paths::{ends_with, is_any_raster, is_raster};
pub(crate) use self::vectors::Vectors;

/// What to build, and from what.
#[derive(Debug)]
pub struct Project {
    /// Where intermediate files go.
    pub work_dir: PathBuf,
    /// Where the tiles' folders go.
    pub output_dir: PathBuf,
    /// Which kinds of scenery are made.
    pub formats: Formats,
    pub(crate) ws3: Ws3,
    pub(crate) path: PathBuf,
    /// The user's own lines for the credits file.
    pub(crate) credits: Vec<String>,
    pub(crate) area: Bounds,
    /// Degrees around the area in which land cover is read.
    pub(crate) margin: f64,
    pub(crate) rasters: Vec<PathBuf>,
    pub(crate) goal: Goal,
    pub(crate) airports: Airports,
    pub(crate) vectors: Vec<Vectors>,
    pub(crate) priorities: Priorities,
    pub(crate) land: Land,
    pub(crate) ignores_landmass: bool,
    pub(crate) match_dir: Option<PathBuf>,
}

impl Project {
    /// Reads a project file, and the rules and priorities that it names.
    pub fn read(path: &Path, reporter: &dyn Reporter) -> Result<Self, FileError> {
        let File { work_dir, output_dir, credits, area, elevation, airports, vectors, tiles, format, ws3 } =
            toml_file::read(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let lines = KeyLines::read(path)?;
        let mut left = Vec::new();
        let rasters = elevation.files.iter().enumerate().map(|(index, pattern)| {
            paths::rasters(folder, pattern, &mut left)
                .map_err(|error| lines.of(&format!("elevation.files.{index}")).error(error))
        });
        let rasters = rasters.collect::<Result<Vec<_>, _>>()?;
        left.retain(|path| !rasters.iter().any(|named| named.contains(path)));
        if let Some(first) = left.first() {
            reporter.warn(&format_args!(
                "{} is not taken from its folder (such files: {}); name it under [elevation], or move it away",
                first.display(),
                left.len()
            ));
        }
        let match_dir = tiles.match_dir.map(|name| folder.join(name));
        if let Some(folder) = &match_dir {
            std::fs::read_dir(folder).map_err(|error| FileError::read(folder, error))?;
        }
        let priorities = tiles.priorities.map(|name| Priorities::read(&folder.join(name), reporter));
        let priorities = priorities.transpose()?.unwrap_or_default();
        Ok(Self {
            work_dir: folder.join(work_dir),
            output_dir: folder.join(output_dir),
            path: path.to_owned(),
            credits,
            area: area.bounds,
            margin: area.margin,
            rasters: rasters.concat(),
            goal: Goal::new(elevation.min_nodes, elevation.max_nodes, elevation.max_error.0),
            airports: Airports::new(airports, path)?,
            vectors: Vectors::of_all(vectors, folder, &lines)?,
            formats: format,
            ws3: ws3.read(folder, &priorities, reporter)?,
            priorities,
            land: tiles.land,
            ignores_landmass: tiles.ignore_landmass,
            match_dir,
        })
    }

    /// Tells it from other projects that use the same work folder.
    pub(crate) fn id(&self) -> Digest {
        Digest::of(&crate::work::place_from(&self.work_dir, &self.path))
    }
}
