//! The X-Plane Scenery Gateway: one list of all airports, and a pack for each that has a layout.

use std::io::{Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;
use serde_json::Value;
use tg_core::geodesy::LonLat;
use zip::ZipArchive;

use super::file::{DataFile, FileName, Service};
use crate::FetchError;
use crate::downloader::{Downloader, Freshness};
use crate::http::Address;

const API: &str = "gateway.x-plane.com/apiv1";

/// The largest airports take about 1 MB.
const MAX_LAYOUT_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct AirportList {
    airports: Vec<ListedAirport>,
}

/// The Gateway's types are loose, and one odd entry among 37,000 must not make the list unusable.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct ListedAirport {
    airport_code: Value,
    latitude: Value,
    longitude: Value,
    recommended_scenery_id: Value,
    deprecated: Value,
    deprecated_in_favor_of: Value,
    #[serde(rename = "metadata")]
    metadata: Value,
}

impl ListedAirport {
    fn code(&self) -> Option<&str> {
        self.airport_code.as_str().filter(|code| !code.is_empty())
    }

    pub(crate) fn place(&self) -> Option<LonLat> {
        let place = LonLat::new(number(&self.longitude)?, number(&self.latitude)?);
        (place.lon.abs() <= 180.0 && place.lat.abs() <= 90.0).then_some(place)
    }

    /// `None` if nobody has drawn it, or if it was withdrawn, usually for another entry at the same place.
    pub(crate) fn file(&self) -> Option<DataFile> {
        let is_withdrawn = self.deprecated == true || number(&self.deprecated).is_some_and(|flag| flag != 0.0);
        let pack = number(&self.recommended_scenery_id).filter(|&pack| pack >= 1.0 && !is_withdrawn)? as u64;
        let name = FileName::new(&format!("{}.dat", self.code()?));
        Some(DataFile { name, ..DataFile::at(Service::Gateway, &Address::new(&format!("{API}/scenery/{pack}"))) })
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

/// The airport with this code, or else with this ICAO or IATA code; or the one that has replaced it.
pub(crate) fn find<'a>(airports: &'a [ListedAirport], id: &str) -> Option<&'a ListedAirport> {
    let is = |value: &Value, id: &str| value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(id));
    let by_code = |code: &str| airports.iter().find(|airport| is(&airport.airport_code, code));
    let by_metadata = |key: &str| airports.iter().find(|airport| is(&airport.metadata[key], id));
    let found = by_code(id).or_else(|| by_metadata("icao_code")).or_else(|| by_metadata("iata_code"))?;
    found.deprecated_in_favor_of.as_str().and_then(by_code).or(Some(found))
}

pub(crate) fn airports(downloader: &Downloader, freshness: Freshness) -> Result<Vec<ListedAirport>, FetchError> {
    downloader.read(&Address::new(&format!("{API}/airports")), Service::Gateway.checksum(), freshness, parse_list)
}

pub(crate) fn parse_list(json: &[u8]) -> Result<Vec<ListedAirport>, String> {
    serde_json::from_slice::<AirportList>(json).map(|list| list.airports).map_err(|fault| fault.to_string())
}

/// The airport's apt.dat.
pub(crate) fn layout(downloader: &Downloader, freshness: Freshness, file: &DataFile) -> Result<Vec<u8>, FetchError> {
    downloader.read(&file.web_address()?, Service::Gateway.checksum(), freshness, |json| {
        let id = file.name.stem();
        let explain = |fault| format!("airport {id}: {fault}; --skip-airport {id} leaves it out");
        unpack(json, &file.name.to_string()).map_err(explain)
    })
}

/// The pack is a zip inside JSON. It is read in memory, and none of its names is used as a path.
pub(crate) fn unpack(json: &[u8], name: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let reply: Value = serde_json::from_slice(json)?;
    let blob = reply["scenery"]["masterZipBlob"].as_str().ok_or("it has no masterZipBlob")?;
    let mut pack = ZipArchive::new(Cursor::new(BASE64.decode(String::from_iter(blob.split_ascii_whitespace()))?))?;
    // An airport that was renamed keeps its old id in the pack.
    let layouts = pack.file_names().filter(|member| member.to_ascii_lowercase().ends_with(".dat"));
    let member = layouts.min_by_key(|member| (!member.eq_ignore_ascii_case(name), *member));
    let member = member.ok_or("its pack has no .dat file")?.to_owned();
    let mut layout = Vec::new();
    pack.by_name(&member)?.take(MAX_LAYOUT_BYTES + 1).read_to_end(&mut layout)?;
    if layout.len() as u64 > MAX_LAYOUT_BYTES {
        return Err(format!("its layout is above the limit of {} MiB", MAX_LAYOUT_BYTES >> 20).into());
    }
    Ok(layout)
}
