//! The files beside `Terrain`, which make it a scenery that FlightGear flies and that can be handed on.

mod credits;
mod fly;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_airport::NavData;
use tg_cache::Digest;
use tg_core::bucket::Bucket;
use tg_core::{FileError, files};

use super::Context;
use crate::Finished;
use crate::scenery::{self, CREDITS};
use crate::signature::{self, Author};

/// `planned` are the files under `Terrain`, and `place` names that folder. `None` if the output has another name.
pub(super) fn finish(
    context: &Context,
    planned: &BTreeSet<PathBuf>,
    place: Digest,
) -> Result<Option<Finished>, FileError> {
    let project = context.project;
    let Some(root) = scenery::root(&project.output_dir) else { return Ok(None) };
    let airports = shown_airports(context, planned)?;
    let fly_command = fly::command(root, project, &airports, planned);
    let credits = credits::text(project, !airports.is_empty(), &root.join(CREDITS), planned)?;
    let nav_files = airports.into_iter().flat_map(|(_, airport)| airport.files);
    let wanted = nav_files.chain([(CREDITS.into(), credits)]).map(|(path, text)| (path, signature::sign(&text)));
    Ok(Some(Finished { fly_command, ..update(context, root, &wanted.collect(), place)? }))
}

/// The airports that the scenery shows, by their ids. Those around the area are built too, but are not shown.
fn shown_airports<'a>(context: &'a Context, planned: &BTreeSet<PathBuf>) -> Result<Vec<(&'a str, NavData)>, FileError> {
    let models: BTreeSet<&str> =
        planned.iter().filter_map(|path| path.file_name()?.to_str()?.strip_suffix(".btg.gz")).collect();
    let tiles = BTreeSet::from_iter(Bucket::covering(context.project.area));
    let shown = context.known_airports()?.into_par_iter().filter_map(|entry| {
        let airport = entry.nav_data(signature::BLANK)?;
        let is_shown =
            models.contains(entry.id()) || airport.is_afloat && tiles.contains(&Bucket::containing(airport.centre));
        is_shown.then_some((entry.id(), airport))
    });
    Ok(shown.collect())
}

/// Makes `root` hold the `wanted` texts, and none that this project wrote before. The user's files stay.
fn update(
    &Context { project, work, options, once, .. }: &Context,
    root: &Path,
    wanted: &BTreeMap<PathBuf, String>,
    place: Digest,
) -> Result<Finished, FileError> {
    let list = work.stamps().join(format!("beside-{place}-{}", project.id()));
    let earlier: BTreeMap<PathBuf, Digest> = tg_cache::load(&list, place).unwrap_or_default();
    let digests: BTreeMap<PathBuf, Digest> =
        wanted.iter().map(|(path, text)| (path.clone(), Digest::of(text))).collect();
    let mut finished = Finished::default();
    for former in earlier.keys().filter(|&path| !wanted.contains_key(path)) {
        if signature::author(&root.join(former))? == Author::Ours {
            finished.removed.push(root.join(former));
            if !options.is_dry_run {
                remove(root, former)?;
            }
        }
    }
    // The list is stored before any file is written, so none is forgotten if the run is killed.
    if !options.is_dry_run && earlier != digests {
        tg_cache::store(&list, place, &digests)?;
    }
    for (name, text) in wanted {
        let path = root.join(name);
        if fs::read(&path).is_ok_and(|found| found == text.as_bytes()) {
            continue;
        }
        if signature::author(&path)? != Author::User {
            if !options.is_dry_run {
                files::write(&path, text.as_bytes())?;
            }
            finished.written.push(path);
            continue;
        }
        // Projects keep hand-made ground networks for good. They are named only when they may have fallen behind.
        let is_source = |source: &PathBuf| source.canonicalize().ok() == path.canonicalize().ok();
        if earlier.get(name) != digests.get(name) && !project.airports.files.iter().any(is_source) {
            let path = path.display();
            once.warn(&format_args!(
                "{path} is yours, and stays; check that it fits, or move it away to get tg-build's"
            ));
        }
    }
    Ok(finished)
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
