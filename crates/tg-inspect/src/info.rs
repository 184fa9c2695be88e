//! What a file or a folder holds.

mod summary;

use std::fmt;
use std::path::Path;

pub use summary::Info;
pub(crate) use summary::Summary;
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::report::Reporter;

use crate::catalogue;
use crate::content::{Content, in_order};

/// Sums up every terrain file under `path`. One that cannot be read is reported and left out.
pub fn info(path: &Path, reporter: &dyn Reporter) -> Result<Info, FileError> {
    let mut info = Info::default();
    reporter.begin("reading files", 0);
    catalogue::for_each_folder(path, reporter, |entries| {
        let summaries = in_order(&entries, reporter, |entry| {
            let content = Content::read(entry)?;
            Ok((summary::kind_of(entry, &content), content.bounds(), Summary::of(&content)))
        });
        summaries.for_each(|(kind, bounds, summary)| info.add(kind, bounds, summary));
    })?;
    Ok(info)
}

impl fmt::Display for Info {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Bounds { west, south, east, north }) = self.extent.bounds() {
            writeln!(formatter, "extent: longitude {west:.6} to {east:.6}, latitude {south:.6} to {north:.6}")?;
        }
        for (kind, summary) in &self.kinds {
            write!(formatter, "{}:\n{summary}", kind.replace('_', " "))?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |name: &str, value: &dyn fmt::Display, unit: &str| {
            writeln!(formatter, "  {:<34}{value:>16}{unit}", crate::printable(name))
        };
        row("files", &self.files, "")?;
        for (what, count) in &self.counts {
            row(&what.replace('_', " "), count, "")?;
        }
        for [east, north] in &self.steps_arcsec {
            row("step", &format!("{east} by {north}"), " arc-seconds")?;
        }
        for steps in &self.fine_steps_arcsec {
            row("fine step", steps, " arc-seconds")?;
        }
        if let Some([min, max]) = self.heights.rounded(2) {
            row("heights", &format!("{min} to {max}"), " m")?;
        }
        if !self.km2.is_empty() {
            row("area", &format!("{:.6}", self.km2.values().sum::<f64>()), " km2")?;
        }
        for (material, area) in &self.km2 {
            row(&format!("  {material}"), &format!("{area:.6}"), " km2")?;
        }
        for (name, count) in &self.by_type {
            row(name, count, "")?;
        }
        Ok(())
    }
}
