//! Geofabrik's extracts of OpenStreetMap.

mod cover;
mod index;

use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;

use self::index::{Extract, Index};
use super::file::{DataFile, FileName, Service};
use crate::FetchError;
use crate::area::Cell;
use crate::http::{Address, Checksum};
use crate::store::{Freshness, Store};

/// The smallest extracts that cover the parts of `bounds` in the cells of `land`, and the place of `airport`.
pub(crate) fn smallest(
    store: &Store,
    freshness: Freshness,
    bounds: Bounds,
    land: &[Cell],
    airport: Option<LonLat>,
    notes: &mut Vec<String>,
) -> Result<Vec<DataFile>, FetchError> {
    let index = read_index(store, freshness)?;
    let cover = cover::smallest(&index, bounds, land, airport);
    notes.extend(cover.passed_over.iter().map(|extract| {
        let id = &extract.id;
        format!("a part of the area is in no extract smaller than {id}, and is taken for sea; if it has land, give --extract {id}")
    }));
    Ok(cover.chosen.into_iter().map(file).collect())
}

pub(crate) fn named(store: &Store, freshness: Freshness, ids: &[String]) -> Result<Vec<DataFile>, FetchError> {
    let index = read_index(store, freshness)?;
    let is_named = |extract: &Extract, id: &String| extract.id.eq_ignore_ascii_case(id);
    match ids.iter().find(|id| !index.extracts.iter().any(|extract| is_named(extract, id))) {
        Some(id) => Err(FetchError::BadRequest(format!("{} has no extract with the id {id}", index_address()))),
        None => {
            Ok(index.extracts.iter().filter(|extract| ids.iter().any(|id| is_named(extract, id))).map(file).collect())
        }
    }
}

fn index_address() -> Address {
    Address::new("download.geofabrik.de/index-v1.json")
}

fn read_index(store: &Store, freshness: Freshness) -> Result<Index, FetchError> {
    store
        .read(&index_address(), Checksum::None, freshness, |json| Index::parse(json).map_err(|fault| fault.to_string()))
}

/// It is named after its id, since the two Georgias have one file name.
fn file(extract: &Extract) -> DataFile {
    let name = FileName::new(&format!("{}.osm.pbf", extract.id));
    DataFile { name, ..DataFile::at(Service::Geofabrik, &extract.address) }
}
