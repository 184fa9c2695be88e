//! Each vector source to its own folder of chopped polygons.

mod notes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_cache::{Digest, Reason, Stamp};
use tg_construct::{Land, Priorities};
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;
use tg_core::{FileError, files, polygon};
use tg_gdal::vector;

use self::notes::{NoteTaker, SourceNotes};
use super::Context;
use crate::project::Vectors;
use crate::tally::Tally;
use crate::work::{self, Work};
use crate::{BuildError, Project, Shard, Step, StepReport};

/// Half of what a file may hold.
const POLYGONS_PER_FILE: usize = 500_000;

/// The folders of polygons, in the order in which the separate tools would have loaded and filled them.
pub(super) fn load_dirs(project: &Project, work: &Work) -> Vec<PathBuf> {
    let sources = project.vectors.iter().enumerate();
    let folders: BTreeSet<_> = sources
        .flat_map(|(index, vectors)| vectors.rules.iter().map(move |rule| (rule.destination(), index)))
        .collect();
    folders.into_iter().map(|(folder, index)| folder_of(&project.vectors[index], work).join(folder)).collect()
}

fn folder_of(vectors: &Vectors, work: &Work) -> PathBuf {
    work.vectors().join(vectors.id.to_string())
}

pub(crate) fn vectors(context: &Context, shard: Shard, report: &mut StepReport) -> Result<(), BuildError> {
    let &Context { project, work, reporter, program, .. } = context;
    let mut sources = Vec::new();
    for vectors in &project.vectors {
        let files = vectors.source.files().map_err(|error| vectors.line.error(error))?;
        let bytes = files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum::<u64>();
        sources.push((vectors, files, bytes));
    }
    let mut share =
        shard.share(&sources.iter().enumerate().map(|(index, source)| (index, source.2)).collect::<Vec<_>>());
    share.sort_by_key(|&index| std::cmp::Reverse(sources[index].2));

    let mut buckets = BTreeSet::from_iter(Bucket::covering(super::surroundings(project.area, project.margin)));
    buckets.extend(Bucket::covering(project.area).into_iter().flat_map(Bucket::neighbours));
    let update = Update {
        work,
        program,
        priorities: &project.priorities,
        coast: project.land == Land::Coast,
        area: Digest::of(&buckets.iter().map(|bucket| bucket.index()).collect::<Vec<_>>()),
        buckets,
    };
    let tally = Tally::new(reporter);
    reporter.begin("sources", share.len() as u64);
    let outcomes = share.into_iter().par_bridge().filter_map(|index| {
        let (vectors, files, _) = &sources[index];
        let outcome = update.source(vectors, files, &tally);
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

struct Update<'a> {
    work: &'a Work,
    program: Digest,
    priorities: &'a Priorities,
    coast: bool,
    buckets: BTreeSet<Bucket>,
    area: Digest,
}

impl Update<'_> {
    /// Decodes a source if need be, and says why.
    fn source(
        &self,
        vectors: &Vectors,
        files: &[PathBuf],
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
            ("the program", self.program),
        ];
        let folder = folder_of(vectors, self.work);
        let stamp = Stamp::new(stamp_path(self.work, &folder), &folder, &inputs);
        let reason = match stamp.staleness().as_ref().map(Reason::to_string) {
            Some(reason) => reason,
            None if files.is_empty() => "a database may have changed".to_owned(),
            None => {
                let notes = SourceNotes::load(&folder).unwrap_or_default();
                notes.repeat(reporter);
                return notes.check_area_types(vectors, self.priorities).map(|()| None);
            }
        };
        let mut options = tg_vector::Options::default();
        (options.layers, options.buckets, options.scratch) =
            (layers.clone(), Some(self.buckets.clone()), self.work.vectors());
        (options.continue_on_errors, options.skips_only_features) = (*continues_on_errors, true);
        options.rule_names.clone_from(&vectors.rule_names);
        (options.coast, options.level, options.cuts_land) = (self.coast, *level, *cuts_land);
        let note_taker = NoteTaker::new(reporter);
        let decoded = vector::decode(&vectors.source, rules, &options, &note_taker)?;
        let notes = note_taker.finish(vectors, &decoded);
        notes.check_area_types(vectors, self.priorities)?;
        // Without the stamp, files that a kill leaves are not taken for the old ones.
        files::remove(&stamp_path(self.work, &folder))?;
        // Other shards may be reading the folder, so a file that stays is never missing.
        let mut written = write(&decoded, &folder)?;
        written.push(notes.store(&folder)?);
        written.sort();
        let mut former = work::files_under(&folder)?.into_iter().filter(|path| written.binary_search(path).is_err());
        former.try_for_each(|path| files::remove(&path))?;
        stamp.record(&written)?;
        Ok(Some(reason))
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
        let polygons = decoded.polygons(folder, bucket)?;
        let files = (1..).zip(polygons.chunks(POLYGONS_PER_FILE)).map(|(number, polygons): (u32, _)| {
            let path = bucket.file(&root.join(folder), &number.to_string());
            polygon::write(&path, polygons).map(|()| path)
        });
        files.collect::<Result<Vec<_>, _>>()
    });
    Ok(written.collect::<Result<Vec<_>, _>>()?.concat())
}

fn remove_former_sources(project: &Project, work: &Work, report: &mut StepReport) -> Result<(), FileError> {
    let current: Vec<_> = project.vectors.iter().map(|vectors| folder_of(vectors, work)).collect();
    for folder in
        files::list(&work.vectors())?.into_iter().filter(|folder| folder.is_dir() && !current.contains(folder))
    {
        files::remove(&stamp_path(work, &folder))?;
        work::remove_folder(&folder)?;
        report.removed.push("the polygons of a source that the project no longer names".into());
    }
    Ok(())
}
