//! The tiles, and the removal of those that no longer belong.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tg_cache::Digest;
use tg_construct::{Cache, Rebuild, Settings};
use tg_core::bucket::Bucket;
use tg_core::{FileError, files};

use super::area_edge::AreaTiles;
use super::{Context, airports, cells, finish, vectors};
use crate::{BuildError, Shard, StepReport, work};

pub(crate) fn tiles(context: &Context, shard: Shard, report: &mut StepReport) -> Result<(), BuildError> {
    let &Context { project, work, options, reporter, .. } = context;
    let mut load_dirs = vec![work.elevation()];
    load_dirs.extend(airports::load_dirs(&work.airports()));
    load_dirs.extend(vectors::load_dirs(project, work));
    let mut settings = Settings::new(load_dirs, project.output_dir.clone());
    settings.priorities = project.priorities.clone();
    settings.land = project.land;
    settings.ignores_landmass = project.ignores_landmass;
    settings.match_dir = project.match_dir.clone();
    let AreaTiles { tiles, mut lists, absent } = AreaTiles::of(context)?;
    (settings.replaced_tiles, settings.absent_tiles) = (tiles, absent);
    settings.rebuild = if options.is_dry_run { Rebuild::DryRun } else { Rebuild::Stale };
    settings.cache = Some(Cache::new(work.stamps(), &options.program));
    settings.time = options.time;

    let place = Digest::of(&work::place_from(&project.work_dir, &project.output_dir));
    lists.retain(|&bucket| !is_of_other_project(context, bucket, place));
    let mut listing = Settings::new(airports::load_dirs(&work.airports())[1..].to_vec(), project.output_dir.clone());
    (listing.replaced_tiles, listing.rebuild, listing.cache) = (lists, settings.rebuild, settings.cache.clone());
    let ground = settings.clone();
    if !project.formats.has_ws2() {
        listing.replaced_tiles.append(&mut settings.replaced_tiles);
    }

    let mut planned = tg_construct::planned_files(&settings, &settings.replaced_tiles)?;
    planned.extend(tg_construct::planned_files(&listing, &listing.replaced_tiles)?);
    report.removed =
        remove_former_files(context, &planned, place)?.iter().map(|path| path.display().to_string()).collect();
    for settings in [&settings, &listing].into_iter().filter(|settings| !settings.replaced_tiles.is_empty()) {
        let summary = tg_construct::construct(settings, &share(settings, shard)?, reporter);
        report.made.extend(summary.built.iter().map(|(bucket, reason)| (format!("tile {bucket}"), reason.to_string())));
        report.current += summary.current;
    }
    cells::cells(context, &ground, shard, place, report)?;
    if shard.is_first() {
        report.finished = finish::finish(context, &planned, place)?;
    }
    Ok(())
}

/// This shard's tiles. They are weighted by the size of their input files, which every shard sees alike.
fn share(settings: &Settings, shard: Shard) -> Result<Vec<Bucket>, FileError> {
    if shard == Shard::default() {
        return Ok(settings.replaced_tiles.clone());
    }
    let sizes = work::bytes_by_bucket(&settings.load_dirs)?;
    Ok(shard.share(
        &settings
            .replaced_tiles
            .iter()
            .map(|bucket| (*bucket, sizes.get(bucket).copied().unwrap_or(0)))
            .collect::<Vec<_>>(),
    ))
}

/// The file that lists what this project has written to the output folder at `place`.
fn output_list(context: &Context, place: Digest) -> PathBuf {
    context.work.stamps().join(format!("output-{place}-{}", context.project.id()))
}

/// Whether the output folder has terrain in `bucket` that this project did not write. A list of ours would hide it.
fn is_of_other_project(context: &Context, bucket: Bucket, place: Digest) -> bool {
    let terrain = bucket.file(Path::new(""), "btg.gz");
    let is_own = |own: BTreeSet<PathBuf>| own.contains(&terrain);
    context.project.output_dir.join(&terrain).exists()
        && !tg_cache::load(&output_list(context, place), place).is_some_and(is_own)
}

/// Removes what earlier runs wrote to the output folder and this one would not. Nothing else there is touched.
///
/// The list of files is stored before any is written, so none is forgotten if the run is killed.
fn remove_former_files(
    context: &Context,
    planned: &BTreeSet<PathBuf>,
    place: Digest,
) -> Result<Vec<PathBuf>, BuildError> {
    let output = &context.project.output_dir;
    let relative = |path: PathBuf| path.strip_prefix(output).map_or_else(|_| path.clone(), Path::to_owned);
    let planned: BTreeSet<PathBuf> = planned.iter().cloned().map(relative).collect();
    let (stamps, _held) = (context.work.stamps(), context.work.lock()?);
    // Each project has its own list, so that it spares the tiles of another. The first takes over one that has none.
    let list = output_list(context, place);
    let _ = fs::rename(stamps.join(format!("output-{place}")), &list);
    let earlier: BTreeSet<PathBuf> = tg_cache::load(&list, place).unwrap_or_default();
    // Remove the .stg files first, so that none is left naming a missing model.
    let mut former: Vec<PathBuf> =
        earlier.difference(&planned).map(|path| output.join(path)).filter(|path| path.exists()).collect();
    let area = BTreeSet::from_iter(Bucket::covering(context.project.area));
    let is_terrain = |path: &&PathBuf| {
        files::has_extension(path, &["gz"]) && Bucket::of_file(path).is_some_and(|bucket| area.contains(&bucket))
    };
    let lost = former.iter().filter(is_terrain).count();
    let has_maps = context.project.formats.has_ws2() && !context.project.vectors.is_empty();
    if has_maps && lost > 0 && !planned.iter().any(|path| is_terrain(&path)) {
        return Err(BuildError::NothingLeft(lost));
    }
    former.sort_by_key(|path| path.extension().is_none_or(|extension| extension != "stg"));
    if !context.options.is_dry_run && earlier != planned {
        let folders: BTreeSet<&Path> = planned.iter().flat_map(|path| path.ancestors()).collect();
        for path in &former {
            files::remove(path)?;
            for folder in path.ancestors().skip(1).take_while(|folder| {
                folder.strip_prefix(output).is_ok_and(|inner| !folders.contains(inner) && inner != "")
            }) {
                // This fails on a folder that is not empty, which is right.
                let _ = fs::remove_dir(folder);
            }
        }
        tg_cache::store(&list, place, &planned)?;
    }
    Ok(former)
}
