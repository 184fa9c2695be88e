//! The airports whose rows or ground have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tg_airport::Entry;
use tg_cache::{Digest, Reason, Stamp};
use tg_core::bucket::Bucket;
use tg_core::{FileError, files, grid};

use super::Context;
use crate::tally::Tally;
use crate::{BuildError, StepReport, work};

/// Airports are recorded this many at a time, which is all that a kill can lose.
const BATCH: usize = 2000;

/// What an airport is made from, and where it lies.
#[derive(Clone, Serialize, Deserialize)]
struct Recipe {
    rows: Digest,
    ground: Digest,
    options: Digest,
    buckets: Vec<u32>,
}

impl Recipe {
    fn change_since(&self, before: &Self) -> Option<Reason> {
        let parts = [
            ("its rows", self.rows, before.rows),
            ("its elevation", self.ground, before.ground),
            ("an option", self.options, before.options),
        ];
        parts.into_iter().find(|(_, now, before)| now != before).map(|(name, ..)| Reason::Changed(name))
    }
}

/// The airports in the folder. Their files are shared, so they have one record together.
#[derive(Default, Serialize, Deserialize)]
struct Built {
    /// Each airport that may have files, with the buckets that those may be in.
    present: BTreeMap<String, BTreeSet<u32>>,
    /// Those whose files are complete.
    finished: BTreeMap<String, Recipe>,
    /// Whether a run was at work, so that the files cannot be expected to match their stamp.
    is_in_progress: bool,
}

struct Folder {
    root: PathBuf,
    record: PathBuf,
    program: Digest,
    stamp: Stamp,
    built: Built,
}

pub(crate) fn airports(context: &Context, report: &mut StepReport) -> Result<(), BuildError> {
    let &Context { project, work, reporter, options, .. } = context;
    let mut settings = project.airports.settings.clone();
    (settings.work, settings.elevation, settings.date) = (work.airports(), vec![work.elevation()], options.time);
    let entries = context.airports(reporter)?;
    let recipes = entries.par_iter().map(|&entry| Ok((entry.id(), recipe(entry, &settings)?)));
    let recipes: BTreeMap<&str, Recipe> = recipes.collect::<Result<_, FileError>>()?;

    let mut folder = Folder::open(context)?;
    // A broken airport lies nowhere. It goes, as it would be missing from a clean build.
    let is_gone = |id: &&String| recipes.get(id.as_str()).is_none_or(|recipe| recipe.buckets.is_empty());
    let gone: Vec<String> = folder.built.present.keys().filter(is_gone).cloned().collect();
    let vacated: BTreeSet<u32> = gone.iter().flat_map(|id| &folder.built.present[id]).copied().collect();
    let reason = |id: &str| match folder.built.finished.get(id) {
        None => Some(Reason::New),
        Some(before) if before.buckets.iter().any(|bucket| vacated.contains(bucket)) => {
            Some(Reason::Changed("an airport near it"))
        }
        Some(before) => recipes[id].change_since(before),
    };
    let stale: BTreeMap<&str, Reason> = recipes.keys().filter_map(|&id| Some((id, reason(id)?))).collect();
    report.current = recipes.len() - stale.len();
    // Those that are built give their own.
    let current = entries.par_iter().filter(|entry| !stale.contains_key(entry.id()));
    current
        .flat_map_iter(|entry| entry.warnings())
        .collect::<Vec<_>>()
        .iter()
        .for_each(|warning| reporter.warn(warning));
    if stale.is_empty() && gone.is_empty() && !folder.built.is_in_progress {
        return Ok(());
    }

    folder.announce(&gone, stale.keys().map(|&id| (id, &recipes[id])))?;
    for id in gone {
        tg_airport::remove(&settings.work, &id)?;
        folder.built.present.remove(&id);
        report.removed.push(format!("airport {id}"));
    }
    let chosen: Vec<Entry> = entries.into_iter().filter(|entry| stale.contains_key(entry.id())).collect();
    reporter.begin("airports", chosen.len() as u64);
    for batch in chosen.chunks(BATCH) {
        for id in tg_airport::build(context.apt_dat()?, batch, &settings, &Tally::new(reporter))?.built {
            let reason = stale.get(id.as_str()).cloned().unwrap_or(Reason::Changed("an airport that it overlaps"));
            report.made.push((format!("airport {id}"), reason.to_string()));
            folder.built.finished.extend(recipes.get(id.as_str()).map(|recipe| (id, recipe.clone())));
        }
        folder.save()?;
        reporter.advance(batch.len() as u64);
    }
    Ok(folder.close()?)
}

fn recipe(entry: Entry, settings: &tg_airport::Settings) -> Result<Recipe, FileError> {
    let buckets = entry.buckets();
    let grids = buckets.iter().filter_map(|&bucket| grid::find(&settings.elevation[0], bucket));
    let grids: Vec<PathBuf> = grids.flat_map(|path| grid::files_of(&path)).collect();
    let tg_airport::Settings { max_slope, keeps_altiports, margin, date, .. } = settings;
    let options = (max_slope, keeps_altiports, margin, date, settings.overrides_of(entry.id()));
    Ok(Recipe {
        rows: Digest::of(&(entry.rows(), entry.version())),
        ground: Digest::of_files(&grids)?,
        options: Digest::of(&format!("{options:?}")),
        buckets: buckets.into_iter().map(Bucket::index).collect(),
    })
}

impl Folder {
    /// Starts afresh if the record is lost or from other code, or if the files are not as they were left.
    fn open(context: &Context) -> Result<Self, FileError> {
        let (root, stamps) = (context.work.airports(), context.work.stamps());
        let (record, stamp) = (record_path(context), Stamp::new(stamps.join("airports.stamp"), &root, &[]));
        let built = tg_cache::load::<Built>(&record, context.program)
            .filter(|built| built.is_in_progress || stamp.staleness().is_none());
        if built.is_none() {
            files::remove(&record)?;
            work::remove_folder(&root)?;
        }
        Ok(Self {
            root,
            record,
            program: context.program,
            stamp,
            built: built.unwrap_or(Built { is_in_progress: true, ..Built::default() }),
        })
    }

    /// Records what is about to change, so that the next run mends it if this one is killed.
    fn announce<'a>(
        &mut self,
        gone: &[String],
        stale: impl Iterator<Item = (&'a str, &'a Recipe)>,
    ) -> Result<(), FileError> {
        for id in gone {
            self.built.finished.remove(id);
        }
        for (id, recipe) in stale {
            self.built.finished.remove(id);
            if !recipe.buckets.is_empty() {
                self.built.present.entry(id.to_owned()).or_default().extend(&recipe.buckets);
            }
        }
        self.built.is_in_progress = true;
        self.save()
    }

    fn save(&self) -> Result<(), FileError> {
        tg_cache::store(&self.record, self.program, &self.built)
    }

    fn close(mut self) -> Result<(), FileError> {
        self.stamp.record(&work::files_under(&self.root)?)?;
        self.built.is_in_progress = false;
        self.save()
    }
}

fn record_path(context: &Context) -> PathBuf {
    context.work.stamps().join("airports.list")
}

/// Whether the step last ran to its end.
pub(super) fn is_finished(context: &Context) -> bool {
    let built = tg_cache::load::<Built>(&record_path(context), context.program);
    built.is_some_and(|built| !built.is_in_progress)
}

/// The folders that tiles take airports from.
pub(super) fn load_dirs(root: &Path) -> [PathBuf; 2] {
    ["AirportArea", "AirportObj"].map(|name| root.join(name))
}
