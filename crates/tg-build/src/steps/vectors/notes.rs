//! What is kept of the reading of a source, so that its faults show on each run and not only on the first.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tg_cache::Digest;
use tg_construct::Priorities;
use tg_core::FileError;
use tg_core::report::Reporter;
use tg_vector::Decoded;

use crate::project::Vectors;

/// A source may have a fault in each of millions of features.
const MAX_DETAILS: usize = 10_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SourceNotes {
    warnings: Vec<String>,
    /// For the log level `debug`.
    details: Vec<String>,
    /// Each area type among its polygons, with the number of a rule that gave it.
    area_types: BTreeMap<String, usize>,
}

impl SourceNotes {
    /// `folder` holds the source's polygons.
    pub(super) fn load(folder: &Path) -> Option<Self> {
        tg_cache::load(&path_in(folder), Digest::default())
    }

    /// Gives the file's path.
    pub(super) fn store(&self, folder: &Path) -> Result<PathBuf, FileError> {
        let path = path_in(folder);
        tg_cache::store(&path, Digest::default(), self).map(|()| path)
    }

    /// Takes over the notes on another band of the same source.
    pub(super) fn add(&mut self, other: Self) {
        for (own, more) in [(&mut self.warnings, other.warnings), (&mut self.details, other.details)] {
            let known = BTreeSet::from_iter(own.clone());
            own.extend(more.into_iter().filter(|message| !known.contains(message)));
            own.truncate(MAX_DETAILS);
        }
        self.area_types.extend(other.area_types);
    }

    pub(super) fn warn(&mut self, message: String, reporter: &dyn Reporter) {
        reporter.warn(&message);
        self.warnings.push(message);
    }

    pub(super) fn repeat(&self, reporter: &dyn Reporter) {
        self.warnings.iter().for_each(|warning| reporter.warn(warning));
        self.details.iter().for_each(|detail| reporter.debug(detail));
    }

    /// Every tile with an area type that the priorities lack would fail.
    pub(super) fn check_area_types(&self, vectors: &Vectors, priorities: &Priorities) -> Result<(), FileError> {
        let Some((name, &rule)) = self.area_types.iter().find(|(name, _)| priorities.spelling(name).is_none()) else {
            return Ok(());
        };
        let rule = vectors.rule_names.get(rule).map_or("a rule", String::as_str);
        let fault = format!("{rule} gives the area type {name:?}, which is not in the priorities");
        Err(FileError::invalid(vectors.source.to_string().as_ref(), fault))
    }
}

fn path_in(folder: &Path) -> PathBuf {
    folder.join(".notes")
}

/// A reporter that forwards messages and keeps them. It drops progress, which the step counts itself.
pub(super) struct NoteTaker<'a> {
    reporter: &'a dyn Reporter,
    notes: Mutex<SourceNotes>,
}

impl<'a> NoteTaker<'a> {
    pub(super) fn new(reporter: &'a dyn Reporter) -> Self {
        Self { reporter, notes: Mutex::default() }
    }

    pub(super) fn finish(self, decoded: &Decoded) -> SourceNotes {
        let area_types = decoded.area_types().map(|(name, rule)| (name.to_owned(), rule)).collect();
        SourceNotes { area_types, ..self.notes.into_inner().unwrap_or_else(PoisonError::into_inner) }
    }
}

impl Reporter for NoteTaker<'_> {
    fn debug(&self, message: &dyn Display) {
        self.reporter.debug(message);
        let details = &mut self.notes.lock().unwrap_or_else(PoisonError::into_inner).details;
        details.extend((details.len() < MAX_DETAILS).then(|| message.to_string()));
    }

    fn warn(&self, message: &dyn Display) {
        self.reporter.warn(message);
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).warnings.push(message.to_string());
    }

    fn fail(&self, error: &dyn Display) {
        self.reporter.fail(error);
    }
}
