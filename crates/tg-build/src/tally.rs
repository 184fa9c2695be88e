//! Noticing and keeping what library calls report.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use tg_core::report::Reporter;

/// A source may have a fault in each of millions of features.
const MAX_DETAILS: usize = 10_000;

/// A reporter that forwards messages and remembers a failure. It drops progress, which the steps count themselves.
pub(crate) struct Tally<'a> {
    reporter: &'a dyn Reporter,
    has_failed: AtomicBool,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(reporter: &'a dyn Reporter) -> Self {
        Self { reporter, has_failed: AtomicBool::new(false) }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }
}

impl Reporter for Tally<'_> {
    fn debug(&self, message: &dyn Display) {
        self.reporter.debug(message);
    }

    fn warn(&self, message: &dyn Display) {
        self.reporter.warn(message);
    }

    fn fail(&self, error: &dyn Display) {
        self.has_failed.store(true, Relaxed);
        self.reporter.fail(error);
    }
}

/// A reporter for things outside the area. Their warnings are only details.
pub(crate) struct Aside<'a>(pub(crate) &'a dyn Reporter);

impl Reporter for Aside<'_> {
    fn debug(&self, message: &dyn Display) {
        self.0.debug(message);
    }

    fn warn(&self, message: &dyn Display) {
        self.0.debug(message);
    }

    fn fail(&self, error: &dyn Display) {
        self.0.fail(error);
    }
}

/// What was reported.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Said {
    pub(crate) warnings: Vec<String>,
    pub(crate) failures: Vec<String>,
    details: Vec<String>,
}

impl Said {
    /// Adds the warnings and details of `other` that it lacks.
    pub(crate) fn add(&mut self, other: Self) {
        for (own, more) in [(&mut self.warnings, other.warnings), (&mut self.details, other.details)] {
            let known = BTreeSet::from_iter(own.clone());
            own.extend(more.into_iter().filter(|message| !known.contains(message)));
            own.truncate(MAX_DETAILS);
        }
    }

    /// Gives the warnings and details again.
    pub(crate) fn repeat(&self, reporter: &dyn Reporter) {
        self.warnings.iter().for_each(|warning| reporter.warn(warning));
        self.details.iter().for_each(|detail| reporter.debug(detail));
    }
}

/// A reporter that forwards everything, and keeps the messages.
pub(crate) struct Recorder<'a> {
    reporter: &'a dyn Reporter,
    said: Mutex<Said>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(reporter: &'a dyn Reporter) -> Self {
        Self { reporter, said: Mutex::default() }
    }

    pub(crate) fn into_messages(self) -> Said {
        self.said.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn said(&self) -> MutexGuard<'_, Said> {
        self.said.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reporter for Recorder<'_> {
    fn begin(&self, step: &str, total: u64) {
        self.reporter.begin(step, total);
    }

    fn advance(&self, items: u64) {
        self.reporter.advance(items);
    }

    fn debug(&self, message: &dyn Display) {
        self.reporter.debug(message);
        let details = &mut self.said().details;
        details.extend((details.len() < MAX_DETAILS).then(|| message.to_string()));
    }

    fn warn(&self, message: &dyn Display) {
        self.reporter.warn(message);
        self.said().warnings.push(message.to_string());
    }

    fn fail(&self, error: &dyn Display) {
        self.reporter.fail(error);
        self.said().failures.push(error.to_string());
    }
}

/// A reporter for a call whose messages another step gives.
pub(crate) struct Unheard;

impl Reporter for Unheard {
    fn warn(&self, _: &dyn Display) {}
    fn fail(&self, _: &dyn Display) {}
}
