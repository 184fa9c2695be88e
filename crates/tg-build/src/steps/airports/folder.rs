//! The record of the airports in the work folder. Their files are shared, so they have one record together.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tg_cache::{Digest, Reason, Stamp};
use tg_core::{FileError, files};

use crate::steps::Context;
use crate::work;

/// What an airport is made from, and where it lies.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) rows: Digest,
    pub(super) ground: Digest,
    pub(super) options: Digest,
    /// A broken airport has none.
    pub(super) buckets: Vec<u32>,
}

/// The project's airports, by id.
pub(super) type Recipes<'a> = BTreeMap<&'a str, Recipe>;

#[derive(Default, Serialize, Deserialize)]
struct Built {
    /// Each airport that may have files, with the buckets that those may be in.
    present: BTreeMap<String, BTreeSet<u32>>,
    /// Those whose files are complete.
    finished: BTreeMap<String, Recipe>,
    /// Those that could not be built. Each run tries them again.
    failed: BTreeMap<String, Recipe>,
    /// Those that may have a gap where a former airport overlapped them.
    disturbed: BTreeSet<String>,
    /// Whether a run was at work, so that the files cannot be expected to match their stamp.
    is_in_progress: bool,
}

/// The other shards wait while this is open.
pub(super) struct Folder {
    root: PathBuf,
    record: PathBuf,
    program: Digest,
    stamp: Stamp,
    built: Built,
    _held: Option<File>,
}

impl Folder {
    /// Starts afresh if the record is lost or from other code, or if the files are not as they were left.
    pub(super) fn open(context: &Context) -> Result<Self, FileError> {
        // A run of all steps has the lock already.
        let _held = context.options.step.map(|_| context.work.lock()).transpose()?;
        let (root, stamps) = (context.work.airports(), context.work.stamps());
        let (record, stamp) = (record_path(context), Stamp::new(stamps.join("airports.stamp"), &root, &[]));
        let built = tg_cache::load::<Built>(&record, context.program)
            .filter(|built| built.is_in_progress || stamp.staleness().is_none());
        if built.is_none() {
            files::remove(&record)?;
            work::remove_folder(&root)?;
        }
        let built = built.unwrap_or(Built { is_in_progress: true, ..Built::default() });
        Ok(Self { root, record, program: context.program, stamp, built, _held })
    }

    /// The buckets in which the airport has had files.
    pub(super) fn buckets(&self, id: &str) -> impl Iterator<Item = u32> {
        self.built.present.get(id).into_iter().flatten().copied()
    }

    /// Removes the airports that a clean build would lack, broken ones among them, and gives their ids.
    pub(super) fn remove_former(&mut self, recipes: &Recipes) -> Result<Vec<String>, FileError> {
        let is_gone = |id: &&String| recipes.get(id.as_str()).is_none_or(|recipe| recipe.buckets.is_empty());
        let gone: Vec<String> = self.built.present.keys().filter(is_gone).cloned().collect();
        if gone.is_empty() {
            return Ok(gone);
        }
        let vacated: BTreeSet<u32> = gone.iter().flat_map(|id| self.buckets(id)).collect();
        let Built { finished, disturbed, is_in_progress, .. } = &mut self.built;
        let near = finished.iter().filter(|(_, recipe)| recipe.buckets.iter().any(|bucket| vacated.contains(bucket)));
        disturbed.extend(near.map(|(id, _)| id.clone()));
        finished.retain(|id, _| !disturbed.contains(id));
        disturbed.retain(|id| !gone.contains(id));
        *is_in_progress = true;
        self.save()?;
        for id in &gone {
            tg_airport::remove(&self.root, id)?;
            self.built.present.remove(id);
        }
        self.save().map(|()| gone)
    }

    /// Why the airport must be built, if it must.
    pub(super) fn staleness(&self, id: &str, now: &Recipe) -> Option<Reason> {
        let Some(before) = self.built.finished.get(id) else {
            let is_disturbed = self.built.disturbed.contains(id);
            return Some(if is_disturbed { Reason::Changed("an airport near it") } else { Reason::New });
        };
        let parts = [
            ("its rows", now.rows, before.rows),
            ("its elevation", now.ground, before.ground),
            ("an option", now.options, before.options),
        ];
        parts.into_iter().find(|(_, now, before)| now != before).map(|(name, ..)| Reason::Changed(name))
    }

    /// Records what is about to change, so that the next run mends it if this one is killed.
    pub(super) fn announce<'a>(&mut self, stale: impl Iterator<Item = (&'a str, &'a Recipe)>) -> Result<(), FileError> {
        for (id, recipe) in stale {
            self.built.finished.remove(id);
            self.built.failed.remove(id);
            self.built.disturbed.remove(id);
            if !recipe.buckets.is_empty() {
                self.built.present.entry(id.to_owned()).or_default().extend(&recipe.buckets);
            }
        }
        self.built.is_in_progress = true;
        self.save()
    }

    /// Records the airports that were `tried`. `built` may hold others that overlap them.
    pub(super) fn record<'a>(
        mut self,
        tried: impl Iterator<Item = &'a str>,
        built: Vec<String>,
        recipes: &Recipes,
    ) -> Result<(), FileError> {
        let with_recipe = |id: String| recipes.get(id.as_str()).map(|recipe| (id, recipe.clone()));
        let Built { finished, failed, .. } = &mut self.built;
        finished.extend(built.into_iter().filter_map(with_recipe));
        failed.extend(tried.filter(|&id| !finished.contains_key(id)).map(str::to_owned).filter_map(with_recipe));
        self.save()
    }

    /// Stamps the files once no shard has anything left to do. Until then the step counts as unfinished.
    pub(super) fn close_if_complete(mut self, recipes: &Recipes) -> Result<(), FileError> {
        let is_done = |(&id, recipe): (&&str, &Recipe)| {
            self.staleness(id, recipe).is_none() || self.built.failed.get(id) == Some(recipe)
        };
        let is_complete = recipes.iter().all(is_done);
        if is_complete && !self.built.is_in_progress {
            return Ok(());
        }
        if is_complete {
            self.stamp.record(&work::files_under(&self.root)?)?;
        }
        self.built.is_in_progress = !is_complete;
        self.save()
    }

    fn save(&self) -> Result<(), FileError> {
        tg_cache::store(&self.record, self.program, &self.built)
    }
}

fn record_path(context: &Context) -> PathBuf {
    context.work.stamps().join("airports.list")
}

/// Whether the step last ran to its end.
pub(in crate::steps) fn is_finished(context: &Context) -> bool {
    let built = tg_cache::load::<Built>(&record_path(context), context.program);
    built.is_some_and(|built| !built.is_in_progress)
}
