//! A first reading of the airports of a run, for their faults and for where they are.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::report::Reporter;

use crate::apt_dat::{AptDat, Entry, Extent};
use crate::output::Store;
use crate::settings::{Margin, Settings};

/// An airport that could be read, and where it is.
pub(crate) struct Surveyed<'a> {
    pub(crate) entry: Entry<'a>,
    pub(crate) extent: Extent,
    pub(crate) margin: Option<Margin>,
    /// If false, it is built only when it shares a site with a wanted airport.
    pub(crate) is_wanted: bool,
}

/// The `entries` that can be built. Warnings and errors are reported in the file's order.
pub(crate) fn chosen<'a>(entries: &[Entry<'a>], settings: &Settings, reporter: &dyn Reporter) -> Vec<Surveyed<'a>> {
    let read = |&entry: &Entry<'a>| {
        let mut warnings = Vec::new();
        (entry, entry.read(&mut warnings).map(|(_, extent)| extent), warnings)
    };
    let mut airports = Vec::new();
    for (entry, extent, warnings) in entries.par_iter().map(read).collect::<Vec<_>>() {
        warnings.iter().for_each(|warning| reporter.warn(&entry.describe(warning)));
        match extent {
            Ok(extent) => {
                airports.push(Surveyed { entry, extent, margin: settings.margin_of(entry.id()), is_wanted: true })
            }
            Err(fault) => reporter.fail(&entry.describe(&fault)),
        }
    }
    airports
}

/// The other airports of `file` that the work folder holds and that may share a site with a chosen one, or once did.
pub(crate) fn neighbours<'a>(
    file: &'a AptDat,
    chosen: &[Surveyed],
    settings: &Settings,
    store: &Store,
) -> Result<Vec<Surveyed<'a>>, FileError> {
    let ledger = store.ledger()?;
    let ids: BTreeSet<&str> = chosen.iter().map(|airport| airport.entry.id()).collect();
    let buckets: BTreeSet<_> = chosen.iter().flat_map(|airport| &airport.extent.buckets).collect();
    let former: BTreeSet<_> = ids.iter().filter_map(|&id| ledger.get(id)).flat_map(|record| &record.partners).collect();
    let near = ledger.iter().filter(|(_, record)| record.buckets.iter().any(|bucket| buckets.contains(bucket)));
    let mut candidates = former.clone();
    candidates.extend(near.flat_map(|(id, record)| record.partners.iter().chain([id])));
    let present = candidates.into_par_iter().filter(|id| !ids.contains(id.as_str())).filter_map(|id| {
        let (entry, record) = (file.find(id)?, ledger.get(id)?);
        let (_, extent) = entry.read(&mut Vec::new()).ok().filter(|_| store.has_model(id, &record.buckets))?;
        Some(Surveyed { entry, extent, margin: settings.margin_of(id), is_wanted: former.contains(id) })
    });
    Ok(present.collect())
}
