//! Terrain Tiles: an SRTM-style file for every degree of the earth, sea included.

use super::file::{DataFile, Service};
use crate::area::Square;
use crate::http::Address;

pub(crate) fn file(square: Square) -> DataFile {
    let [lat, lon] = square.names();
    let address = Address::new(&format!("s3.amazonaws.com/elevation-tiles-prod/skadi/{lat}/{lat}{lon}.hgt.gz"));
    DataFile::at(Service::TerrainTiles, &address)
}
