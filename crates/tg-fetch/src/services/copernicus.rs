//! The Copernicus DEM: a file for each degree that has land. Its lists are also our coarse map of the land.

use std::collections::{BTreeSet, HashSet};

use tg_core::bucket::Bounds;
use tg_core::text;

use super::file::{DataFile, Service};
use crate::FetchError;
use crate::area::Square;
use crate::downloader::{Downloader, Freshness};
use crate::http::Address;

/// Each model, finest first, with its host and the start of its files' names.
const MODELS: [(Service, &str, &str); 2] = [
    (Service::Glo30, "copernicus-dem-30m.s3.amazonaws.com", "Copernicus_DSM_COG_10_"),
    (Service::Glo90, "copernicus-dem-90m.s3.amazonaws.com", "Copernicus_DSM_COG_30_"),
];

/// The squares whose files hold every height of a box. A file lacks its own south row and east column.
pub(crate) fn squares(bounds: Bounds) -> BTreeSet<Square> {
    const SAMPLE: f64 = 1.0 / 3600.0;
    Square::covering(Bounds { south: bounds.south - SAMPLE, east: bounds.east + SAMPLE, ..bounds }, 1)
}

/// The finest file of each square. A square that neither list has is sea.
pub(crate) fn files(
    downloader: &Downloader,
    freshness: Freshness,
    mut squares: BTreeSet<Square>,
) -> Result<Vec<(Square, DataFile)>, FetchError> {
    let mut files = Vec::new();
    for (service, host, prefix) in MODELS {
        if squares.is_empty() {
            break;
        }
        let list = Address::new(&format!("{host}/tileList.txt"));
        let listed = downloader.read(&list, service.checksum(), freshness, parse_list)?;
        squares.retain(|&square| {
            let [lat, lon] = square.names();
            let name = format!("{prefix}{lat}_00_{lon}_00_DEM");
            let is_listed = listed.contains(&name);
            if is_listed {
                files.push((square, DataFile::at(service, &Address::new(&format!("{host}/{name}/{name}.tif")))));
            }
            !is_listed
        });
    }
    Ok(files)
}

/// A damaged list would turn land into sea, so every line must be a name.
pub(crate) fn parse_list(bytes: &[u8]) -> Result<HashSet<String>, String> {
    let text = text::decode(bytes);
    let lines = text::lines(&text).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty());
    let name = |(number, line): (usize, &str)| {
        let is_name = line.starts_with("Copernicus_DSM_") && line.ends_with("_DEM");
        is_name.then(|| line.to_owned()).ok_or_else(|| format!("line {number} is not the name of a tile"))
    };
    lines.map(name).collect()
}
