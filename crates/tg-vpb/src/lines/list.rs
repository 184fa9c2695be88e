//! The files of a bucket's lines: a list for each material, and an `.stg` file that names them.
//!
//! They lie under `vpb`, where only a simulator that draws World Scenery 3.0 looks. FlightGear 2020.3 reports the
//! keyword as an error.

use std::collections::BTreeMap;
use std::path::Path;

use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::{FileError, gzip, text};
use tg_mesh::stg;

use super::line::Line;

const KEYWORD: &str = "LINE_FEATURE_LIST";
const ENDING: &str = ".txt.gz";

/// No street lights, and four numbers that are not used.
const ATTRIBUTES: &str = "0 1 1 1 1";

/// The name and the text of each file, the `.stg` last.
pub(crate) fn encode(bucket: Bucket, lines: &[Line]) -> Vec<(String, String)> {
    let mut by_material: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for Line { material, width, places } in lines {
        let places: String = places.iter().map(|LonLat { lon, lat }| format!(" {lon:.7} {lat:.7}")).collect();
        by_material.entry(material).or_default().push(format!("{width} {ATTRIBUTES}{places}\n"));
    }
    let (mut files, mut objects) = (Vec::new(), String::new());
    for (material, mut rows) in by_material {
        let name = format!("{bucket}.{material}{ENDING}");
        objects += &format!("{KEYWORD} {name} {material}\n");
        rows.sort_unstable();
        rows.dedup();
        files.push((name, rows.concat()));
    }
    files.extend((!objects.is_empty()).then(|| (format!("{bucket}.stg"), objects)));
    files
}

/// Whether `path` is named like a file of [`encode`].
pub(crate) fn is_ours(path: &Path) -> bool {
    Bucket::of_file(path).is_some()
        && path.to_str().is_some_and(|name| name.ends_with(ENDING) || name.ends_with(".stg"))
}

/// The lines of the lists that an `.stg` file names.
pub(crate) fn read(objects: &Path) -> Result<Vec<Line>, FileError> {
    let mut lines = Vec::new();
    for entry in stg::read(objects)? {
        let [KEYWORD, name, material] = Vec::from_iter(entry.text.split_whitespace())[..] else { continue };
        let path = objects.with_file_name(name);
        for (number, row) in text::lines(&text::decode(&gzip::read(&path)?)) {
            let words = Vec::from_iter(row.split('#').next().unwrap_or_default().split_whitespace());
            let fault = || format!("line {number}: expected a width, five numbers, and two or more places");
            if !words.is_empty() {
                lines.push(parse(&words, material).ok_or_else(|| FileError::invalid(&path, fault()))?);
            }
        }
    }
    Ok(lines)
}

fn parse(words: &[&str], material: &str) -> Option<Line> {
    let numbers: Vec<f64> = words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (&[width, ..], coordinates) = numbers.split_first_chunk::<6>()?;
    let (pairs @ [_, _, ..], []) = coordinates.as_chunks() else { return None };
    let is_sound =
        (0.0..1e5).contains(&width) && pairs.iter().all(|[lon, lat]| lon.abs() <= 360.0 && lat.abs() <= 90.0);
    let places = pairs.iter().map(|&[lon, lat]| LonLat::new(lon, lat)).collect();
    is_sound.then(|| Line { material: material.to_owned(), width, places })
}
