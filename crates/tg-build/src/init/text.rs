//! The project file for what was found.

use std::cmp::Reverse;

use tg_construct::Land;
use tg_core::bucket::Bounds;
use tg_gdal::cover::Legend;

use super::area::ChosenArea;
use super::finding::{FileFinding, FileUse, MapKind};

/// The area types that usually come as lines, and their widths in metres.
const LINE_WIDTHS: [(&str, u32); 5] = [("Freeway", 15), ("Road", 8), ("Railroad", 5), ("Stream", 5), ("Canal", 10)];

/// What is land, and why.
pub(super) fn land(findings: &[FileFinding]) -> (Land, &'static str) {
    let has = |kind: MapKind| findings.iter().any(|finding| finding.map_kind() == Some(&kind));
    if has(MapKind::Land) {
        (Land::Polygons, "the outlines of the land decide; \"coast\" or \"all\" makes land beyond them")
    } else if has(MapKind::Sea) {
        (Land::All, "all is land but for the outlines of the sea")
    } else {
        (Land::Coast, "coastlines decide, then land cover, then elevation; \"all\" leaves no sea")
    }
}

pub(super) fn project(findings: &[FileFinding], area: &ChosenArea) -> String {
    let Bounds { west, south, east, north } = area.bounds;
    let mut tables = vec![
        "# Written by tg-build init. Paths start at this file's folder.".to_owned(),
        format!(
            "[area] # {}\nwest = {west:?}\nsouth = {south:?}\neast = {east:?}\nnorth = {north:?}\n\
             margin = 0 # degrees; around the area, in which vectors are read too",
            area.reason
        ),
    ];
    let those = |is_wanted: fn(&FileUse) -> bool| Vec::from_iter(findings.iter().filter(|it| is_wanted(&it.usage)));
    let rasters = those(|usage| matches!(usage, FileUse::Heights(_)));
    if !rasters.is_empty() {
        tables.push(format!("[elevation]\nfiles = {}\nmax-nodes = 30000\nmax-error = 5 # metres", list(&rasters)));
    }
    let mut apt_dats = those(|usage| matches!(usage, FileUse::Airports(_)));
    if !apt_dats.is_empty() {
        // An airport's own file is to replace what the world's has of it.
        apt_dats.sort_by_cached_key(|finding| match &finding.usage {
            FileUse::Airports(file) => Reverse(file.count()),
            _ => Reverse(0),
        });
        tables.push(format!("[airports] # a later file wins\nfiles = {}", list(&apt_dats)));
    }
    tables.extend(sources(findings));
    for finding in findings {
        if let FileUse::Unknown(rules) = finding.usage {
            tables.push(format!("# [[vectors]]\n# source = {}\n# {rules}", quoted(finding)));
        }
    }
    let (land, why) = land(findings);
    tables.push(format!("[tiles]\nland = \"{land}\" # {why}"));
    tables.join("\n\n") + "\n"
}

/// The tables of the maps, from the lowest to the highest.
fn sources(findings: &[FileFinding]) -> Vec<String> {
    let mut maps: Vec<_> = findings.iter().filter_map(|finding| Some((finding.map_kind()?, finding))).collect();
    maps.sort_by_key(|(kind, _)| stratum(kind));
    // Rasters of one product share their outlines, and extracts their coastline.
    let is_joint = |kind: &MapKind| matches!(kind, MapKind::CoverRaster(_) | MapKind::Osm);
    let (mut tables, mut below) = (Vec::new(), None);
    for group in maps.chunk_by(|one, other| one.0 == other.0 && is_joint(one.0)) {
        let (kind, files) = (group[0].0, Vec::from_iter(group.iter().map(|&(_, finding)| finding)));
        let source = if let [file] = files[..] { quoted(file) } else { list(&files) };
        let is_over = *kind != MapKind::Sea && below.is_some_and(|below| below < stratum(kind));
        let over = if is_over { "\nover = true # whatever the area types of the sources before it" } else { "" };
        tables.push(format!("[[vectors]]\nsource = {source}\n{}{over}", rules(kind)));
        below = Some(stratum(kind)).filter(|_| *kind != MapKind::Land);
    }
    tables
}

/// A map that tells more apart lies over one that tells less. Within a stratum the priorities decide.
fn stratum(kind: &MapKind) -> u8 {
    match kind {
        MapKind::Land => 0,
        MapKind::CoverRaster(Legend::WorldCover) => 1,
        MapKind::CoverRaster(Legend::Corine) => 2,
        MapKind::CorinePolygons => 3,
        MapKind::CoverRaster(_) => 4,
        MapKind::Osm | MapKind::Layer(_) => 5,
        MapKind::Sea => 6,
    }
}

fn rules(kind: &MapKind) -> String {
    let of_type = |area_type: &str| {
        let width = LINE_WIDTHS.iter().find(|(lines, _)| *lines == area_type);
        let lines = width.map_or(String::new(), |(_, metres)| format!(", line-width = {metres}, texture-lines = true"));
        format!("rule = [{{ area-type = \"{area_type}\"{lines} }}]")
    };
    match kind {
        MapKind::Land => of_type("Default"),
        MapKind::Sea => "cuts-land = true".to_owned(),
        MapKind::CoverRaster(legend) => format!("rules = \"{}\"", legend.table()),
        MapKind::CorinePolygons => "rules = \"corine\"".to_owned(),
        MapKind::Osm => "rules = \"osm\"".to_owned(),
        MapKind::Layer(area_type) if area_type == "Cliffs" => "rule = [{ role = \"cliff\" }]".to_owned(),
        MapKind::Layer(area_type) => of_type(area_type),
    }
}

fn quoted(finding: &FileFinding) -> String {
    toml::Value::from(finding.name.as_str()).to_string()
}

fn list(findings: &[&FileFinding]) -> String {
    format!("[\n{}]", findings.iter().map(|finding| format!("  {},\n", quoted(finding))).collect::<String>())
}
