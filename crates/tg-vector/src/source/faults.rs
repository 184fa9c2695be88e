//! What a fault does to a run: it ends it, or, if errors are to be passed over, it is reported.

use std::fmt::Display;

use tg_core::FileError;
use tg_core::report::Reporter;

use super::Source;
use crate::options::Options;

/// Further warnings are only counted, unless details are asked for.
const MAX_SHOWN_WARNINGS: u64 = 20;

pub(crate) struct Faults<'a> {
    source: &'a dyn Source,
    pub(super) reporter: &'a dyn Reporter,
    skips_features: bool,
    skips_layers: bool,
    warnings: u64,
}

impl<'a> Faults<'a> {
    pub(crate) fn new(source: &'a dyn Source, reporter: &'a dyn Reporter, options: &Options) -> Self {
        let skips_features = options.continue_on_errors;
        let skips_layers = skips_features && !options.skips_only_features;
        Self { source, reporter, skips_features, skips_layers, warnings: 0 }
    }

    pub(super) fn warn(&mut self, message: &dyn Display) {
        self.warnings += 1;
        let message = self.source.fault(message);
        if self.warnings <= MAX_SHOWN_WARNINGS { self.reporter.warn(&message) } else { self.reporter.debug(&message) }
    }

    pub(super) fn unusable_feature(&mut self, message: &dyn Display) -> Result<(), FileError> {
        self.stop_unless(self.skips_features, message)?;
        self.warn(&format_args!("{message}; skipped"));
        Ok(())
    }

    pub(super) fn unusable(&mut self, message: &dyn Display) -> Result<(), FileError> {
        self.stop_unless(self.skips_layers, message)?;
        self.unusable_feature(message)
    }

    pub(super) fn damaged(&mut self, message: &dyn Display) -> Result<(), FileError> {
        self.stop_unless(self.skips_layers, message)?;
        self.reporter.fail(&self.source.fault(message));
        Ok(())
    }

    fn stop_unless(&self, continues: bool, message: &dyn Display) -> Result<(), FileError> {
        if continues { Ok(()) } else { Err(self.fatal(message)) }
    }

    pub(super) fn fatal(&self, message: &dyn Display) -> FileError {
        self.source.fault(message)
    }

    pub(super) fn finish(self) {
        if let hidden @ 1.. = self.warnings.saturating_sub(MAX_SHOWN_WARNINGS) {
            self.reporter
                .warn(&self.source.fault(&format_args!("{hidden} more warnings are shown at log level debug")));
        }
    }
}
