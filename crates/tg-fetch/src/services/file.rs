//! A file that a project gets from a service.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::FetchError;
use crate::http::{Address, Checksum};

/// Where a file comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Service {
    Glo30,
    Glo90,
    TerrainTiles,
    Worldcover,
    Geofabrik,
    Gateway,
    /// A file on this machine.
    AptDat,
}

impl Service {
    pub(crate) fn kind(self) -> DataKind {
        match self {
            Self::Glo30 | Self::Glo90 | Self::TerrainTiles => DataKind::Elevation,
            Self::Worldcover => DataKind::LandCover,
            Self::Geofabrik => DataKind::Osm,
            Self::Gateway | Self::AptDat => DataKind::Airports,
        }
    }

    pub(crate) fn checksum(self) -> Checksum {
        match self {
            Self::Glo30 | Self::Glo90 | Self::TerrainTiles | Self::Worldcover => Checksum::Etag,
            Self::Geofabrik => Checksum::Beside,
            Self::Gateway | Self::AptDat => Checksum::None,
        }
    }

    pub(crate) fn licence(self) -> &'static str {
        match self {
            Self::Glo30 => "Copernicus DEM GLO-30: free licence, with a credit and a liability notice",
            Self::Glo90 => "Copernicus DEM GLO-90: free licence, with a credit and a liability notice",
            Self::TerrainTiles => "Terrain Tiles: mixed open licences, with credits",
            Self::Worldcover => "ESA WorldCover 2021: CC BY 4.0",
            Self::Geofabrik => "OpenStreetMap, from Geofabrik: ODbL 1.0",
            Self::Gateway => "X-Plane Scenery Gateway: GPL 2 or later",
            Self::AptDat => "apt.dat: the file's own licence, which for FlightGear's is GPL 2 or later",
        }
    }
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DataKind {
    Elevation,
    LandCover,
    Osm,
    Airports,
}

impl DataKind {
    /// Its folder in the project.
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Elevation => "elevation",
            Self::LandCover => "land-cover",
            Self::Osm => "osm",
            Self::Airports => "airports",
        }
    }
}

/// A name that cannot lead out of its folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct FileName(String);

impl FileName {
    /// The name with `-` for each letter that is not safe.
    pub(crate) fn new(name: &str) -> Self {
        let is_safe = |index: usize, letter: char| letter.is_ascii_alphanumeric() || index > 0 && "_.".contains(letter);
        Self(name.char_indices().map(|(index, letter)| if is_safe(index, letter) { letter } else { '-' }).collect())
    }

    /// The name without its last extension.
    pub(crate) fn stem(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |(stem, _)| stem)
    }
}

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let safe = Self::new(&name);
        if !name.is_empty() && safe.0 == name { Ok(safe) } else { Err(format!("{name:?} is not a plain file name")) }
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DataFile {
    pub(crate) service: Service,
    pub(crate) name: FileName,
    /// The path of the file, for [`Service::AptDat`].
    pub(crate) address: String,
}

impl DataFile {
    /// A file that keeps the name that its address gives it.
    pub(crate) fn at(service: Service, address: &Address) -> Self {
        Self { service, name: FileName::new(address.file_name()), address: address.to_string() }
    }

    /// Its path from the project's folder.
    pub(crate) fn path(&self) -> String {
        format!("{}/{}", self.service.kind().folder(), self.name)
    }

    pub(crate) fn web_address(&self) -> Result<Address, FetchError> {
        self.address.clone().try_into().map_err(FetchError::BadRequest)
    }
}
