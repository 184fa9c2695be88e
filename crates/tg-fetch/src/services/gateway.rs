//! The X-Plane Scenery Gateway: one list of all airports, and a pack for each that has a layout.

use std::io::{Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;
use tg_core::geodesy::LonLat;
use zip::ZipArchive;

use super::file::{DataFile, FileName, Service};
use crate::FetchError;
use crate::http::Address;
use crate::store::{Freshness, Store};

const API: &str = "gateway.x-plane.com/apiv1";

/// The largest airports take about 1 MB.
const MAX_LAYOUT_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct AirportList {
    airports: Vec<ListedAirport>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct ListedAirport {
    pub(crate) airport_code: String,
    latitude: Option<f64>,
    longitude: Option<f64>,
    recommended_scenery_id: Option<u64>,
}

impl ListedAirport {
    pub(crate) fn place(&self) -> Option<LonLat> {
        let place = LonLat::new(self.longitude?, self.latitude?);
        (place.lon.abs() <= 180.0 && place.lat.abs() <= 90.0).then_some(place)
    }

    /// `None` if nobody has drawn it.
    pub(crate) fn file(&self) -> Option<DataFile> {
        let pack = self.recommended_scenery_id.filter(|&pack| pack != 0)?;
        let name = FileName::new(&format!("{}.dat", self.airport_code));
        Some(DataFile { name, ..DataFile::at(Service::Gateway, &Address::new(&format!("{API}/scenery/{pack}"))) })
    }
}

pub(crate) fn airports(store: &Store, freshness: Freshness) -> Result<Vec<ListedAirport>, FetchError> {
    store.read(&Address::new(&format!("{API}/airports")), Service::Gateway.checksum(), freshness, |json| {
        serde_json::from_slice::<AirportList>(json).map(|list| list.airports).map_err(|fault| fault.to_string())
    })
}

/// The airport's apt.dat.
pub(crate) fn layout(store: &Store, freshness: Freshness, file: &DataFile) -> Result<Vec<u8>, FetchError> {
    store.read(&file.web_address()?, Service::Gateway.checksum(), freshness, |json| {
        unpack(json, &file.name.to_string()).map_err(|fault| format!("airport {}: {fault}", file.name.stem()))
    })
}

/// The pack is a zip inside JSON. It is read in memory, and none of its names is used as a path.
fn unpack(json: &[u8], name: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let reply: serde_json::Value = serde_json::from_slice(json)?;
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
