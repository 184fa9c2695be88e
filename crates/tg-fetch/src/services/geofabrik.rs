//! Geofabrik's extracts of OpenStreetMap.

mod cover;
mod index;

use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;

use self::index::{Extract, Index};
use super::file::{DataFile, FileName, Service};
use crate::FetchError;
use crate::area::Square;
use crate::downloader::{Downloader, Freshness};
use crate::http::{Address, Checksum};

/// The smallest extracts that cover the parts of `bounds` in the squares of `land`, and the place of `airport`.
pub(crate) fn smallest(
    downloader: &Downloader,
    freshness: Freshness,
    bounds: Bounds,
    land: &[Square],
    airport: Option<LonLat>,
    notes: &mut Vec<String>,
) -> Result<Vec<DataFile>, FetchError> {
    let index = read_index(downloader, freshness)?;
    let cover = cover::smallest(&index, bounds, land, airport);
    if !cover.chosen.is_empty() {
        let ids = Vec::from_iter(cover.chosen.iter().map(|extract| extract.id.as_str())).join(", ");
        notes.push(format!("OpenStreetMap comes from {ids}; --extract chooses others"));
    }
    for Extract { id, .. } in cover.chosen.iter().filter(|extract| extract.is_continent) {
        notes.push(format!(
            "no smaller extract than {id} holds this land, and that may take gigabytes; --no-osm leaves it out"
        ));
    }
    for Extract { id, .. } in &cover.passed_over {
        notes.push(format!(
            "a part of the area is probably sea, and gets no map; if it has land, it needs the extract {id}"
        ));
    }
    Ok(cover.chosen.into_iter().map(file).collect())
}

pub(crate) fn named(
    downloader: &Downloader,
    freshness: Freshness,
    ids: &[String],
) -> Result<Vec<DataFile>, FetchError> {
    let index = read_index(downloader, freshness)?;
    let is_named = |extract: &Extract, id: &String| extract.id.eq_ignore_ascii_case(id);
    match ids.iter().find(|id| !index.extracts.iter().any(|extract| is_named(extract, id))) {
        Some(id) => Err(FetchError::BadRequest(format!("{} has no extract with the id {id}", index_address()))),
        None => {
            Ok(index.extracts.iter().filter(|extract| ids.iter().any(|id| is_named(extract, id))).map(file).collect())
        }
    }
}

/// The smallest extracts for `bounds`, by the index in `json`.
#[cfg(feature = "fuzzing")]
pub(crate) fn smallest_in(json: &[u8], bounds: Bounds) -> serde_json::Result<Vec<DataFile>> {
    let (index, land) = (Index::parse(json)?, Vec::from_iter(Square::covering(bounds, 1)));
    Ok(cover::smallest(&index, bounds, &land, None).chosen.into_iter().map(file).collect())
}

fn index_address() -> Address {
    Address::new("download.geofabrik.de/index-v1.json")
}

fn read_index(downloader: &Downloader, freshness: Freshness) -> Result<Index, FetchError> {
    downloader
        .read(&index_address(), Checksum::None, freshness, |json| Index::parse(json).map_err(|fault| fault.to_string()))
}

/// It is named after its id, since the two Georgias have one file name.
fn file(extract: &Extract) -> DataFile {
    let name = FileName::new(&format!("{}.osm.pbf", extract.id));
    DataFile { name, ..DataFile::at(Service::Geofabrik, &extract.address) }
}
