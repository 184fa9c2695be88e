//! What can be told from one file alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, Position};
use tg_mesh::btg;
use tg_mesh::check::{Defect, Rim, faults};

use super::finding::kind_of;
use super::{CheckSettings, Finding, KnownMaterials, Warnings, cell, relief, sea, tile};
use crate::catalogue::{Entry, Kind};
use crate::content::Content;
use crate::model::{Model, read_btg};
use crate::objects::Object;

/// The area type of an airport's outline, which is never drawn.
const HOLE: &str = "Hole";

/// Empty triangles, bad indices and bad texture coordinates come in thousands from one cause, and would bury the rest.
/// Past this many of a kind in one file they are only counted.
const MAX_LISTED: usize = 10;

/// Likewise for walls and spikes. One wall is many triangles.
const MAX_WARNINGS: usize = 3;

/// The findings of a file, and what the checks across files need from it.
#[derive(Default)]
pub(super) struct Examined {
    pub(super) findings: Vec<Finding>,
    pub(super) rim: Option<Rim>,
    /// A place on a mesh.
    pub(super) place: Option<LonLat>,
    /// The files that an object list names.
    pub(super) named: Vec<PathBuf>,
}

pub(super) fn examine(entry: &Entry, settings: &CheckSettings) -> Result<Examined, FileError> {
    if entry.kind == Kind::Mesh {
        let model = read_btg(&entry.path)?;
        let mut examined = examine_mesh(&entry.path, &model, settings);
        examined
            .findings
            .extend(entry.tile().into_iter().flat_map(|bucket| tile::findings(&entry.path, bucket, &model)));
        if settings.warnings != Warnings::Skip {
            examined.findings.extend(ground_warnings(entry, &Model::of_btg(model), settings));
        }
        return Ok(examined);
    }
    let mut examined = Examined::default();
    if entry.kind == Kind::Cell {
        return Ok(Examined { findings: cell::findings(&entry.path, settings.warnings)?, ..examined });
    }
    match Content::read(entry)? {
        Content::Polygons(polygons) => {
            let drawn = polygons.iter().filter(|polygon| &*polygon.area_type != HOLE);
            let uses = drawn.filter_map(|polygon| Some((&*polygon.area_type, *polygon.rings.first()?.points.first()?)));
            examined.findings = unknown_materials(&entry.path, uses, settings);
        }
        Content::Objects(objects) => {
            for object in objects.iter().filter(|object| object.is_local) {
                match object.file(&entry.path) {
                    Some(file) => examined.named.push(file),
                    None => examined.findings.push(missing(entry, object)),
                }
            }
        }
        _ => {}
    }
    Ok(examined)
}

fn examine_mesh(path: &Path, model: &btg::Model, settings: &CheckSettings) -> Examined {
    let surfaces = model.surfaces.iter().map(|surface| (&*surface.material, surface.triangles.as_flattened()));
    let lights = model.lights.iter().map(|lights| (&*lights.material, &lights.points[..]));
    let uses = surfaces.chain(lights).filter_map(|(material, corners)| {
        let point = corners.iter().find_map(|corner| model.position(corner.vertex))?;
        Some((material, Position::from_ecef(point)))
    });
    let mut findings = unknown_materials(path, uses, settings);
    findings.extend(triangle_findings(path, model));
    let place = model.position(0).map(|point| Position::from_ecef(point).place);
    Examined { findings, rim: Some(Rim::of(model)), place, named: Vec::new() }
}

fn triangle_findings(path: &Path, model: &btg::Model) -> Vec<Finding> {
    let mut by_kind: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
    for (material, fault) in faults(model) {
        let listed = by_kind.entry(kind_of(fault.defect, Some(material))).or_default();
        if listed.len() < MAX_LISTED || matches!(fault.defect, Defect::Flipped { .. }) {
            listed.push(Finding::in_mesh(path, fault, Some(material)));
        } else {
            listed[MAX_LISTED - 1].count += 1;
        }
    }
    by_kind.into_values().flatten().collect()
}

fn ground_warnings(entry: &Entry, model: &Model, settings: &CheckSettings) -> Vec<Finding> {
    let mut found = relief::findings(&entry.path, model, entry.tile());
    let mut damaged = None;
    match entry.tile().map_or(Ok(None), |tile| sea::finding(&entry.path, tile, model, settings.elevation.as_deref())) {
        Ok(sea) => found.extend(sea),
        Err(error) => {
            damaged = Some(Finding::new("damaged", &error.path, entry.tile().map(Bucket::centre), error.cause))
        }
    }
    let mut by_kind: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
    for mut finding in found {
        finding.is_warning = settings.warnings == Warnings::Report;
        let listed = by_kind.entry(finding.kind).or_default();
        if listed.len() < MAX_WARNINGS {
            listed.push(finding);
        } else {
            listed[MAX_WARNINGS - 1].count += 1;
        }
    }
    by_kind.into_values().flatten().chain(damaged).collect()
}

/// One finding for each unknown material, where it is first used.
fn unknown_materials<'a>(
    path: &Path,
    uses: impl Iterator<Item = (&'a str, Position)>,
    settings: &CheckSettings,
) -> Vec<Finding> {
    let (known, lack) = match &settings.materials {
        Some(list) => (list, "is not in the list"),
        None if settings.warnings == Warnings::Skip => return Vec::new(),
        None => (KnownMaterials::stock(), "is not among the materials that FlightGear has in every region"),
    };
    let is_warning = settings.materials.is_none() && settings.warnings == Warnings::Report;
    let mut unknown = BTreeMap::new();
    for (material, position) in uses.filter(|(material, _)| !known.contains(material)) {
        unknown.entry(material).or_insert(position.place);
    }
    let finding = |(name, place)| {
        let mut finding = Finding::new("material", path, Some(place), format!("{name:?} {lack}"));
        finding.is_warning = is_warning;
        finding
    };
    unknown.into_iter().map(finding).collect()
}

fn missing(list: &Entry, object: &Object) -> Finding {
    let place = object.position.map(|position| position.place).or(list.bucket().map(Bucket::centre));
    Finding::new(
        "missing",
        &list.path,
        place,
        format!("{} {} names a file that is not there", object.keyword, object.name),
    )
}
