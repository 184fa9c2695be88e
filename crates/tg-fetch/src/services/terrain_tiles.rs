//! Terrain Tiles: an SRTM-style file for every degree of the earth, sea included.

use super::file::{DataFile, Service};
use crate::area::Cell;
use crate::http::Address;

pub(crate) fn file(cell: Cell) -> DataFile {
    let [lat, lon] = cell.names();
    let address = Address::new(&format!("s3.amazonaws.com/elevation-tiles-prod/skadi/{lat}/{lat}{lon}.hgt.gz"));
    DataFile::at(Service::TerrainTiles, &address)
}
