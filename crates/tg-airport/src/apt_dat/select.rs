//! Choosing the airports of a run.

use rayon::prelude::*;
use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;
use tg_core::report::Reporter;

use super::{AptDat, Entry, rows};

/// Which airports to build. The default is all.
///
/// ```
/// let mut selection = tg_airport::Selection::default();
/// selection.within = Some(tg_core::bucket::Bounds::new(-158.4, 21.2, -157.6, 21.8)?);
/// # Ok::<(), tg_core::bucket::BoundsError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Only this one, in any letter case, whatever the other fields say.
    pub airport: Option<String>,
    /// This one and those after it in the file.
    pub start_id: Option<String>,
    /// Those with a runway end or a helipad in this box, borders included.
    pub within: Option<Bounds>,
}

impl AptDat {
    /// The selected airports, in the order of the file. Of several with one id, only the first counts.
    pub fn select(&self, selection: &Selection, reporter: &dyn Reporter) -> Vec<Entry<'_>> {
        let warn = |message: String| reporter.warn(&format_args!("{}: {message}", self.path.display()));
        if let Some(line) = self.line_after_end {
            warn(format!("line {line}: airports after row 99, which ends the file, are left out"));
        }
        if let Some(id) = &selection.airport {
            let found = self.position(id).map(|index| self.entry(index));
            if found.is_none() {
                warn(format!("there is no airport {id}"));
            }
            return found.into_iter().collect();
        }
        let start = selection.start_id.as_deref().map_or(0, |id| {
            self.position(id).unwrap_or_else(|| {
                warn(format!("there is no airport {id} to start from, so the run starts at the first"));
                0
            })
        });
        let entries = (start..self.blocks.len()).into_par_iter().map(|index| self.entry(index));
        let mut chosen: Vec<_> =
            entries.filter(|entry| selection.within.is_none_or(|bounds| entry.is_within(bounds))).collect();
        chosen.retain(|&entry| {
            let first = self.blocks[self.by_id[entry.id()]].line;
            let is_repeat = first != entry.block.line && !entry.id().is_empty();
            if is_repeat {
                reporter.warn(&entry.say(format_args!("left out, since the airport on line {first} has the same id")));
            }
            !is_repeat
        });
        chosen
    }

    fn position(&self, id: &str) -> Option<usize> {
        let in_any_case = || self.blocks.iter().position(|block| block.id.eq_ignore_ascii_case(id));
        self.by_id.get(id).copied().or_else(in_any_case)
    }
}

impl Entry<'_> {
    /// An airport with no readable position counts as within every box, so that its fault is reported.
    fn is_within(self, Bounds { west, south, east, north }: Bounds) -> bool {
        let holds = |place: &LonLat| (west..=east).contains(&place.lon) && (south..=north).contains(&place.lat);
        let places = rows::landmarks(|| self.lines(), self.file.dialect);
        places.is_empty() || places.iter().any(holds)
    }
}
