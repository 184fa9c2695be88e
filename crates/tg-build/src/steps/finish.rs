//! The files beside `Terrain`, which make it a scenery that FlightGear flies and that can be handed on.

mod credits;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_airport::Entry;
use tg_cache::Digest;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::LonLat;
use tg_core::{FileError, files};

use super::Context;
use crate::scenery::{self, CREDITS};
use crate::signature::{self, Author};
use crate::tally::Unheard;

/// What a build did, or would do, beside `Terrain`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The files that were new or had changed.
    pub written: Vec<PathBuf>,
    /// The files that the project no longer has.
    pub removed: Vec<PathBuf>,
    /// A shell command that starts FlightGear in the scenery, unless that is empty.
    pub fly_command: Option<String>,
}

/// `planned` are the files under `Terrain`, and `place` names that folder. `None` if the output has another name.
pub(super) fn finish(
    context: &Context,
    planned: &BTreeSet<PathBuf>,
    place: Digest,
) -> Result<Option<Finished>, FileError> {
    let Some(root) = scenery::root(&context.project.output_dir) else { return Ok(None) };
    let airports = airports_in(context, planned)?;
    let nav_files = airports.par_iter().flat_map_iter(|(entry, _)| entry.nav_files(signature::BLANK));
    let mut wanted: BTreeMap<PathBuf, String> = nav_files.map(|file| (file.path, file.text)).collect();
    wanted.insert(CREDITS.into(), credits::text(context.project, !airports.is_empty()));

    // Another project may share the folder, so only what this work folder planned is removed. The list is stored before
    // any file is written, so none is forgotten if the run is killed.
    let list = context.work.stamps().join(format!("beside-{place}"));
    let earlier: BTreeSet<PathBuf> = tg_cache::load(&list, place).unwrap_or_default();
    let (is_dry_run, mut removed, mut written) = (context.options.is_dry_run, Vec::new(), Vec::new());
    for former in earlier.iter().filter(|&path| !wanted.contains_key(path)) {
        if signature::author(&root.join(former))? == Author::Ours {
            removed.push(root.join(former));
            if !is_dry_run {
                remove(root, former)?;
            }
        }
    }
    if !is_dry_run && !earlier.iter().eq(wanted.keys()) {
        tg_cache::store(&list, place, &Vec::from_iter(wanted.keys()))?;
    }
    for (path, text) in wanted {
        let (path, text) = (root.join(path), signature::sign(&text));
        if fs::read(&path).is_ok_and(|found| found == text.as_bytes()) {
            continue;
        }
        if signature::author(&path)? == Author::User {
            let is_source = |source: &PathBuf| source.canonicalize().ok() == path.canonicalize().ok();
            if !context.project.airports.files.iter().any(is_source) {
                let path = path.display();
                context.reporter.warn(&format_args!("{path} is yours, and stays; move it away to get tg-build's"));
            }
            continue;
        }
        if !is_dry_run {
            files::write(&path, text.as_bytes())?;
        }
        written.push(path);
    }
    Ok(Some(Finished { written, removed, fly_command: fly_command(root, context.project.area, &airports, planned) }))
}

/// The airports that the scenery shows, each with its centre. Those around the area are built too, but are not shown.
fn airports_in<'a>(context: &'a Context, planned: &BTreeSet<PathBuf>) -> Result<Vec<(Entry<'a>, LonLat)>, FileError> {
    let models: BTreeSet<&str> =
        planned.iter().filter_map(|path| path.file_name()?.to_str()?.strip_suffix(".btg.gz")).collect();
    let tiles = Bucket::covering(context.project.area);
    let shown = context.airports(&Unheard)?.into_par_iter().filter_map(|entry| {
        let centre = entry.centre()?;
        // A seaplane base has no model.
        let is_on_water = entry.rows().split_ascii_whitespace().next() == Some("16");
        let is_shown = models.contains(entry.id()) || is_on_water && tiles.contains(&Bucket::containing(centre));
        is_shown.then_some((entry, centre))
    });
    Ok(shown.collect())
}

/// Removes a file, and the folders under `root` that this leaves empty.
fn remove(root: &Path, path: &Path) -> Result<(), FileError> {
    files::remove(&root.join(path))?;
    for folder in path.ancestors().skip(1).filter(|folder| *folder != "") {
        // This fails on a folder that is not empty, which is right.
        let _ = fs::remove_dir(root.join(folder));
    }
    Ok(())
}

/// Starts at the land airport that is nearest the middle of the area, or else above the nearest tile.
fn fly_command(root: &Path, area: Bounds, airports: &[(Entry, LonLat)], planned: &BTreeSet<PathBuf>) -> Option<String> {
    let middle = LonLat::new((area.west + area.east) / 2.0, (area.south + area.north) / 2.0).at_height(0.0).to_ecef();
    let metres = |place: LonLat| (place.at_height(0.0).to_ecef() - middle).length() as u64;
    let on_land = airports.iter().filter(|(entry, _)| entry.rows().split_ascii_whitespace().next() == Some("1"));
    let start = match on_land.min_by_key(|&&(_, centre)| metres(centre)) {
        Some((entry, _)) => format!("--airport={}", entry.id()),
        None => {
            let centres = planned.iter().filter_map(|path| Bucket::of_file(path)).map(Bucket::centre);
            let LonLat { lon, lat } = centres.min_by_key(|&centre| metres(centre))?;
            format!("--aircraft=ufo --lon={lon} --lat={lat}")
        }
    };
    let folder = std::path::absolute(root).ok()?;
    Some(format!("fgfs --fg-scenery={} {start}", shlex::try_quote(&folder.to_string_lossy()).ok()?))
}
