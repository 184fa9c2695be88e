//! Building cells one after another, each on all cores.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;

use rayon::prelude::*;
use tg_cache::{Digest, Reason, Stamp};
use tg_construct::{Rebuild, Region, RegionError, Settings};
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;

use crate::airports::AirportFloors;
use crate::cell::Cell;
use crate::levels::Levels;
use crate::lines::list;
use crate::sample::Patch;
use crate::store::CellFiles;
use crate::table::ClassTable;
use crate::tree;

/// The settings of [`build`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CellSettings {
    /// What the ground is made from, as for 2.0 tiles. With a cache, its `rebuild` tells which cells are written.
    pub ground: Settings,
    /// Where the cells' folders go. FlightGear looks in one named `vpb`.
    pub output_dir: PathBuf,
    /// How each area type is drawn.
    pub classes: ClassTable,
    /// Whether each cell's tree is one archive.
    pub is_zipped: bool,
    /// Whether to give the warnings that building the 2.0 tiles gives too.
    pub warns_of_ground: bool,
}

impl CellSettings {
    /// The built-in classes, and loose files.
    pub fn new(ground: Settings, output_dir: PathBuf) -> Self {
        Self { ground, output_dir, classes: ClassTable::default(), is_zipped: false, warns_of_ground: true }
    }
}

/// What a run did. Cells that failed went to the reporter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CellSummary {
    /// The cells that were written, and why.
    pub built: BTreeMap<Cell, Reason>,
    /// The number of cells that were up to date.
    pub current: usize,
    /// The cells that are open sea, and so get no files. Any that they had are left to [`remove`](crate::remove).
    pub open_sea: Vec<Cell>,
}

#[derive(Debug, thiserror::Error)]
enum CellError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Ground(#[from] RegionError),
}

/// Builds `cells`, each from the ground of its listed buckets. The rest of a cell is sea.
///
/// A cell fails, and stays as it was, if an input that it needs is damaged. The others are still built.
pub fn build(settings: &CellSettings, cells: &BTreeMap<Cell, Vec<Bucket>>, reporter: &dyn Reporter) -> CellSummary {
    reporter.begin("cells", cells.len() as u64);
    let mut run = Run { settings, reporter, summary: CellSummary::default(), unlisted: BTreeSet::new() };
    for (&cell, buckets) in cells {
        if let Err(error) = run.update(cell, buckets) {
            reporter.fail(&format_args!("cell {cell} was not built: {error}"));
        }
        reporter.advance(1);
    }
    for area_type in run.unlisted {
        reporter.warn(&format_args!(
            "the area type {area_type} has no land class, and is drawn as Default; give it one in a table named by \
             classes under [ws3] in the project file (tg-vpb: --classes)"
        ));
    }
    run.summary
}

struct Run<'a> {
    settings: &'a CellSettings,
    reporter: &'a dyn Reporter,
    summary: CellSummary,
    /// The area types that the table lacks.
    unlisted: BTreeSet<&'a str>,
}

impl<'a> Run<'a> {
    fn update(&mut self, cell: Cell, buckets: &[Bucket]) -> Result<(), CellError> {
        let CellSettings { ground, output_dir, is_zipped, .. } = self.settings;
        let region = Region::new(ground, buckets)?;
        if region.tiles().is_empty() {
            self.summary.open_sea.push(cell);
            return Ok(());
        }
        // An airport just beyond a side moves the heights on it.
        let around: BTreeSet<Bucket> = cell.buckets().into_iter().flat_map(Bucket::neighbours).collect();
        let airports = tg_construct::airport_models(ground, &Vec::from_iter(around))?;
        let stamp = self.stamp(cell, &region, &airports)?;
        let Some(reason) = stamp.as_ref().map_or(Some(Reason::New), Stamp::staleness) else {
            self.summary.current += 1;
            return Ok(());
        };
        if ground.rebuild != Rebuild::DryRun {
            let floors = AirportFloors::read(cell, &airports)?;
            let written = self.files(cell, region, &floors)?.write(cell, output_dir, *is_zipped)?;
            stamp.map(|stamp| stamp.record(&written)).transpose()?;
        }
        self.summary.built.insert(cell, reason);
        Ok(())
    }

    fn stamp(&self, cell: Cell, region: &Region, airports: &[PathBuf]) -> Result<Option<Stamp>, FileError> {
        let CellSettings { ground, output_dir, classes, is_zipped, .. } = self.settings;
        let Some(cache) = ground.cache.as_ref().filter(|_| ground.rebuild != Rebuild::All) else { return Ok(None) };
        let inputs = [
            ("its airports", Digest::of_files(airports)?),
            ("its ground", region.digest()),
            ("the land classes", Digest::of(classes)),
            ("the choice of loose or zipped files", Digest::of(is_zipped)),
        ];
        Ok(Some(Stamp::new(cell.folder(&cache.folder().join("cells")).with_extension("stamp"), output_dir, &inputs)))
    }

    fn files(&mut self, cell: Cell, region: Region<'a>, airports: &AirportFloors) -> Result<CellFiles, CellError> {
        let CellSettings { classes, output_dir, warns_of_ground, .. } = self.settings;
        let reporter = if *warns_of_ground { self.reporter } else { &Unheard };
        region.warn_of_high_sea(reporter);
        let sample = |bucket: Bucket| -> Result<_, CellError> {
            let ground = region.ground(bucket, reporter)?;
            let names = ground.areas.iter().map(|&(area_type, _)| area_type);
            let unlisted = Vec::from_iter(names.filter(|area_type| classes.class(area_type).is_none()));
            let mut patch = Patch::of(cell, bucket, &ground, classes)?;
            let lines = std::mem::take(&mut patch.lines);
            Ok((patch, if cell.owns(bucket) { list::encode(bucket, &lines) } else { Vec::new() }, unlisted))
        };
        let (mut patches, mut lines) = (Vec::new(), Vec::new());
        for sampled in region.tiles().into_par_iter().with_max_len(1).map(sample).collect::<Vec<_>>() {
            let (patch, lists, unlisted) = sampled?;
            patches.push(patch);
            lines.extend(lists);
            self.unlisted.extend(unlisted);
        }
        drop(region);
        let tree = tree::files(cell, &Levels::new(patches, airports));
        Ok(CellFiles { tree: tree.map_err(|error| FileError::write(&cell.folder(output_dir), error))?, lines })
    }
}

struct Unheard;

impl Reporter for Unheard {
    fn warn(&self, _: &dyn Display) {}
    fn fail(&self, _: &dyn Display) {}
}
