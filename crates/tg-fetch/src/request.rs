//! What the user asks for. The lock file records it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_core::bucket::Bounds;

use crate::FetchError;

const MAX_RADIUS_KM: f64 = 2000.0;

/// A place, and the kinds of data to get for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Request {
    /// `None` means the place in the lock file.
    pub place: Option<Place>,
    /// Where heights come from.
    pub elevation: HeightSource,
    /// Whether to leave out ESA WorldCover.
    pub skip_land_cover: bool,
    /// Which OpenStreetMap extracts to get.
    pub extracts: Extracts,
    /// Where airports come from.
    pub airports: Airports,
    /// The ids of airports to leave out, in any letter case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped_airports: Vec<String>,
}

impl Request {
    /// The request as a lock file in `folder` holds it, which must mean the same from any current folder.
    pub(crate) fn for_folder(&self, folder: &Path) -> Self {
        let Airports::AptDat(path) = &self.airports else { return self.clone() };
        let [path, folder] = [path, folder].map(|path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        Self { airports: Airports::AptDat(path.strip_prefix(folder).unwrap_or(&path).to_owned()), ..self.clone() }
    }

    /// Fills in what was left open from an earlier request: all of it, or only its place.
    pub(crate) fn continuing(self, earlier: &Self) -> Self {
        if self == Self::default() {
            return earlier.clone();
        }
        Self { place: self.place.or_else(|| earlier.place.clone()), ..self }
    }
}

/// Where on earth the scenery is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case")]
#[non_exhaustive]
pub enum Place {
    /// The square around an airport.
    #[non_exhaustive]
    Airport {
        /// In capitals.
        id: String,
        /// From the airport to each side.
        radius_km: f64,
    },
    /// West, south, east and north, in degrees.
    #[non_exhaustive]
    Box([f64; 4]),
}

impl Place {
    /// The square that reaches `radius_km` each way from an airport.
    pub fn around(id: &str, radius_km: f64) -> Result<Self, FetchError> {
        if radius_km > 0.0 && radius_km <= MAX_RADIUS_KM {
            return Ok(Self::Airport { id: id.trim().to_ascii_uppercase(), radius_km });
        }
        Err(FetchError::BadRequest(format!("the radius is {radius_km}, not above 0 and up to {MAX_RADIUS_KM} km")))
    }

    /// A box of west, south, east and north. From 179 to -179 lies across 180°.
    pub fn within(sides: [f64; 4]) -> Result<Self, FetchError> {
        bounds(sides).map(|_| Self::Box(sides))
    }
}

pub(crate) fn bounds([west, south, east, north]: [f64; 4]) -> Result<Bounds, FetchError> {
    Bounds::new(west, south, east, north)
        .map_err(|fault| FetchError::BadRequest(format!("{fault}; the order is west, south, east, north")))
}

/// A source of heights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HeightSource {
    /// GLO-30, and GLO-90 where that lacks land.
    #[default]
    Copernicus,
    /// Mapzen's Terrain Tiles, which show the sea's floor too.
    TerrainTiles,
    /// Left out.
    None,
}

/// A choice among Geofabrik's extracts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Extracts {
    /// The smallest that cover the land.
    #[default]
    Smallest,
    /// Those with these ids.
    Named(Vec<String>),
    /// Left out.
    None,
}

/// A source of airport layouts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Airports {
    /// FlightGear's apt.dat if it is installed, and otherwise the Gateway.
    #[default]
    InstalledOrGateway,
    /// The X-Plane Scenery Gateway.
    Gateway,
    /// This apt.dat.
    AptDat(PathBuf),
    /// Left out.
    None,
}
