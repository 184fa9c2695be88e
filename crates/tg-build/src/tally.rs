//! Noticing whether a library call reported a failure.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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
