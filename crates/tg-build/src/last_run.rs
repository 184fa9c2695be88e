//! The record of the last whole run. While no input and no tile has changed since, a run only repeats what that said.
//!
//! This goes by sizes and times alone, so it can only spare a run. If anything differs, the stamps decide by content.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_cache::Digest;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::files::{self, has_extension};
use tg_core::report::Reporter;
use tg_core::{FileError, system};
use tg_gdal::vector::Source;

use crate::project::is_raster;
use crate::tally::Said;
use crate::work::{self, Work};
use crate::{Finished, Options, Project, Shard, Step, StepReport, scenery};

#[derive(Serialize, Deserialize)]
struct Outcome {
    said: Said,
    /// For each step, how many things it has.
    counts: Vec<usize>,
    /// As in [`Finished`], if the run had that.
    fly_command: Option<Option<String>>,
}

pub(crate) struct LastRun<'a> {
    project: &'a Project,
    work: &'a Work,
    /// As they were before the run, so that an edit during it is not missed.
    inputs: Digest,
}

impl<'a> LastRun<'a> {
    /// `None` for a part of a build, and if not all inputs are files that are known beforehand.
    pub(crate) fn new(project: &'a Project, options: &Options, work: &'a Work) -> Option<Self> {
        if options.shard != Shard::default() || options.step.is_some() || project.match_dir.is_some() {
            return None;
        }
        let mut paths = raster_files(&project.rasters)?;
        paths.extend_from_slice(&project.airports.files);
        for vectors in &project.vectors {
            paths.extend(vectors.source.files().ok().filter(|files| !files.is_empty())?);
        }
        let place = std::path::absolute(&project.output_dir).ok()?;
        let settings = (&options.program, options.time, format!("{project:?}"), system::path_to_bytes(&place));
        Some(Self { project, work, inputs: Digest::of(&(settings, Digest::of_statuses(&paths)?)) })
    }

    /// Repeats its warnings and gives its reports, unless anything has changed.
    pub(crate) fn repeat(&self, reporter: &dyn Reporter) -> Option<Vec<StepReport>> {
        let (outputs, outcome): (Digest, Outcome) = tg_cache::load(&self.work.last_run(), self.inputs)?;
        if self.outputs()? != outputs {
            return None;
        }
        outcome.said.repeat(reporter);
        let report = |(step, current)| StepReport { current, ..StepReport::new(step) };
        let mut reports: Vec<_> = Step::ALL.into_iter().zip(outcome.counts).map(report).collect();
        reports.last_mut()?.finished =
            outcome.fly_command.map(|fly_command| Finished { fly_command, ..Finished::default() });
        Some(reports)
    }

    /// A run with a failure is not recorded, so that the next tries again.
    pub(crate) fn record(&self, reports: &[StepReport], said: Said) -> Result<(), FileError> {
        let Some(outputs) = said.failures.is_empty().then(|| self.outputs()).flatten() else { return Ok(()) };
        let counts = reports.iter().map(|report| report.made.len() + report.current).collect();
        let fly_command = reports.iter().find_map(|report| Some(report.finished.as_ref()?.fly_command.clone()));
        tg_cache::store(&self.work.last_run(), self.inputs, &(outputs, Outcome { said, counts, fly_command }))
    }

    /// The scenery may be a part of a larger one, so only the folders around the area count.
    fn outputs(&self) -> Option<Digest> {
        let Project { output_dir, area, .. } = self.project;
        let (mut trees, mut roots) = (vec![output_dir.clone()], Vec::new());
        if let Some(root) = scenery::root(output_dir) {
            trees.push(root.join(scenery::VPB));
            roots.extend([scenery::CREDITS, "Airports", "NavData"].map(|name| root.join(name)));
        }
        roots.extend(squares_around(*area).iter().flat_map(|square| trees.iter().map(move |tree| tree.join(square))));
        let mut paths = vec![self.work.vectors(), self.work.elevation(), self.work.airports(), self.work.stamps()];
        for root in roots {
            paths.extend(work::files_under(&root).ok()?);
        }
        Digest::of_statuses(&paths)
    }
}

/// The folders of ten degrees that may hold a tile of the area, or of an airport on its edge.
fn squares_around(Bounds { west, south, east, north }: Bounds) -> BTreeSet<PathBuf> {
    let degrees = |low: f64, high: f64| (low as i32 - 2..=high as i32 + 2).map(f64::from);
    let places = degrees(west, east).flat_map(|lon| degrees(south, north).map(move |lat| (lon, lat)));
    let folders = places.map(|(lon, lat)| Bucket::containing(tg_core::geodesy::LonLat::new(lon, lat)).folder());
    folders.filter_map(|folder| folder.parent().map(Path::to_owned)).collect()
}

/// The rasters, the files beside them of the same name, and all behind a VRT. `None` for a format that may have others.
fn raster_files(rasters: &[PathBuf]) -> Option<Vec<PathBuf>> {
    fn stem(path: &Path) -> Vec<u8> {
        let name = path.file_name().map(OsStr::as_encoded_bytes).unwrap_or_default();
        name.split(|&byte| byte == b'.').next().unwrap_or_default().to_ascii_lowercase()
    }
    let (mut found, mut stems_by_folder) = (Vec::new(), BTreeMap::<&Path, BTreeSet<Vec<u8>>>::new());
    for raster in rasters {
        if has_extension(raster, &["vrt"]) {
            found.extend(Source::new(raster).files().ok()?);
        } else if is_raster(raster) || has_extension(raster, &["nc", "flt", "jp2", "gz", "zip"]) {
            stems_by_folder.entry(raster.parent()?).or_default().insert(stem(raster));
        } else {
            return None;
        }
    }
    for (folder, stems) in stems_by_folder {
        let beside = files::list(&Path::new(".").join(folder)).ok()?;
        found.extend(beside.into_iter().filter(|path| stems.contains(&stem(path))));
    }
    Some(found)
}
