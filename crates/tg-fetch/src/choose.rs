//! From a request to its area and its files, by the services' lists.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tg_airport::{AptDat, Selection};
use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;
use tg_core::report::Reporter;

use crate::FetchError;
use crate::area::{self, Cell};
use crate::request::{self, Airports, Elevation, Extracts, Place, Request};
use crate::services::apt_dat::{self, LazyAptDat};
use crate::services::gateway::{self, ListedAirport};
use crate::services::{DataFile, copernicus, geofabrik, terrain_tiles, worldcover};
use crate::store::{Freshness, Store};

/// Metres from an airport's centre within which its ground is expected.
const AIRPORT_REACH: f64 = 3000.0;

pub(crate) struct Choice {
    pub(crate) area: Bounds,
    pub(crate) files: Vec<DataFile>,
    /// What was guessed, and how to choose otherwise.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Chooser<'a> {
    pub(crate) store: &'a Store<'a>,
    pub(crate) freshness: Freshness,
    pub(crate) apt_dat: &'a LazyAptDat,
    pub(crate) reporter: &'a dyn Reporter,
}

/// The airports of the world.
enum Directory<'a> {
    Gateway(Vec<ListedAirport>),
    AptDat(PathBuf, &'a AptDat),
}

impl<'a> Chooser<'a> {
    pub(crate) fn choose(&self, place: &Place, request: &Request) -> Result<Choice, FetchError> {
        let (&Self { store, freshness, reporter, .. }, mut notes) = (self, Vec::new());
        let wants_airports = request.airports != Airports::None;
        let (area, centre, directory) = match place {
            Place::Box(sides) => (request::bounds(*sides)?, None, None),
            Place::Airport { id, radius_km } => {
                let directory = self.directory(&request.airports, &mut notes)?;
                let centre = directory.locate(id, reporter)?;
                (area::around(centre, radius_km * 1000.0), Some(centre), Some(directory))
            }
        };
        let tiles = area::whole_tiles(area);
        let airports = match directory {
            _ if !wants_airports => Vec::new(),
            Some(directory) => directory.near(tiles, reporter),
            None => self.directory(&request.airports, &mut notes)?.near(tiles, reporter),
        };

        // An airport at the edge needs heights beyond it.
        let grounds = airports.iter().map(|&(place, _)| area::around(place, AIRPORT_REACH));
        let beyond: BTreeSet<Cell> = grounds.flat_map(|ground| Cell::covering(ground, 1)).collect();
        let cells = Cell::covering(tiles, 1);
        let mut land = Vec::new();
        if request.elevation == Elevation::Copernicus || request.extracts == Extracts::Smallest {
            land = copernicus::files(store, freshness, &copernicus::cells(tiles) | &beyond)?;
            if !land.iter().any(|(cell, _)| cells.contains(cell)) {
                reporter.warn(&"the area is open sea, by the lists of the Copernicus DEM");
            }
        }
        let (mut land_cells, heights): (Vec<Cell>, Vec<DataFile>) = land.into_iter().unzip();
        land_cells.retain(|cell| cells.contains(cell));

        let mut files = match request.elevation {
            Elevation::Copernicus => heights,
            Elevation::TerrainTiles => cells.union(&beyond).copied().map(terrain_tiles::file).collect(),
            Elevation::None => Vec::new(),
        };
        let mut add = |found: Vec<DataFile>, service: &str| {
            if found.is_empty() && !land_cells.is_empty() {
                reporter.warn(&format_args!("{service} has nothing for this area"));
            }
            files.extend(found);
        };
        if !request.skip_land_cover {
            add(worldcover::files(store, freshness, tiles)?, "ESA WorldCover");
        }
        match &request.extracts {
            Extracts::Smallest if land_cells.is_empty() => {}
            Extracts::Smallest => {
                add(geofabrik::smallest(store, freshness, tiles, &land_cells, centre, &mut notes)?, "Geofabrik");
            }
            Extracts::Named(ids) => add(geofabrik::named(store, freshness, ids)?, "Geofabrik"),
            Extracts::None => {}
        }
        files.extend(airports.into_iter().map(|(_, file)| file));
        Ok(Choice { area, files, notes })
    }

    fn directory(&self, source: &Airports, notes: &mut Vec<String>) -> Result<Directory<'a>, FetchError> {
        let path = match source {
            Airports::AptDat(path) => Some(path.clone()),
            Airports::Gateway => None,
            Airports::InstalledOrGateway | Airports::None => apt_dat::installed().inspect(|path| {
                notes.push(format!("airports come from {}; --gateway gets newer layouts", path.display()));
            }),
        };
        Ok(match path {
            Some(path) => self.apt_dat.read(&path).map(|file| Directory::AptDat(path, file))?,
            None => Directory::Gateway(gateway::airports(self.store, self.freshness)?),
        })
    }
}

impl Directory<'_> {
    fn locate(&self, id: &str, reporter: &dyn Reporter) -> Result<LonLat, FetchError> {
        match self {
            Self::Gateway(airports) => {
                let airport = airports.iter().find(|airport| airport.airport_code.eq_ignore_ascii_case(id));
                if airport.is_some_and(|airport| airport.file().is_none()) {
                    reporter.warn(&format_args!("the X-Plane Scenery Gateway has no layout of {id}"));
                }
                airport.and_then(ListedAirport::place).ok_or_else(|| {
                    FetchError::BadRequest(format!(
                        "the X-Plane Scenery Gateway knows no airport {id}; give its ICAO id"
                    ))
                })
            }
            Self::AptDat(path, file) => {
                let mut selection = Selection::default();
                selection.airport = Some(id.to_owned());
                file.select(&selection, reporter).first().and_then(|entry| entry.centre()).ok_or_else(|| {
                    let path = path.display();
                    FetchError::BadRequest(format!(
                        "{path} has no usable airport {id}; give its ICAO id, or try --gateway"
                    ))
                })
            }
        }
    }

    /// The airports whose ground may reach into a box, by name.
    fn near(&self, bounds: Bounds, reporter: &dyn Reporter) -> Vec<(LonLat, DataFile)> {
        let reach = area::widened(bounds, AIRPORT_REACH);
        let mut found: Vec<(LonLat, DataFile)> = match self {
            Self::Gateway(airports) => {
                let placed = airports.iter().filter_map(|airport| Some((airport.place()?, airport)));
                let near = placed.filter(|&(place, _)| area::holds(reach, place));
                near.filter_map(|(place, airport)| Some((place, airport.file()?))).collect()
            }
            Self::AptDat(path, file) => {
                let parts = area::turns(reach).into_iter().filter(|part| part.west <= 180.0 && part.east >= -180.0);
                let entries = parts.flat_map(|part| {
                    let mut selection = Selection::default();
                    selection.within = Some(part);
                    file.select(&selection, reporter)
                });
                let usable = entries.filter_map(|entry| {
                    let cut = apt_dat::file(path, entry.id());
                    let centre = entry.centre().filter(|_| cut.name.stem() == entry.id());
                    if centre.is_none() {
                        let (path, id) = (path.display(), entry.id());
                        reporter
                            .warn(&format_args!("{path}: airport {id} is left out, since its id or rows are unusable"));
                    }
                    Some((centre?, cut))
                });
                usable.collect()
            }
        };
        found.sort_by_cached_key(|(_, file)| file.path());
        found.dedup_by_key(|(_, file)| file.path());
        found
    }
}
