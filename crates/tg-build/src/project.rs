//! The checked project file. Its relative paths start at the file's own folder.

mod airports;
mod file;
mod paths;

use std::path::{Path, PathBuf};

use tg_cache::Digest;
use tg_construct::{Land, Priorities};
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::fit::Goal;
use tg_core::report::Reporter;
use tg_core::toml_file;
use tg_gdal::vector::Source;
use tg_vector::Rule;

use self::airports::Airports;
pub(crate) use self::airports::is_apt_dat;
use self::file::{File, VectorsTable};
pub(crate) use self::paths::{ends_with, is_raster};

/// What to build, and from what.
#[derive(Debug)]
pub struct Project {
    /// Where intermediate files go.
    pub work_dir: PathBuf,
    /// Where the tiles' folders go.
    pub output_dir: PathBuf,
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

/// One vector source and what to take from it.
#[derive(Debug)]
pub(crate) struct Vectors {
    /// Names its folder. It stays the same when other sources come and go.
    pub(crate) id: Digest,
    pub(crate) source: Source,
    pub(crate) layers: Vec<String>,
    /// The name of its table of rules, which may tell whose data it is.
    pub(crate) rules_name: Option<String>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) continues_on_errors: bool,
    /// It lies over the sources of lower levels.
    pub(crate) level: u16,
    pub(crate) cuts_land: bool,
}

impl Project {
    /// Reads a project file, and the rules and priorities that it names.
    pub fn read(path: &Path, reporter: &dyn Reporter) -> Result<Self, FileError> {
        let File { work_dir, output_dir, credits, area, elevation, airports, vectors, tiles } = toml_file::read(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let rasters =
            elevation.files.iter().map(|pattern| paths::rasters(folder, pattern)).collect::<Result<Vec<_>, _>>()?;
        let names: Vec<String> = vectors
            .iter()
            .map(|table| Source::new(table.source.all().first().map_or("", |name| name)).to_string())
            .collect();
        if names.iter().any(String::is_empty) {
            return Err(FileError::invalid(path, "a [[vectors]] table has an empty source"));
        }
        let (mut level, mut follows_cut) = (0u16, false);
        let vectors = vectors.into_iter().enumerate().map(|(index, table)| {
            let repeats = names[..index].iter().filter(|&name| *name == names[index]).count();
            level = level.saturating_add(u16::from(table.over || follows_cut));
            follows_cut = table.cuts_land;
            Vectors::new(Digest::of(&(&names[index], repeats)), level, table, folder)
        });
        let match_dir = tiles.match_dir.map(|name| folder.join(name));
        if let Some(folder) = &match_dir {
            std::fs::read_dir(folder).map_err(|error| FileError::read(folder, error))?;
        }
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
            vectors: vectors.collect::<Result<_, _>>()?,
            priorities: tiles
                .priorities
                .map(|name| Priorities::read(&folder.join(name), reporter))
                .transpose()?
                .unwrap_or_default(),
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

impl Vectors {
    fn new(id: Digest, level: u16, table: VectorsTable, folder: &Path) -> Result<Self, FileError> {
        let VectorsTable { source, layers, rules, rule, continue_on_errors, cuts_land, .. } = table;
        let read = |name: String| {
            tg_vector::read_rules(&if tg_vector::shipped_rules(&name).is_some() {
                name.into()
            } else {
                folder.join(name)
            })
        };
        let rules_name = rules.clone();
        let mut rules = rules.map(read).transpose()?.unwrap_or_default();
        rules.extend(rule);
        if rules.is_empty() {
            rules.push(Rule::default());
        }
        Ok(Self {
            id,
            source: Source::of_list(source.all().iter().map(|name| paths::source(folder, name)).collect()),
            layers,
            rules_name,
            rules,
            continues_on_errors: continue_on_errors,
            level,
            cuts_land,
        })
    }
}
