//! Noticing whether a library call reported a failure.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use tg_core::report::Reporter;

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

/// What a library call has reported.
#[derive(Default)]
pub(crate) struct Said {
    pub(crate) warnings: Vec<String>,
    pub(crate) failures: Vec<String>,
}

/// A reporter that shows nothing, and keeps the warnings and failures.
#[derive(Default)]
pub(crate) struct Recorder(Mutex<Said>);

impl Recorder {
    pub(crate) fn into_messages(self) -> Said {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reporter for Recorder {
    fn warn(&self, message: &dyn Display) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).warnings.push(message.to_string());
    }

    fn fail(&self, error: &dyn Display) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).failures.push(error.to_string());
    }
}

/// A reporter for a call whose messages another step gives.
pub(crate) struct Unheard;

impl Reporter for Unheard {
    fn warn(&self, _: &dyn Display) {}
    fn fail(&self, _: &dyn Display) {}
}
