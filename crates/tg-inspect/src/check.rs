//! Finding the faults of scenery, one folder at a time.

mod cell;
mod file;
mod finding;
mod materials;
mod relief;
mod sea;
mod settings;
mod stock;
mod surroundings;
mod tile;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use file::Examined;
pub use finding::{Finding, write_geojson};
pub use materials::KnownMaterials;
use rayon::prelude::*;
use serde::Serialize;
pub use settings::{CheckSettings, Warnings};
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;
use tg_core::{FileError, grid};
use tg_mesh::check::{Rim, cracks};

use crate::catalogue::{self, Entry, Kind};
use crate::model::read_btg;

/// How much a check looked at and found. It prints as one line and serialises as JSON.
#[derive(Debug, Default, Serialize)]
pub struct CheckTotals {
    files: usize,
    /// The number of faults of each kind.
    counts: BTreeMap<&'static str, usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    warnings: BTreeMap<&'static str, usize>,
}

impl CheckTotals {
    /// Whether no fault was found. There may be warnings.
    pub fn is_sound(&self) -> bool {
        self.counts.is_empty()
    }
}

/// Like [`check_with`], without warnings.
pub fn check(
    path: &Path,
    materials: Option<&KnownMaterials>,
    reporter: &dyn Reporter,
    found: impl FnMut(Finding),
) -> Result<CheckTotals, FileError> {
    let settings = CheckSettings { materials: materials.cloned(), elevation: None, warnings: Warnings::Skip };
    check_with(path, &settings, reporter, found)
}

/// Checks the terrain files under `path`, and hands each finding to `found` in an order that does not vary.
///
/// It holds one mesh for each thread, and the open edges of one folder and the tiles around it.
pub fn check_with(
    path: &Path,
    settings: &CheckSettings,
    reporter: &dyn Reporter,
    mut found: impl FnMut(Finding),
) -> Result<CheckTotals, FileError> {
    if let Some(folder) = &settings.elevation
        && !catalogue::all(folder, reporter)?.iter().any(|entry| is_grid_of(folder, entry))
    {
        return Err(FileError::invalid(folder, "is no folder of grids, such as gdalchop writes"));
    }
    let mut totals = CheckTotals::default();
    reporter.begin("checking files", 0);
    catalogue::for_each_folder(path, reporter, |entries| {
        for finding in check_folder(&entries, path.is_dir(), settings) {
            let counts = if finding.is_warning { &mut totals.warnings } else { &mut totals.counts };
            *counts.entry(finding.kind).or_default() += finding.count;
            found(finding);
        }
        totals.files += entries.len();
        reporter.advance(entries.len() as u64);
    })?;
    Ok(totals)
}

fn is_grid_of(folder: &Path, entry: &Entry) -> bool {
    entry.kind == Kind::Grid && entry.bucket().is_some_and(|bucket| grid::find(folder, bucket).is_some())
}

/// `is_whole` says that `entries` are all that their folder holds.
fn check_folder(entries: &[Entry], is_whole: bool, settings: &CheckSettings) -> Vec<Finding> {
    let around = surroundings::meshes_around(entries);
    let rim_of = |entry: &Entry| Some((entry.tile(), Rim::of(&read_btg(&entry.path).ok()?)));
    let (outcomes, around): (Vec<_>, Vec<_>) = rayon::join(
        || entries.par_iter().with_max_len(1).map(|entry| file::examine(entry, settings)).collect(),
        || around.par_iter().with_max_len(1).filter_map(rim_of).collect(),
    );
    let sound: Vec<(&Entry, &Examined)> =
        entries.iter().zip(&outcomes).filter_map(|(entry, outcome)| Some((entry, outcome.as_ref().ok()?))).collect();
    let lister = |path: &Path| sound.iter().find(|(_, list)| list.named.iter().any(|named| named == path));

    let mut findings = Vec::new();
    for (entry, outcome) in entries.iter().zip(&outcomes) {
        match outcome {
            Ok(examined) => findings.extend_from_slice(&examined.findings),
            Err(error) => {
                let bucket = entry.bucket().or_else(|| lister(&entry.path)?.0.bucket());
                findings.push(Finding::new("damaged", &error.path, bucket.map(Bucket::centre), &error.cause));
            }
        }
    }
    if must_be_listed(entries, is_whole, &outcomes) {
        let unlisted = sound.iter().filter(|(entry, _)| entry.kind == Kind::Mesh && lister(&entry.path).is_none());
        let message = "no .stg file names it, so FlightGear will not load it";
        findings.extend(unlisted.map(|(entry, mesh)| Finding::new("unlisted", &entry.path, mesh.place, message)));
    }
    findings.extend(crack_findings(&sound, &around));
    findings
}

/// Whether the folder is scenery, by its `.stg` files or its tiles, and every such list could be read.
fn must_be_listed(entries: &[Entry], is_whole: bool, outcomes: &[Result<Examined, FileError>]) -> bool {
    let is_stg = |entry: &Entry| entry.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stg"));
    let mut lists = entries.iter().zip(outcomes).filter(|(entry, _)| is_stg(entry)).peekable();
    let has_tile = is_whole && entries.iter().any(|entry| entry.tile().is_some());
    (has_tile || lists.peek().is_some()) && lists.all(|(_, outcome)| outcome.is_ok())
}

fn crack_findings(own: &[(&Entry, &Examined)], around: &[(Option<Bucket>, Rim)]) -> Vec<Finding> {
    let meshes: Vec<(&Entry, &Rim)> =
        own.iter().filter_map(|&(entry, file)| Some((entry, file.rim.as_ref()?))).collect();
    let own_rims = meshes.iter().map(|&(entry, rim)| (entry.tile(), rim));
    let rims: Vec<_> = own_rims.chain(around.iter().map(|(tile, rim)| (*tile, rim))).collect();
    let by_file = meshes.iter().zip(cracks(&rims));
    by_file
        .flat_map(|((entry, _), faults)| faults.into_iter().map(|fault| Finding::in_mesh(&entry.path, fault, None)))
        .collect()
}

impl fmt::Display for CheckTotals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |counts: &BTreeMap<&str, usize>| {
            counts.iter().map(|(kind, count)| format!("{kind} {count}")).collect::<Vec<_>>().join(", ")
        };
        let findings = if self.is_sound() { "none".to_owned() } else { listed(&self.counts) };
        write!(formatter, "files checked: {}; findings: {findings}", self.files)?;
        if self.warnings.is_empty() { Ok(()) } else { write!(formatter, "; warnings: {}", listed(&self.warnings)) }
    }
}
