//! Each vector source to its own folder of chopped polygons.

mod bands;
mod notes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_cache::{Digest, Reason, Stamp};
use tg_construct::{Land, Priorities};
use tg_core::bucket::Bucket;
use tg_core::polygon::FileKind;
use tg_core::report::Reporter;
use tg_core::{FileError, files};
use tg_gdal::vector;

use self::bands::{Bands, Decoding};
use self::notes::SourceNotes;
use super::Context;
use crate::project::Vectors;
use crate::tally::{Recorder, Tally, Unheard};
use crate::work::{self, Work};
use crate::{BuildError, Project, Shard, Step, StepReport};

const LARGE_SOURCE_BYTES: u64 = 16 << 20;

/// The folders of polygons, in the order in which the separate tools would have loaded and filled them.
pub(super) fn load_dirs(project: &Project, work: &Work) -> Vec<PathBuf> {
    let sources = project.vectors.iter().enumerate();
    let folders: BTreeSet<_> = sources
        .flat_map(|(index, vectors)| vectors.rules.iter().map(move |rule| (rule.destination(), index)))
        .collect();
    let roots = |vectors: &Vectors| {
        [Some(folder_of(vectors, work)), Some(far_folder_of(vectors, work)).filter(|folder| folder.exists())]
    };
    let in_roots =
        |(folder, index)| roots(&project.vectors[index]).into_iter().flatten().map(move |root| root.join(folder));
    folders.into_iter().flat_map(in_roots).collect()
}

fn folder_of(vectors: &Vectors, work: &Work) -> PathBuf {
    work.vectors().join(vectors.id.to_string())
}

/// For the polygons of the tiles beyond the margin that a lake reaches.
fn far_folder_of(vectors: &Vectors, work: &Work) -> PathBuf {
    work.vectors().join(format!("{}-far", vectors.id))
}

/// The area, its margin, and the tiles that touch it.
fn near_buckets(project: &Project) -> BTreeSet<Bucket> {
    let neighbours = Bucket::covering(project.area).into_iter().flat_map(Bucket::neighbours);
    neighbours.chain(Bucket::covering(super::surroundings(project.area, project.margin))).collect()
}

pub(crate) fn vectors(context: &Context, shard: Shard, report: &mut StepReport) -> Result<(), BuildError> {
    let &Context { project, work, reporter, .. } = context;
    let mut sources = Vec::new();
    for vectors in &project.vectors {
        let files = vectors.source.files().map_err(|error| vectors.line.error(error))?;
        let bytes = bytes_of(&files);
        sources.push((vectors, files, bytes));
    }
    let fair_share = sources.iter().map(|source| source.2).sum::<u64>() / u64::from(shard.count());
    let (divided, whole): (Vec<_>, Vec<_>) =
        sources.iter().map(|source| source.2).enumerate().partition(|&(_, bytes)| bytes > fair_share);
    let mut share = shard.share(&whole);
    share.extend(divided.iter().map(|&(index, _)| index));
    share.sort_by_key(|&index| std::cmp::Reverse(sources[index].2));

    let update = Update::new(context, near_buckets(project), folder_of);
    let tally = Tally::new(reporter);
    reporter.begin("sources", share.len() as u64);
    let outcomes = share.into_iter().par_bridge().filter_map(|index| {
        let (vectors, files, bytes) = &sources[index];
        let outcome = update.source(vectors, files, if *bytes > fair_share { shard } else { Shard::default() }, &tally);
        reporter.advance(1);
        Some((index, outcome.inspect_err(|error| tally.fail(&vectors.line.error(error))).ok()?))
    });
    for (index, reason) in outcomes.collect::<std::collections::BTreeMap<_, _>>() {
        match reason {
            Some(reason) => report.made.push((format!("source {}", sources[index].0.source), reason)),
            None => report.current += 1,
        }
    }
    if tally.has_failed() {
        return Err(BuildError::Incomplete(Step::Vectors));
    }
    if shard.is_first() {
        remove_former_sources(project, work, report)?;
    }
    Ok(())
}

/// Reads the sources again for the tiles beyond the margin that a lake of the area reaches, if there is elevation
/// `data` for any of them. Every project then sees the whole lake, and gives it the same level.
pub(super) fn follow_lakes(context: &Context, data: &[Bucket]) -> Result<(), FileError> {
    let &Context { project, work, options, .. } = context;
    let notes = project.vectors.iter().filter_map(|vectors| SourceNotes::load(&folder_of(vectors, work)));
    let (lakes, mut far) = (notes.flat_map(|notes| Vec::from_iter(notes.lakes())).collect::<Vec<_>>(), BTreeSet::new());
    if !lakes.is_empty() {
        let (near, data) = (near_buckets(project), BTreeSet::from_iter(data));
        let around: BTreeSet<Bucket> =
            Bucket::covering(project.area).into_iter().flat_map(Bucket::neighbours).collect();
        for mut lake in lakes.into_iter().filter(|lake| lake.iter().any(|bucket| around.contains(bucket))) {
            lake.retain(|bucket| !near.contains(bucket));
            if lake.iter().any(|bucket| data.contains(bucket)) {
                far.extend(lake);
            }
        }
    }
    // A whole run has the lock already. Of the shards of one step, the first to get it does the work.
    let _held = options.step.map(|_| work.lock()).transpose()?;
    let update = Update::new(context, far, far_folder_of);
    project.vectors.par_iter().try_for_each(|vectors| match far_folder_of(vectors, work) {
        folder if update.buckets.is_empty() => remove_source(work, &folder),
        _ => update.source(vectors, &vectors.source.files()?, Shard::default(), &Unheard).map(drop),
    })
}

fn bytes_of(files: &[PathBuf]) -> u64 {
    files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
}

/// Whether some source is so large that it pays to divide it, though each shard reads all of it.
pub(crate) fn has_large_source(project: &Project) -> bool {
    project
        .vectors
        .iter()
        .any(|vectors| vectors.source.files().is_ok_and(|files| bytes_of(&files) > LARGE_SOURCE_BYTES))
}

struct Update<'a> {
    work: &'a Work,
    program: Digest,
    priorities: &'a Priorities,
    coast: bool,
    buckets: BTreeSet<Bucket>,
    area: Digest,
    folder_of: fn(&Vectors, &Work) -> PathBuf,
}

impl<'a> Update<'a> {
    fn new(context: &Context<'a>, buckets: BTreeSet<Bucket>, folder_of: fn(&Vectors, &Work) -> PathBuf) -> Self {
        let &Context { project, work, program, .. } = context;
        let area = Digest::of(&buckets.iter().map(|bucket| bucket.index()).collect::<Vec<_>>());
        Self {
            work,
            program,
            priorities: &project.priorities,
            coast: project.land == Land::Coast,
            buckets,
            area,
            folder_of,
        }
    }

    /// Decodes a source, or one band of it, if need be, and says why.
    fn source(
        &self,
        vectors: &Vectors,
        files: &[PathBuf],
        band: Shard,
        reporter: &dyn Reporter,
    ) -> Result<Option<String>, FileError> {
        let Vectors { layers, rules, continues_on_errors, level, cuts_land, .. } = vectors;
        // A layer takes its name from its file, so names count here.
        let names: Vec<_> = files.iter().map(|path| path.file_name().unwrap_or_default().as_encoded_bytes()).collect();
        let inputs = [
            ("its content", Digest::of(&(names, Digest::of_files(files)?))),
            (
                "its rules",
                Digest::of(&(layers, format!("{rules:?}"), continues_on_errors, level, cuts_land, self.coast)),
            ),
            ("the area", self.area),
            ("the area types of lakes", Digest::of(&self.priorities.lake_types())),
            ("the program", self.program),
        ];
        let folder = (self.folder_of)(vectors, self.work);
        let stamp = Stamp::new(stamp_path(self.work, &folder), &folder, &inputs);
        let mut bands = Bands::open(self.work, &folder, Digest::of(&inputs), band)?;
        let reason = match stamp.staleness().as_ref().map(Reason::to_string) {
            Some(reason) => reason,
            None if files.is_empty() => "a database may have changed".to_owned(),
            None => {
                let notes = SourceNotes::load(&folder).unwrap_or_default();
                notes.said.repeat(reporter);
                return notes.check_area_types(vectors, self.priorities).map(|()| None);
            }
        };
        let Some(Decoding { files, mut notes }) = bands.decode(|| self.decode(vectors, band, reporter))? else {
            return Ok(Some(reason));
        };
        if files.is_empty() {
            let warning = format!("{}: its rules take nothing from it in or near the area", vectors.source);
            reporter.warn(&warning);
            notes.said.warnings.push(warning);
        }
        // Other shards may be reading the folder, so a file that stays is never missing.
        let mut written: Vec<PathBuf> = files.iter().map(|path| folder.join(path)).collect();
        written.push(notes.store(&folder)?);
        written.sort();
        let mut former = work::files_under(&folder)?.into_iter().filter(|path| written.binary_search(path).is_err());
        former.try_for_each(|path| files::remove(&path))?;
        stamp.record(&written)?;
        Ok(Some(reason))
    }

    fn decode(&self, vectors: &Vectors, band: Shard, reporter: &dyn Reporter) -> Result<Decoding, FileError> {
        let Vectors { layers, rules, continues_on_errors, level, cuts_land, .. } = vectors;
        let (folder, mut buckets) =
            ((self.folder_of)(vectors, self.work), Vec::from_iter(self.buckets.iter().copied()));
        buckets.sort_by_key(|bucket| bucket.corners()[0].y);
        let mut options = tg_vector::Options::default();
        (options.layers, options.buckets, options.scratch) =
            (layers.clone(), Some(band.band(&buckets).iter().copied().collect()), self.work.vectors());
        (options.continue_on_errors, options.skips_only_features) = (*continues_on_errors, true);
        options.max_points_per_bucket = Some(tg_construct::MAX_POINTS_PER_TILE);
        options.lake_types = self.priorities.lake_types();
        options.rule_names.clone_from(&vectors.rule_names);
        (options.coast, options.level, options.cuts_land) = (self.coast, *level, *cuts_land);
        let recorder = Recorder::new(reporter);
        let decoded = vector::decode(&vectors.source, rules, &options, &recorder)?;
        let notes = SourceNotes::new(&decoded, recorder.into_messages());
        notes.check_area_types(vectors, self.priorities)?;
        // Without the stamp, files that a kill leaves are not taken for the old ones.
        files::remove(&stamp_path(self.work, &folder))?;
        let relative = |path: &PathBuf| path.strip_prefix(&folder).unwrap_or(path).to_owned();
        Ok(Decoding { files: write(&decoded, &folder)?.iter().map(relative).collect(), notes })
    }
}

pub(super) fn is_finished(&Context { project, work, .. }: &Context) -> bool {
    let mut folders = project.vectors.iter().map(|vectors| folder_of(vectors, work));
    folders.all(|folder| Stamp::new(stamp_path(work, &folder), &folder, &[]).is_recorded())
}

fn stamp_path(work: &Work, folder: &Path) -> PathBuf {
    work.stamps().join("vectors").join(folder.file_name().unwrap_or_default())
}

fn write(decoded: &tg_vector::Decoded, root: &Path) -> Result<Vec<PathBuf>, FileError> {
    let written = decoded.tiles().collect::<Vec<_>>().into_par_iter().map(|(folder, bucket)| {
        let mut paths = Vec::new();
        for kind in FileKind::ALL {
            for (number, file) in (1..).zip(decoded.files(folder, bucket, kind)?) {
                let path = kind.path(&root.join(folder), bucket, number);
                file.write(&path)?;
                paths.push(path);
            }
        }
        Ok::<_, FileError>(paths)
    });
    Ok(written.collect::<Result<Vec<_>, _>>()?.concat())
}

fn remove_source(work: &Work, folder: &Path) -> Result<(), FileError> {
    files::remove(&stamp_path(work, folder))?;
    work::remove_folder(folder)
}

fn remove_former_sources(project: &Project, work: &Work, report: &mut StepReport) -> Result<(), FileError> {
    let current: Vec<_> =
        project.vectors.iter().flat_map(|vectors| [folder_of(vectors, work), far_folder_of(vectors, work)]).collect();
    for folder in
        files::list(&work.vectors())?.into_iter().filter(|folder| folder.is_dir() && !current.contains(folder))
    {
        remove_source(work, &folder)?;
        report.removed.push("the polygons of a source that the project no longer names".into());
    }
    Ok(())
}
