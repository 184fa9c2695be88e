//! What a fault does to a run: it ends it, or, if errors are to be passed over, it is reported.

use std::fmt::Display;

use tg_core::FileError;
use tg_core::report::Reporter;

use super::Source;

/// Further warnings are only counted, unless details are asked for.
const MAX_SHOWN_WARNINGS: u64 = 20;

pub(crate) struct Faults<'a> {
    source: &'a dyn Source,
    pub(super) reporter: &'a dyn Reporter,
    continues: bool,
    warnings: u64,
}

impl<'a> Faults<'a> {
    pub(crate) fn new(source: &'a dyn Source, reporter: &'a dyn Reporter, continues: bool) -> Self {
        Self { source, reporter, continues, warnings: 0 }
    }

    pub(super) fn warn(&mut self, message: &dyn Display) {
        self.warnings += 1;
        let message = self.source.fault(message);
        if self.warnings <= MAX_SHOWN_WARNINGS { self.reporter.warn(&message) } else { self.reporter.debug(&message) }
    }

    pub(super) fn unusable(&mut self, message: &dyn Display) -> Result<(), FileError> {
        self.stop_unless_continuing(message)?;
        self.warn(&format_args!("{message}; skipped"));
        Ok(())
    }

    pub(super) fn damaged(&mut self, message: &dyn Display) -> Result<(), FileError> {
        self.stop_unless_continuing(message)?;
        self.reporter.fail(&self.source.fault(message));
        Ok(())
    }

    fn stop_unless_continuing(&self, message: &dyn Display) -> Result<(), FileError> {
        if self.continues { Ok(()) } else { Err(self.source.fault(message)) }
    }

    pub(super) fn finish(self) {
        if let hidden @ 1.. = self.warnings.saturating_sub(MAX_SHOWN_WARNINGS) {
            self.reporter
                .warn(&self.source.fault(&format_args!("{hidden} more warnings are shown at log level debug")));
        }
    }
}
