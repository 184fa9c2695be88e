//! How the old and the new version of one file differ.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::heights::HeightChange;
use crate::content::Content;
use crate::info::Summary;
use crate::{printable, rounded};

#[derive(Debug, Serialize)]
pub(super) struct Change {
    file: String,
    /// `added`, `removed`, `changed` or `damaged`.
    status: &'static str,
    /// The old and the new value of each count that changed.
    counts: BTreeMap<&'static str, [u64; 2]>,
    height: Option<HeightChange>,
    /// The new area less the old.
    pub(super) km2: BTreeMap<String, f64>,
}

impl Change {
    /// A file that cannot be read on one side or on both.
    pub(super) fn damaged(file: &str) -> Self {
        Self { file: file.to_owned(), status: "damaged", counts: BTreeMap::new(), height: None, km2: BTreeMap::new() }
    }

    pub(super) fn between(file: &str, old: Option<Content>, new: Option<Content>) -> Option<Self> {
        let status = match (&old, &new) {
            _ if old == new => return None,
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        };
        let [before, after] = [&old, &new].map(|content| content.as_ref().map(Summary::of).unwrap_or_default());
        let counts_of = |what| [&before, &after].map(|summary| summary.counts.get(what).copied().unwrap_or(0));
        let names = before.counts.keys().chain(after.counts.keys());
        let counts = names.map(|what| (*what, counts_of(what))).filter(|(_, [old, new])| old != new).collect();
        let mut km2 = after.km2;
        before.km2.into_iter().for_each(|(material, area)| *km2.entry(material).or_default() -= area);
        drop_noise(&mut km2);
        let models = old.and_then(Content::into_model).zip(new.and_then(Content::into_model));
        let height = models.and_then(|(old, new)| HeightChange::between(&old, &new));
        Some(Self { file: file.to_owned(), status, counts, height, km2 })
    }
}

/// Rounds changes of area to the square metre, and drops those that vanish.
pub(super) fn drop_noise(km2: &mut BTreeMap<String, f64>) {
    km2.retain(|_, area| {
        *area = rounded(*area, 6);
        *area != 0.0
    });
}

pub(super) fn write_areas(formatter: &mut fmt::Formatter<'_>, km2: &BTreeMap<String, f64>) -> fmt::Result {
    km2.iter().try_for_each(|(material, area)| writeln!(formatter, "  {} {area:+.6} km2", printable(material)))
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.status, printable(&self.file))?;
        for (what, [old, new]) in &self.counts {
            writeln!(formatter, "  {what} {old} -> {new}")?;
        }
        self.height.iter().try_for_each(|height| writeln!(formatter, "  {height}"))?;
        write_areas(formatter, &self.km2)
    }
}
