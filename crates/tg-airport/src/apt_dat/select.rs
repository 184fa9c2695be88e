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
    /// Leave out the airport of `start_id` itself.
    pub skips_start: bool,
    /// Those with a runway end or a helipad in this box, borders included.
    pub within: Option<Bounds>,
}

impl AptDat {
    /// The selected airports, in the order of the files. Of several with one id, the one that [`Self::find`] gives.
    pub fn select(&self, selection: &Selection, reporter: &dyn Reporter) -> Vec<Entry<'_>> {
        for source in &self.sources {
            if let Some(line) = source.line_after_end {
                let path = source.path.display();
                reporter.warn(&format_args!(
                    "{path}: line {line}: airports after row 99, which ends the file, are left out"
                ));
            }
        }
        let warn = |message: String| {
            let paths: Vec<_> = self.sources.iter().map(|source| source.path.to_string_lossy()).collect();
            reporter.warn(&format_args!("{}: {message}", paths.join(", ")));
        };
        if let Some(id) = &selection.airport {
            let found = self.position(id).map(|index| self.entry(index));
            if found.is_none() {
                warn(format!("there is no airport {id}"));
            }
            return found.into_iter().collect();
        }
        let start = selection.start_id.as_deref().map_or(0, |id| {
            self.position(id).map(|index| index + usize::from(selection.skips_start)).unwrap_or_else(|| {
                warn(format!("there is no airport {id} to start from, so the run starts at the first"));
                0
            })
        });
        let entries = (start..self.blocks.len()).into_par_iter().map(|index| self.entry(index));
        let mut chosen: Vec<_> =
            entries.filter(|entry| selection.within.is_none_or(|bounds| entry.is_within(bounds))).collect();
        chosen.retain(|&entry| {
            let winner = self.entry(self.by_id[entry.id()]);
            if std::ptr::eq(winner.block, entry.block) || entry.id().is_empty() {
                return true;
            }
            if winner.block.source == entry.block.source {
                let line = winner.block.line;
                reporter.warn(&entry.say(format_args!("left out, since the airport on line {line} has the same id")));
            } else {
                reporter.debug(&entry.say(format_args!("replaced by the one in {}", winner.path().display())));
            }
            false
        });
        chosen
    }

    fn position(&self, id: &str) -> Option<usize> {
        let in_any_case = || self.by_id.get(&self.blocks.iter().find(|block| block.id.eq_ignore_ascii_case(id))?.id);
        self.by_id.get(id).or_else(in_any_case).copied()
    }
}

impl Entry<'_> {
    /// An airport with no readable position counts as within every box, so that its fault is reported.
    fn is_within(self, Bounds { west, south, east, north }: Bounds) -> bool {
        let holds = |place: &LonLat| (west..=east).contains(&place.lon) && (south..=north).contains(&place.lat);
        let places = rows::landmarks(|| self.lines(), self.dialect());
        places.is_empty() || places.iter().any(holds)
    }
}
