//! The notices that the sources of a scenery require. A source is known by its file's name, or by its rules.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tg_core::bucket::Bucket;
use tg_core::{FileError, files, text};

use crate::signature::{self, Author};
use crate::{Project, work};

struct Credit {
    /// Any of these stands for the source, as whole words in a file's name.
    names: &'static [&'static str],
    notice: &'static str,
}

macro_rules! notice {
    ($name:literal) => {
        include_str!(concat!("../../../../../data/credits/", $name, ".txt"))
    };
}

/// The first that fits a file counts.
const CREDITS: [Credit; 9] = [
    Credit { names: &["dsm cog 30", "copernicus dsm 30", "cop 90", "glo 90"], notice: notice!("copernicus-90") },
    Credit { names: &["copernicus dsm", "cop 30", "glo 30"], notice: notice!("copernicus-30") },
    Credit { names: &["hgt gz"], notice: notice!("terrain-tiles") },
    Credit { names: &["hgt", "srtm", "srtmgl"], notice: notice!("srtm") },
    Credit { names: &["worldcover 10 m 2020"], notice: notice!("worldcover-2020") },
    Credit { names: &["worldcover"], notice: notice!("worldcover-2021") },
    Credit { names: &["corine", "clc"], notice: notice!("corine") },
    Credit { names: &["nlcd"], notice: notice!("nlcd") },
    Credit { names: &["osm", "pbf", "openstreetmap", "land polygons", "water polygons"], notice: notice!("osm") },
];

/// What lies beside a shapefile or a raster.
const SIDE_FILES: [&str; 8] = ["cpg", "dbf", "ovr", "prj", "qix", "shx", "tfw", "xml"];

/// The text for the credits file at `path`. `planned` are this project's files under `Terrain`.
pub(super) fn text(
    project: &Project,
    has_airports: bool,
    path: &Path,
    planned: &BTreeSet<PathBuf>,
) -> Result<String, FileError> {
    let (mut notices, mut earlier) = (notices(project, has_airports), notices_in(path)?);
    // Tiles that another project put into this scenery keep their notices.
    if earlier.iter().any(|notice| !notices.contains(notice)) && has_other_tiles(&project.output_dir, planned)? {
        notices.retain(|notice| !earlier.contains(notice));
        earlier.append(&mut notices);
        notices = earlier;
    }
    let paragraphs: String = notices.iter().map(|notice| format!("\n{notice}\n")).collect();
    Ok(format!("The sources of this scenery\n({})\n{paragraphs}", signature::BLANK))
}

/// A paragraph for each.
fn notices(project: &Project, has_airports: bool) -> Vec<String> {
    let rasters = project.rasters.iter().map(|path| (file_name(path), None));
    let vectors = project.vectors.iter().flat_map(|vectors| {
        // A missing file has stopped the build before now. A database has no files, and its name may be a secret.
        let mut paths = vectors.source.files().unwrap_or_default();
        paths.retain(|path| !files::has_extension(path, &SIDE_FILES));
        let mut names = Vec::from_iter(paths.iter().map(|path| file_name(path)));
        if names.is_empty() {
            names.push("a database".to_owned());
        }
        names.into_iter().map(|name| (name, vectors.rules_name.as_deref()))
    });
    let (mut known, mut others) = (BTreeSet::new(), BTreeSet::new());
    for (name, rules) in rasters.chain(vectors) {
        match credit_for(&name).or_else(|| credit_for(rules?)) {
            Some(index) => known.insert(index),
            None => others.insert(name),
        };
    }
    let mut texts = project.credits.clone();
    texts.extend(known.into_iter().map(|index| CREDITS[index].notice.to_owned()));
    texts.extend(has_airports.then(|| notice!("airports").to_owned()));
    if !others.is_empty() {
        texts.push(format!("Also made from these, under their own terms:\n  {}", Vec::from_iter(others).join("\n  ")));
    }
    texts.iter().flat_map(|text| paragraphs(text)).collect()
}

/// Its position in [`CREDITS`].
fn credit_for(name: &str) -> Option<usize> {
    let letters = Vec::from_iter(name.to_lowercase().chars());
    let runs = letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic() && a.is_numeric() == b.is_numeric());
    let words = Vec::from_iter(runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter));
    let spaced = format!(" {} ", words.join(" "));
    CREDITS.iter().position(|credit| credit.names.iter().any(|name| spaced.contains(&format!(" {name} "))))
}

/// The notices that earlier builds wrote.
fn notices_in(path: &Path) -> Result<Vec<String>, FileError> {
    if signature::author(path)? != Author::Ours {
        return Ok(Vec::new());
    }
    let bytes = fs::read(path).map_err(|error| FileError::read(path, error))?;
    Ok(paragraphs(&text::decode(&bytes)).into_iter().skip(1).collect())
}

fn paragraphs(text: &str) -> Vec<String> {
    let lines = Vec::from_iter(text::lines(text).map(|(_, line)| line));
    lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")).collect()
}

fn has_other_tiles(terrain: &Path, planned: &BTreeSet<PathBuf>) -> Result<bool, FileError> {
    Ok(work::files_under(terrain)?.iter().any(|path| Bucket::of_file(path).is_some() && !planned.contains(path)))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_known_by_whole_words_of_its_name() {
        for (name, part) in [
            ("Copernicus_DSM_COG_10_N30_00_E006_00_DEM.tif", "WorldDEM-30"),
            ("Copernicus_DSM_COG_30_N41_00_E044_00_DEM.tif", "WorldDEM-90"),
            ("N42E010.SRTMGL1.hgt.zip", "Elevation: SRTM"),
            ("S34W071.hgt.gz", "Terrain Tiles"),
            ("ESA_WorldCover_10m_2020_v100_N00E006_Map.tif", "project 2020"),
            ("ESA_WorldCover_10m_2021_v200_N00E006_Map.tif", "project 2021"),
            ("U2018_CLC2018_V2020_20u1.tif", "CORINE"),
            ("land-polygons-split-4326.zip", "OpenStreetMap"),
        ] {
            assert!(CREDITS[credit_for(name).unwrap()].notice.contains(part), "{name}");
        }
        assert_eq!(["cosmos.shp", "Kosmo_Lakes.gpkg", "scope30.tif"].map(credit_for), [None; 3]);
    }
}
