//! The airports of the world, by the Gateway's list or by an apt.dat.

use std::path::{Path, PathBuf};

use tg_airport::{AptDat, Selection};
use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;
use tg_core::report::Reporter;

use crate::services::gateway::{self, ListedAirport};
use crate::services::{DataFile, apt_dat};
use crate::{FetchError, area};

pub(crate) enum Directory<'a> {
    Gateway(Vec<ListedAirport>),
    AptDat(PathBuf, &'a AptDat),
}

/// An airport that has a layout.
pub(crate) struct Airfield {
    pub(crate) place: LonLat,
    pub(crate) file: DataFile,
}

impl Directory<'_> {
    pub(crate) fn locate(&self, id: &str, reporter: &dyn Reporter) -> Result<LonLat, FetchError> {
        match self {
            Self::Gateway(airports) => {
                let airport = gateway::find(airports, id);
                if airport.is_some_and(|airport| airport.file().is_none()) {
                    reporter.warn(&format_args!("the X-Plane Scenery Gateway has no layout of {id}"));
                }
                let unknown = || format!("the X-Plane Scenery Gateway knows no airport {id}; give its ICAO id");
                airport.and_then(ListedAirport::place).ok_or_else(|| FetchError::BadRequest(unknown()))
            }
            Self::AptDat(path, file) => {
                let entry = file.find(id).or_else(|| file.find(&id.to_ascii_lowercase()));
                let unknown =
                    || format!("{} has no usable airport {id}; give its ICAO id, or try --gateway", path.display());
                entry.and_then(|entry| entry.centre()).ok_or_else(|| FetchError::BadRequest(unknown()))
            }
        }
    }

    /// The airports in a box, by the names of their files.
    pub(crate) fn within(&self, bounds: Bounds, reporter: &dyn Reporter) -> Vec<Airfield> {
        let mut found: Vec<Airfield> = match self {
            Self::Gateway(airports) => {
                let inside = |airport: &ListedAirport| {
                    let place = airport.place().filter(|&place| area::holds(bounds, place))?;
                    Some(Airfield { place, file: airport.file()? })
                };
                airports.iter().filter_map(inside).collect()
            }
            Self::AptDat(path, file) => {
                let parts = area::turns(bounds).into_iter().filter(|part| part.west <= 180.0 && part.east >= -180.0);
                parts.flat_map(|part| cut_out(path, file, part, reporter)).collect()
            }
        };
        found.sort_by_cached_key(|airfield| airfield.file.path());
        found.dedup_by_key(|airfield| airfield.file.path());
        found
    }
}

fn cut_out(path: &Path, apt_dat: &AptDat, bounds: Bounds, reporter: &dyn Reporter) -> Vec<Airfield> {
    let mut selection = Selection::default();
    selection.within = Some(bounds);
    let mut found = Vec::new();
    for entry in apt_dat.select(&selection, reporter) {
        let (id, file) = (entry.id(), apt_dat::file(path, entry.id()));
        match entry.centre() {
            Some(place) if file.name.stem() == id => found.push(Airfield { place, file }),
            _ => reporter
                .warn(&format_args!("{}: airport {id} is left out, since its id or rows are unusable", path.display())),
        }
    }
    found
}
