//! A first project file, from the data in a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tg_airport::{AptDat, Selection};
use tg_construct::Priorities;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::report::Reporter;
use tg_core::{FileError, files};
use tg_gdal::vector::{self, Source};
use tg_vector::Rule;

use crate::project::{ends_with, is_raster};
use crate::tally::Tally;

const VECTOR_ENDINGS: [&str; 6] = [".shp", ".zip", ".gpkg", ".geojson", ".osm.pbf", ".fgb"];

/// Words in file names that are not area types themselves.
const SYNONYMS: [(&str, &str); 8] = [
    ("land", "Default"),
    ("landmass", "Default"),
    ("island", "Default"),
    ("forest", "MixedForest"),
    ("water", "Lake"),
    ("river", "Stream"),
    ("railway", "Railroad"),
    ("beach", "Sand"),
];

/// The area types that usually come as lines, and their widths in metres.
const LINE_WIDTHS: [(&str, u32); 5] = [("Freeway", 15), ("Road", 8), ("Railroad", 5), ("Stream", 5), ("Canal", 10)];

/// Writes the project file `path` from what its folder holds. An existing file is never replaced.
pub fn init(path: &Path, reporter: &dyn Reporter) -> Result<(), FileError> {
    if path.exists() {
        return Err(FileError::invalid(path, "it exists already"));
    }
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let found = files::walk(folder)?;
    let rasters: Vec<PathBuf> = found.iter().filter(|file| is_raster(file)).cloned().collect();
    let sources: Vec<&PathBuf> =
        found.iter().filter(|file| ends_with(file, &VECTOR_ENDINGS) && !is_raster(file)).collect();
    let apt_dat = found
        .iter()
        .filter(|file| ends_with(file, &[".dat", ".dat.gz"]))
        .find_map(|file| Some((file, AptDat::read(file).ok()?)));

    let quiet = &Tally::new(reporter);
    let mut buckets = tg_gdal::raster::open(&rasters, quiet).buckets();
    if buckets.is_empty() {
        buckets = sources.iter().flat_map(|source| buckets_of(source, folder, quiet)).collect();
    }
    if let (Some((_, file)), true) = (&apt_dat, buckets.is_empty()) {
        buckets = file.select(&Selection::default(), quiet).into_iter().flat_map(|entry| entry.buckets()).collect();
    }
    let nothing = || FileError::invalid(folder, "it holds no elevation, vector or apt.dat file that tells the area");
    let Bounds { west, south, east, north } = bounds(&buckets).ok_or_else(nothing)?;

    let name = |file: &Path| {
        toml::Value::from(file.strip_prefix(folder).unwrap_or(file).to_string_lossy().as_ref()).to_string()
    };
    let mut text = format!(
        "# Paths start at this file's folder.\n\n[area]\nwest = {west:?}\nsouth = {south:?}\neast = {east:?}\nnorth = {north:?}\n"
    );
    if !rasters.is_empty() {
        let list: String = rasters.iter().map(|raster| format!("  {},\n", name(raster))).collect();
        text += &format!("\n[elevation]\nfiles = [\n{list}]\nmax-nodes = 20000\nmax-error = 5\n");
    }
    if let Some((file, _)) = apt_dat {
        text += &format!("\n[airports]\nfile = {}\n", name(file));
    }
    for source in sources {
        text += &match rules_for(source.strip_prefix(folder).unwrap_or(source)) {
            Some(rules) => format!("\n[[vectors]]\nsource = {}\n{rules}\n", name(source)),
            None => {
                reporter
                    .warn(&format_args!("{}: its name tells no area type, so it is commented out", source.display()));
                format!("\n# [[vectors]]\n# source = {}\n# rule = [{{ area-type = \"Default\" }}]\n", name(source))
            }
        };
    }
    files::write(path, text.as_bytes())
}

/// The line that says what to take from a source, judging by its name and then by its folder's.
fn rules_for(source: &Path) -> Option<String> {
    let name = source.with_extension("").to_string_lossy().to_ascii_lowercase();
    let mut words = name.rsplit(|letter: char| !letter.is_ascii_alphabetic());
    if ends_with(source, &[".osm.pbf"]) {
        return Some("rules = \"osm\"".into());
    } else if words.clone().any(|word| word == "clc" || word == "corine") {
        return Some("rules = \"corine\"".into());
    }
    let priorities = Priorities::default();
    let known = |word: &str| {
        SYNONYMS
            .iter()
            .find(|(synonym, _)| *synonym == word)
            .map(|&(_, area_type)| area_type)
            .or(priorities.spelling(word))
    };
    let area_type = words.find_map(|word| known(word).or_else(|| known(word.strip_suffix('s')?)))?;
    let width = LINE_WIDTHS.iter().find(|(lines, _)| *lines == area_type);
    let lines = width.map_or(String::new(), |(_, metres)| format!(", line-width = {metres}, texture-lines = true"));
    Some(format!("rule = [{{ area-type = \"{area_type}\"{lines} }}]"))
}

/// The buckets in which a source has anything. One that cannot be read has none.
fn buckets_of(source: &Path, scratch: &Path, reporter: &dyn Reporter) -> BTreeSet<Bucket> {
    let mut options = tg_vector::Options::default();
    (options.continue_on_errors, options.scratch) = (true, scratch.to_owned());
    let rules = if ends_with(source, &[".osm.pbf"]) {
        tg_vector::read_rules("osm".as_ref())
    } else {
        Ok(vec![Rule::default()])
    };
    let decoded = rules.and_then(|rules| vector::decode(&Source::new(source), &rules, &options, reporter));
    decoded
        .inspect_err(|error| reporter.warn(error))
        .map(|decoded| decoded.tiles().map(|(_, bucket)| bucket).collect())
        .unwrap_or_default()
}

/// The narrower of the box that does not pass longitude 180 and the one that does.
fn bounds(buckets: &[Bucket]) -> Option<Bounds> {
    let joined = |western_turn: f64| {
        let boxes = buckets.iter().map(|bucket| bucket.bounds()).map(|bounds| {
            let turn = if bounds.west < 0.0 { western_turn } else { 0.0 };
            Bounds { west: bounds.west + turn, east: bounds.east + turn, ..bounds }
        });
        boxes.reduce(|a, b| Bounds {
            west: a.west.min(b.west),
            south: a.south.min(b.south),
            east: a.east.max(b.east),
            north: a.north.max(b.north),
        })
    };
    [joined(0.0)?, joined(360.0)?].into_iter().min_by(|a, b| (a.east - a.west).total_cmp(&(b.east - b.west)))
}
