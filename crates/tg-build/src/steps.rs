//! The four steps, and what they share.

mod airports;
mod area_edge;
mod cells;
mod elevation;
mod finish;
mod tiles;
mod vectors;

use std::cell::OnceCell;

use tg_airport::{AptDat, Entry, Selection};
use tg_cache::Digest;
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::report::Reporter;

pub(crate) use self::airports::airports;
pub(crate) use self::elevation::elevation;
pub(crate) use self::tiles::tiles;
pub(crate) use self::vectors::{has_large_source, vectors};
use crate::tally::Unheard;
use crate::work::Work;
use crate::{Options, Project, Step, scenery};

/// Degrees around the area in which airports are built, since their ground may reach into it.
const AIRPORT_MARGIN: f64 = 0.25;

pub(crate) struct Context<'a> {
    project: &'a Project,
    options: &'a Options,
    program: Digest,
    work: &'a Work,
    reporter: &'a dyn Reporter,
    /// For messages that a run with nothing to do does not repeat.
    once: &'a dyn Reporter,
    apt_dat: OnceCell<AptDat>,
    airport_ids: OnceCell<Vec<String>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        project: &'a Project,
        options: &'a Options,
        program: Digest,
        work: &'a Work,
        reporter: &'a dyn Reporter,
        once: &'a dyn Reporter,
    ) -> Self {
        Self { project, options, program, work, reporter, once, apt_dat: OnceCell::new(), airport_ids: OnceCell::new() }
    }

    /// Whether all shares of `step` have run to their end.
    pub(crate) fn is_finished(&self, step: Step) -> Result<bool, FileError> {
        match step {
            Step::Vectors => Ok(vectors::is_finished(self)),
            Step::Elevation => elevation::is_finished(self),
            Step::Airports => Ok(airports::is_finished(self)),
            Step::Tiles => Ok(false),
        }
    }

    /// The project's apt.dat files, which are read once.
    fn apt_dat(&self) -> Result<&AptDat, FileError> {
        if let Some(known) = self.apt_dat.get() {
            return Ok(known);
        }
        let mut files = self.project.airports.files.clone();
        files.retain(|path| !scenery::is_own_apt_dat(path, &self.project.output_dir));
        let read = AptDat::read_all(&files)?;
        Ok(self.apt_dat.get_or_init(|| read))
    }

    /// The airports in and near the area, less those that the project leaves out.
    fn airports(&self, reporter: &dyn Reporter) -> Result<Vec<Entry<'_>>, FileError> {
        let mut entries = airports_near(self.apt_dat()?, self.project.area, reporter);
        let airports = &self.project.airports;
        for (id, _) in &airports.settings.overrides {
            if !entries.iter().any(|entry| entry.id().eq_ignore_ascii_case(id)) {
                reporter.warn(&format_args!(
                    "{}: there is no airport {id} in or near the area",
                    self.project.path.display()
                ));
            }
        }
        entries.retain(|entry| !airports.skips(entry.id()));
        self.airport_ids.get_or_init(|| entries.iter().map(|entry| entry.id().to_owned()).collect());
        Ok(entries)
    }

    /// As [`Self::airports`], without its messages, and without a second search through the files.
    fn known_airports(&self) -> Result<Vec<Entry<'_>>, FileError> {
        let (file, Some(ids)) = (self.apt_dat()?, self.airport_ids.get()) else { return self.airports(&Unheard) };
        Ok(ids.iter().filter_map(|id| file.find(id)).collect())
    }
}

/// The airports that are built for `area`, by id.
pub(crate) fn airports_near<'a>(file: &'a AptDat, area: Bounds, reporter: &dyn Reporter) -> Vec<Entry<'a>> {
    let near = surroundings(area, AIRPORT_MARGIN);
    let turns = [0.0, -360.0, 360.0].map(|turn| Bounds { west: near.west + turn, east: near.east + turn, ..near });
    let mut entries = Vec::new();
    for part in turns.into_iter().filter(|part| part.west <= 180.0 && part.east >= -180.0) {
        let mut selection = Selection::default();
        selection.within = Some(part);
        entries.extend(file.select(&selection, reporter));
    }
    entries.sort_by_key(|entry| entry.id());
    entries.dedup_by_key(|entry| entry.id());
    entries
}

/// `area` and `degrees` more on each side.
fn surroundings(Bounds { west, south, east, north }: Bounds, degrees: f64) -> Bounds {
    Bounds {
        west: west - degrees,
        south: (south - degrees).max(-90.0),
        east: east + degrees,
        north: (north + degrees).min(90.0),
    }
}
