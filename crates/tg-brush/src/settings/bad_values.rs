//! Invalid values in settings files. They are errors only if no flag or later file overrides them.

use std::collections::BTreeMap;

use tg_core::FileError;
use tg_core::report::Reporter;

use super::{Settings, Waveform};

/// The invalid values in settings files that no later file replaced.
#[derive(Debug, Default)]
#[must_use = "judge them once the settings are final"]
pub struct BadValues {
    /// By key, in lower case.
    pub(super) faults: BTreeMap<String, FileError>,
}

impl BadValues {
    /// Fails on a value that the final `settings` would have used. The `overridden` keys were set in another way.
    pub fn judge(mut self, settings: &Settings, overridden: &[&str], reporter: &dyn Reporter) -> Result<(), FileError> {
        self.faults.retain(|key, _| !overridden.iter().any(|other| other.eq_ignore_ascii_case(key)));
        // GenSurf saves whatever was last typed into the formula box, in use or not.
        if settings.waveform != Waveform::Formula
            && let Some(unused) = self.faults.remove("formula")
        {
            reporter.warn(&unused);
        }
        self.faults.into_values().next().map_or(Ok(()), Err)
    }
}
