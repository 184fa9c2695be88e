//! A grid and a fit for each bucket of the area, and each that has polygons or an airport.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_cache::{Digest, Reason, Stamp};
use tg_core::bucket::Bucket;
use tg_core::fit::{self, Goal};
use tg_core::grid::{self, Mosaic, Policy};
use tg_core::{FileError, files};
use tg_vector::Rule;

use super::Context;
use crate::tally::{Tally, Unheard};
use crate::work::{self, Work};
use crate::{BuildError, Shard, Step, StepReport};

/// Buckets are stamped this many at a time, which is all that a kill can lose.
const BATCH: usize = 512;

pub(crate) fn elevation(context: &Context, shard: Shard, report: &mut StepReport) -> Result<(), BuildError> {
    let &Context { project, work, reporter, program, .. } = context;
    let (root, stamps, tally) = (work.elevation(), stamp_folder(work), Tally::new(reporter));
    let go_on = || if tally.has_failed() { Err(BuildError::Incomplete(Step::Elevation)) } else { Ok(()) };
    let mosaic = tg_gdal::raster::open(&project.rasters, &tally);
    go_on()?;
    super::vectors::follow_lakes(context, &mosaic.buckets())?;
    let wanted = wanted_buckets(context, &mosaic)?;
    let mut share = shard.share(&wanted.iter().map(|&bucket| (bucket, 1)).collect::<Vec<_>>());
    share.sort_unstable();

    let (rasters, Goal { min_nodes, max_nodes, max_error, .. }) = (digest_rasters(&mosaic, &share)?, project.goal);
    let check = |&bucket: &Bucket| {
        let sources: Vec<_> = mosaic.files_of(bucket).map(|path| rasters[path]).collect();
        let inputs = [
            ("its rasters", Digest::of(&(sources, mosaic.axes(bucket).map(|axis| axis.step)))),
            ("the options of the fit", Digest::of(&(min_nodes, max_nodes, max_error))),
            ("the program", program),
        ];
        let stamp = Stamp::new(bucket.file(&stamps, "stamp"), &root, &inputs);
        stamp.staleness().map(|reason| (bucket, stamp, reason))
    };
    let stale: Vec<(Bucket, Stamp, Reason)> = share.par_iter().filter_map(check).collect();
    report.current = share.len() - stale.len();

    let mut policy = Policy::default();
    policy.resamples = true;
    reporter.begin("grids", stale.len() as u64);
    for batch in stale.chunks(BATCH) {
        let buckets: Vec<_> = batch.iter().map(|&(bucket, ..)| bucket).collect();
        // A bucket that has become all void gets no new files to replace these.
        let old_files = buckets.iter().flat_map(|bucket| {
            let grid = bucket.file(&root, "arr.gz");
            [bucket.file(&stamps, "stamp"), grid::fine_path(&grid), fit::path_beside(&grid), grid]
        });
        old_files.into_iter().try_for_each(|path| files::remove(&path))?;
        mosaic.chop(&buckets, &root, policy, &tally);
        go_on()?;
        batch.par_iter().with_max_len(1).try_for_each(|(bucket, stamp, _)| {
            stamp.record(&fit_grid(bucket.file(&root, "arr.gz"), project.goal)?).inspect(|()| reporter.advance(1))
        })?;
        report.made.extend(batch.iter().map(|(bucket, _, reason)| (format!("grid {bucket}"), reason.to_string())));
    }
    if shard.is_first() {
        work::remove_other_buckets(&stamps, &wanted)?;
        for bucket in work::remove_other_buckets(&root, &wanted)? {
            files::remove(&grid::fine_path(&bucket.file(&root, "arr.gz")))?;
            report.removed.push(format!("grid {bucket}"));
        }
    }
    Ok(())
}

fn stamp_folder(work: &Work) -> PathBuf {
    work.stamps().join("elevation")
}

pub(super) fn is_finished(context: &Context) -> Result<bool, FileError> {
    let (root, stamps, tally) = (context.work.elevation(), stamp_folder(context.work), Tally::new(context.reporter));
    let wanted = wanted_buckets(context, &tg_gdal::raster::open(&context.project.rasters, &tally))?;
    Ok(!tally.has_failed()
        && wanted.iter().all(|bucket| Stamp::new(bucket.file(&stamps, "stamp"), &root, &[]).is_recorded()))
}

/// A bucket of the area needs a grid even with no polygons, to tell whether it is sea.
fn wanted_buckets(context: &Context, mosaic: &Mosaic) -> Result<BTreeSet<Bucket>, FileError> {
    let mut needed: BTreeSet<Bucket> =
        work::bytes_by_bucket(&super::vectors::load_dirs(context.project, context.work))?.into_keys().collect();
    needed.par_extend(context.airports(&Unheard)?.into_par_iter().flat_map_iter(|entry| entry.buckets()));
    let area = Bucket::covering(context.project.area);
    // A cliff near a border takes its heights from both sides of that.
    let has_cliffs = context.project.vectors.iter().flat_map(|vectors| &vectors.rules).any(Rule::is_for_cliffs);
    if has_cliffs || context.project.land != tg_construct::Land::Polygons {
        needed.extend(area.iter().flat_map(|bucket| bucket.neighbours()));
    }
    needed.extend(area);
    Ok(mosaic.buckets().into_iter().filter(|bucket| needed.contains(bucket)).collect())
}

fn digest_rasters<'a>(mosaic: &'a Mosaic, buckets: &[Bucket]) -> Result<BTreeMap<&'a Path, Digest>, FileError> {
    let paths: BTreeSet<&Path> = buckets.iter().flat_map(|&bucket| mosaic.files_of(bucket)).collect();
    // An SRTM file has its place in its name.
    let digest = |path: &Path| {
        Ok(Digest::of(&(path.file_name().unwrap_or_default().as_encoded_bytes(), Digest::of_file(path)?)))
    };
    paths.into_par_iter().map(|path| digest(path).map(|digest| (path, digest))).collect()
}

/// Gives the files that there are: a bucket may have no grid, and an all-void grid has no fit.
fn fit_grid(grid: PathBuf, goal: Goal) -> Result<Vec<PathBuf>, FileError> {
    if grid.exists() {
        fit::fit_file(&grid, goal)?;
    }
    Ok([fit::path_beside(&grid), grid::fine_path(&grid), grid].into_iter().filter(|path| path.exists()).collect())
}
