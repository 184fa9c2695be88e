//! From a request to its area and its files, by the services' lists.

use std::collections::BTreeSet;

use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;
use tg_core::report::Reporter;

use crate::FetchError;
use crate::area::{self, Square};
use crate::directory::{Airfield, Directory};
use crate::downloader::{Downloader, Freshness};
use crate::request::{self, Airports, Extracts, HeightSource, Place, Request};
use crate::services::apt_dat::{self, LazyAptDat};
use crate::services::{DataFile, copernicus, gateway, geofabrik, terrain_tiles, worldcover};

/// Metres from an airport's centre within which its ground is expected.
const AIRPORT_REACH: f64 = 3000.0;

pub(crate) struct Choice {
    pub(crate) area: Bounds,
    pub(crate) files: Vec<DataFile>,
    /// What was guessed, and how to choose otherwise.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Chooser<'a> {
    pub(crate) request: &'a Request,
    pub(crate) downloader: &'a Downloader<'a>,
    pub(crate) freshness: Freshness,
    pub(crate) apt_dat: &'a LazyAptDat,
    pub(crate) reporter: &'a dyn Reporter,
}

impl<'a> Chooser<'a> {
    pub(crate) fn choose(&self, place: &Place) -> Result<Choice, FetchError> {
        let mut notes = Vec::new();
        let (area, centre, directory) = match place {
            Place::Box(sides) => (request::bounds(*sides)?, None, None),
            Place::Airport { id, radius_km } => {
                let directory = self.directory(&mut notes)?;
                let centre = directory.locate(id, self.reporter)?;
                (area::around(centre, radius_km * 1000.0), Some(centre), Some(directory))
            }
        };
        let tiles = area::whole_tiles(area);
        let airfields = match directory {
            _ if self.request.airports == Airports::None => Vec::new(),
            Some(directory) => self.airfields(&directory, tiles),
            None => self.airfields(&self.directory(&mut notes)?, tiles),
        };
        let mut files = self.ground(tiles, &airfields, centre, &mut notes)?;
        files.extend(airfields.into_iter().map(|airfield| airfield.file));
        Ok(Choice { area, files, notes })
    }

    fn directory(&self, notes: &mut Vec<String>) -> Result<Directory<'a>, FetchError> {
        let path = match &self.request.airports {
            Airports::AptDat(path) => Some(path.clone()),
            Airports::Gateway => None,
            Airports::None => apt_dat::installed(),
            Airports::InstalledOrGateway => apt_dat::installed().inspect(|path| {
                notes.push(format!("airports come from {}; --gateway gets newer layouts", path.display()));
            }),
        };
        Ok(match path {
            Some(path) => self.apt_dat.read(&path).map(|file| Directory::AptDat(path, file))?,
            None => Directory::Gateway(gateway::airports(self.downloader, self.freshness)?),
        })
    }

    /// The airports whose ground may reach into the tiles.
    fn airfields(&self, directory: &Directory, tiles: Bounds) -> Vec<Airfield> {
        let mut airfields = directory.within(area::widened(tiles, AIRPORT_REACH), self.reporter);
        for id in &self.request.skipped_airports {
            match airfields.iter().position(|airfield| airfield.file.name.stem().eq_ignore_ascii_case(id)) {
                Some(index) => _ = airfields.remove(index),
                None => self.reporter.warn(&format_args!("there is no airport {id} to skip in the area")),
            }
        }
        airfields
    }

    /// Elevation, land cover and extracts. `centre` is the airport that was asked for.
    fn ground(
        &self,
        tiles: Bounds,
        airfields: &[Airfield],
        centre: Option<LonLat>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<DataFile>, FetchError> {
        let &Self { request, downloader, freshness, reporter, .. } = self;
        // tg-build adds the tiles into which an airport at the edge reaches.
        let mut boxes = Vec::from_iter(airfields.iter().map(|airfield| area::around(airfield.place, AIRPORT_REACH)));
        boxes.push(tiles);

        let (mut land, mut copernicus_files) = (Vec::new(), Vec::new());
        if request.elevation == HeightSource::Copernicus || request.extracts == Extracts::Smallest {
            let squares = boxes.iter().flat_map(|&bounds| copernicus::squares(bounds)).collect();
            (land, copernicus_files) = copernicus::files(downloader, freshness, squares)?.into_iter().unzip();
            land.retain(|square: &Square| square.parts_of(tiles).next().is_some());
            if land.is_empty() {
                reporter.warn(&"the area is open sea, by the lists of the Copernicus DEM");
            }
        }
        let mut files = match request.elevation {
            HeightSource::Copernicus => copernicus_files,
            HeightSource::TerrainTiles => {
                let squares: BTreeSet<Square> = boxes.iter().flat_map(|&bounds| Square::covering(bounds, 1)).collect();
                squares.into_iter().map(terrain_tiles::file).collect()
            }
            HeightSource::None => Vec::new(),
        };
        let mut add = |found: Vec<DataFile>, service: &str| {
            if found.is_empty() && !land.is_empty() {
                reporter.warn(&format_args!("{service} has nothing for this area"));
            }
            files.extend(found);
        };
        if !request.skip_land_cover {
            add(worldcover::files(downloader, freshness, &boxes)?, "ESA WorldCover");
        }
        match &request.extracts {
            Extracts::Smallest if land.is_empty() => {}
            Extracts::Smallest => {
                add(geofabrik::smallest(downloader, freshness, tiles, &land, centre, notes)?, "Geofabrik")
            }
            Extracts::Named(ids) => add(geofabrik::named(downloader, freshness, ids)?, "Geofabrik"),
            Extracts::None => {}
        }
        Ok(files)
    }
}
