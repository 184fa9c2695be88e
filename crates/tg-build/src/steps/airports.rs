//! The airports whose rows or ground have changed.

mod folder;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use disjoint::DisjointSet;
use rayon::prelude::*;
use tg_airport::Entry;
use tg_cache::{Digest, Reason};
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;
use tg_core::{FileError, grid};

pub(super) use self::folder::is_finished;
use self::folder::{Folder, Recipe, Recipes};
use super::Context;
use crate::tally::{Aside, Tally};
use crate::{BuildError, Shard, StepReport};

/// Airports are recorded this many at a time, which is all that a kill can lose.
const BATCH: usize = 2000;

pub(crate) fn airports(context: &Context, shard: Shard, report: &mut StepReport) -> Result<(), BuildError> {
    let &Context { project, work, reporter, options, .. } = context;
    let mut settings = project.airports.settings.clone();
    (settings.work, settings.elevation, settings.date) = (work.airports(), vec![work.elevation()], options.time);
    let entries = context.airports(reporter)?;
    let recipes = entries.par_iter().map(|&entry| Ok((entry.id(), recipe(entry, &settings)?)));
    let recipes: Recipes = recipes.collect::<Result<_, FileError>>()?;

    let mut folder = Folder::open(context)?;
    let own = share(entries, shard, |id| folder.buckets(id).chain(recipes[id].buckets.iter().copied()).collect());
    report.removed.extend(folder.remove_former(&recipes)?.iter().map(|id| format!("airport {id}")));
    let stale: BTreeMap<&str, Reason> = own
        .iter()
        .filter_map(|entry| Some((entry.id(), folder.staleness(entry.id(), &recipes[entry.id()])?)))
        .collect();
    if !stale.is_empty() {
        folder.announce(stale.keys().map(|&id| (id, &recipes[id])))?;
    }
    drop(folder);

    let (chosen, current): (Vec<Entry>, Vec<Entry>) = own.into_iter().partition(|entry| stale.contains_key(entry.id()));
    report.current = current.len();
    let area: BTreeSet<u32> = Bucket::covering(project.area).into_iter().map(Bucket::index).collect();
    let is_outside = |entry: &Entry| {
        let buckets = &recipes[entry.id()].buckets;
        !buckets.is_empty() && !buckets.iter().any(|bucket| area.contains(bucket))
    };
    // Those that are built give their own.
    let inside = current.par_iter().filter(|entry| !is_outside(entry));
    let warnings: Vec<_> = inside.flat_map_iter(|entry| entry.warnings()).collect();
    warnings.iter().for_each(|warning| reporter.warn(warning));
    if !chosen.is_empty() {
        reporter.begin("airports", chosen.len() as u64);
    }
    let (outside, inside): (Vec<Entry>, Vec<Entry>) = chosen.into_iter().partition(is_outside);
    let groups: [(_, &dyn Reporter); 2] = [(&outside, &Aside(reporter)), (&inside, &Tally::new(reporter))];
    for (batch, told) in groups.iter().flat_map(|&(group, told)| group.chunks(BATCH).map(move |batch| (batch, told))) {
        let built = tg_airport::build(context.apt_dat()?, batch, &settings, told)?.built;
        for id in &built {
            let reason = stale.get(id.as_str()).cloned().unwrap_or(Reason::Changed("an airport that it overlaps"));
            report.made.push((format!("airport {id}"), reason.to_string()));
        }
        Folder::open(context)?.record(batch.iter().map(|entry| entry.id()), built, &recipes)?;
        reporter.advance(batch.len() as u64);
    }
    Ok(Folder::open(context)?.close_if_complete(&recipes)?)
}

/// This shard's airports. Those that share a bucket, or once did, may overlap, so they stay together.
fn share<'a>(entries: Vec<Entry<'a>>, shard: Shard, buckets_of: impl Fn(&str) -> BTreeSet<u32>) -> Vec<Entry<'a>> {
    let (mut groups, mut first_in_bucket) = (DisjointSet::with_len(entries.len()), BTreeMap::new());
    for (index, entry) in entries.iter().enumerate() {
        for bucket in buckets_of(entry.id()) {
            groups.join(index, *first_in_bucket.entry(bucket).or_insert(index));
        }
    }
    let groups = groups.sets();
    let weight = |group: &[usize]| group.iter().map(|&index| entries[index].rows().len() as u64).sum();
    let mut own = shard.share(&Vec::from_iter(groups.iter().map(|group| (&group[..], weight(group))))).concat();
    own.sort_unstable();
    own.into_iter().map(|index| entries[index]).collect()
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

/// The folders that tiles take airports from.
pub(super) fn load_dirs(root: &Path) -> [PathBuf; 2] {
    ["AirportArea", "AirportObj"].map(|name| root.join(name))
}
