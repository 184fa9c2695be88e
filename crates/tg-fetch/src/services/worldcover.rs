//! ESA WorldCover 2021: a file for each square of three degrees that has land, Antarctica excepted.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;
use tg_core::bucket::Bounds;

use super::file::{DataFile, Service};
use crate::FetchError;
use crate::area::Square;
use crate::downloader::{Downloader, Freshness};
use crate::http::Address;

const HOST: &str = "esa-worldcover.s3.eu-central-1.amazonaws.com";

/// The edition of 2021 has the tiles of 2020, and no list of its own.
const LIST: &str = "v100/2020/esa_worldcover_2020_grid.geojson";

#[derive(Deserialize)]
struct TileList {
    features: Vec<ListedTile>,
}

#[derive(Deserialize)]
struct ListedTile {
    properties: TileName,
}

#[derive(Deserialize)]
struct TileName {
    ll_tile: String,
}

/// The files that have a part of any of `boxes`.
pub(crate) fn files(
    downloader: &Downloader,
    freshness: Freshness,
    boxes: &[Bounds],
) -> Result<Vec<DataFile>, FetchError> {
    let list = Address::new(&format!("{HOST}/{LIST}"));
    let listed = downloader.read(&list, Service::Worldcover.checksum(), freshness, parse_list)?;
    let squares: BTreeSet<Square> = boxes.iter().flat_map(|&bounds| Square::covering(bounds, 3)).collect();
    let names = squares.into_iter().map(|square| square.names().concat());
    let file = |name: String| {
        let address = Address::new(&format!("{HOST}/v200/2021/map/ESA_WorldCover_10m_2021_v200_{name}_Map.tif"));
        DataFile::at(Service::Worldcover, &address)
    };
    Ok(names.filter(|name| listed.contains(name)).map(file).collect())
}

pub(crate) fn parse_list(json: &[u8]) -> Result<HashSet<String>, String> {
    let list: TileList = serde_json::from_slice(json).map_err(|fault| fault.to_string())?;
    Ok(list.features.into_iter().map(|tile| tile.properties.ll_tile).collect())
}
