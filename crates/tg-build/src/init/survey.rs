//! Telling what each file of a folder is.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_airport::AptDat;
use tg_core::bucket::Bucket;
use tg_core::files::{self, has_extension};
use tg_core::{FileError, grid::HgtTile};
use tg_gdal::cover::{self, RasterContent};
use tg_vector::osm;

use super::finding::{FileFinding, FileUse, MapKind};
use super::names;
use crate::project::{ends_with, is_any_raster, is_apt_dat, is_raster};
use crate::tally::{Recorder, Unheard};

const VECTORS: [&str; 10] =
    [".shp", ".gpkg", ".geojson", ".geojson.gz", ".fgb", ".gml", ".tab", ".mif", ".sqlite", ".gdbtable"];

const OSM: [&str; 5] = [".osm", ".pbf", ".osm.gz", ".osm.bz2", ".o5m"];
const ARCHIVES: [&str; 7] = [".7z", ".rar", ".tar", ".tgz", ".gz", ".xz", ".bz2"];

/// What browsers call a file until it is whole.
const UNFINISHED: [&str; 3] = [".part", ".crdownload", ".download"];

/// These belong to the file whose name they start with.
const SIDECARS: [&str; 22] = [
    "shx", "dbf", "prj", "cpg", "qix", "qpj", "qmd", "sbn", "sbx", "xml", "aux", "ovr", "msk", "tfw", "hdr", "blw",
    "ige", "rrd", "gfs", "xsd", "mid", "md5",
];

/// What an earlier build has left in its default places.
const OWN_FOLDERS: [&str; 4] = ["work/tg-build", "scenery/Terrain", "scenery/NavData", "scenery/Airports"];

/// What a file is taken for, and why.
type Judgement = (FileUse, Vec<String>);

/// A finding for each visible file under `folder`, by name. Sidecars go with their main file.
pub(super) fn survey(folder: &Path) -> Result<Vec<FileFinding>, FileError> {
    let (mut mains, mut sidecars) = (Vec::new(), Vec::new());
    for path in files::walk_visible(folder)? {
        let path = whole_folder(&path, folder).unwrap_or(path);
        if has_extension(&path, &SIDECARS) && !osm::is_osm(&path) { &mut sidecars } else { &mut mains }.push(path);
    }
    mains.dedup();
    let mut findings: Vec<FileFinding> = mains.into_par_iter().map(|path| examine(path, folder)).collect();
    let by_stem: BTreeMap<PathBuf, usize> =
        findings.iter().enumerate().map(|(index, finding)| (finding.path.with_extension(""), index)).collect();
    for path in sidecars {
        let stems = std::iter::successors(Some(path.with_extension("")), |stem| {
            stem.extension().map(|_| stem.with_extension(""))
        });
        match stems.into_iter().find_map(|stem| by_stem.get_key_value(&stem)) {
            Some((stem, &index)) => {
                let ending = path.to_string_lossy().replacen(&*stem.to_string_lossy(), "", 1);
                findings[index].sidecars.push(ending);
            }
            None => findings.push(examine(path, folder)),
        }
    }
    findings.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(findings)
}

/// The folder that stands for `path`: that of a build's results, or a geodatabase.
fn whole_folder(path: &Path, root: &Path) -> Option<PathBuf> {
    let is_whole = |folder: &&Path| is_own(folder, root) || has_extension(folder, &["gdb"]);
    path.ancestors().skip(1).take_while(|folder| *folder != root).find(is_whole).map(Path::to_owned)
}

fn is_own(folder: &Path, root: &Path) -> bool {
    OWN_FOLDERS.iter().any(|own| root.join(own) == folder)
}

fn examine(path: PathBuf, folder: &Path) -> FileFinding {
    let relative = path.strip_prefix(folder).unwrap_or(&path);
    let (usage, remarks) = if is_own(&path, folder) {
        because(FileUse::Other, "a build writes there")
    } else {
        judge(&path, relative).unwrap_or_else(|error| because(FileUse::Unusable, error.cause))
    };
    let is_writable = relative.to_str().is_some_and(|name| !name.contains(char::is_control));
    let name = relative.to_string_lossy().into_owned();
    let doubts = Vec::from_iter(unread_members(&path, &usage).map(|names| format!("unpack it to use {names} too")));
    let mut finding = FileFinding { path, name, sidecars: Vec::new(), usage, remarks, doubts };
    if !is_writable && !matches!(finding.usage, FileUse::Other) {
        finding.leave("a project file cannot hold its name, so rename it");
    }
    finding
}

fn because(usage: FileUse, reason: impl ToString) -> Judgement {
    (usage, vec![reason.to_string()])
}

fn judge(path: &Path, relative: &Path) -> Result<Judgement, FileError> {
    Ok(if ends_with(path, &UNFINISHED) {
        because(FileUse::Unusable, "it is named like a download that has not finished")
    } else if osm::is_osm(path) {
        (FileUse::Map(MapKind::Osm, osm::header_bounds(path)?), Vec::new())
    } else if ends_with(path, &OSM) {
        because(FileUse::Unusable, "it is named like OpenStreetMap, but holds neither its PBF nor its XML")
    } else if has_extension(path, &["zip"]) {
        archive(path, relative)?
    } else if ends_with(path, &VECTORS) || path.is_dir() || is_vrt_of_vectors(path) {
        vectors(relative)
    } else if is_any_raster(path) {
        raster(path)?
    } else if is_apt_dat(path) {
        (FileUse::Airports(AptDat::read(path)?), Vec::new())
    } else if Bucket::of_file(path).is_some() {
        because(FileUse::Other, "it is named like a tile that the tools have made")
    } else if ends_with(path, &ARCHIVES) {
        because(FileUse::Unusable, "such an archive is not read, so unpack it")
    } else {
        because(FileUse::Other, "it is not named like elevation, a map or an apt.dat")
    })
}

fn is_vrt_of_vectors(path: &Path) -> bool {
    has_extension(path, &["vrt"]) && std::fs::read_to_string(path).is_ok_and(|xml| xml.contains("<OGRVRTDataSource"))
}

/// Rasters come with shapefiles that describe them, so those count only in an archive that has no useful raster.
fn archive(path: &Path, relative: &Path) -> Result<Judgement, FileError> {
    let file = File::open(path).map_err(|error| FileError::read(path, error))?;
    let damaged = |fault| FileError::invalid(path, format!("the zip archive is cut short or damaged ({fault})"));
    let archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let holds = |is_wanted: fn(&Path) -> bool| {
        archive.file_names().map(Path::new).any(|name| !files::is_from_a_mac(name) && is_wanted(name))
    };
    let as_raster = (holds(is_any_raster) || is_raster(path)).then(|| raster(path));
    Ok(match as_raster {
        Some(Ok(verdict @ (FileUse::Heights(_) | FileUse::Map(..), _))) => verdict,
        _ if holds(|name| ends_with(name, &VECTORS)) => vectors(relative),
        Some(verdict) => verdict?,
        None if holds(|name| is_apt_dat(name) || ends_with(name, &OSM) || has_extension(name, &["zip"])) => {
            because(FileUse::Unusable, "what it holds is not read from an archive, so unpack it")
        }
        None => because(FileUse::Other, "the archive holds neither elevation nor a map"),
    })
}

/// The data in a zip archive that is of another kind than the archive is taken for.
fn unread_members(path: &Path, usage: &FileUse) -> Option<String> {
    if !has_extension(path, &["zip"]) || !matches!(usage, FileUse::Heights(_) | FileUse::Map(..)) {
        return None;
    }
    let archive = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
    let holds_heights = |name: &Path| {
        let identity = cover::identify(&Path::new(&format!("/vsizip/{}", path.display())).join(name));
        identity.is_ok_and(|identity| identity.content == RasterContent::Heights)
    };
    let is_unread = |name: &&Path| match usage {
        FileUse::Map(MapKind::Osm, _) if ends_with(name, &OSM) => false,
        _ if ends_with(name, &OSM) || is_apt_dat(name) => true,
        _ if !is_any_raster(name) || names::is_by_product(name) => false,
        FileUse::Map(MapKind::CoverRaster(_), _) => holds_heights(name),
        _ => matches!(usage, FileUse::Map(..)),
    };
    let members = archive.file_names().map(Path::new).filter(|name| !files::is_from_a_mac(name));
    let mut unread: Vec<String> = members.filter(is_unread).map(|name| name.display().to_string()).collect();
    unread.sort();
    (!unread.is_empty()).then(|| unread.join(", "))
}

fn vectors(relative: &Path) -> Judgement {
    match names::map_kind(relative) {
        Some(kind) => because(FileUse::Map(kind, None), "its name says so"),
        None => because(
            FileUse::Unknown("rule = [{ area-type = \"Default\" }] # or area-type-column = \"NAME\""),
            "its name tells no area type",
        ),
    }
}

fn raster(path: &Path) -> Result<Judgement, FileError> {
    if names::is_by_product(path) {
        return Ok(because(FileUse::Other, "it is named like a mask or another by-product, and not like heights"));
    }
    if ends_with(path, &[".hgt", ".hgt.gz", ".hgt.zip", ".dt0", ".dt1", ".dt2"])
        || (has_extension(path, &["zip"]) && HgtTile::open(path).is_ok())
    {
        return Ok(heights(path, Vec::new()));
    }
    let identity = cover::identify(path)?;
    Ok(match identity.content {
        RasterContent::Heights => heights(path, vec![identity.reason]),
        RasterContent::Cover(legend) => {
            because(FileUse::Map(MapKind::CoverRaster(legend), Some(identity.bounds)), identity.reason)
        }
        RasterContent::UnknownCover => because(
            FileUse::Unknown("rules = \"corine\" # or worldcover, nlcd, or a file of your own rules"),
            format!("it looks like land cover: {}", identity.reason),
        ),
        _ => because(FileUse::Unusable, format!("it looks like a picture: {}", identity.reason)),
    })
}

/// Opens the raster as a build would.
fn heights(path: &Path, mut remarks: Vec<String>) -> Judgement {
    let recorder = Recorder::new(&Unheard);
    let buckets = tg_gdal::raster::open(&[path.to_owned()], &recorder).buckets();
    let said = recorder.into_messages();
    let prefix = format!("{}: ", path.display());
    let unnamed = |message: &String| message.strip_prefix(&prefix).unwrap_or(message).to_owned();
    if let Some(failure) = said.failures.first() {
        return because(FileUse::Unusable, unnamed(failure));
    }
    remarks.extend(said.warnings.iter().map(unnamed));
    (FileUse::Heights(buckets), remarks)
}
