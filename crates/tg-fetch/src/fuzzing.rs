//! The parsers, for the fuzz targets. They download nothing.

use tg_core::bucket::Bounds;

use crate::services::{copernicus, gateway, geofabrik, worldcover};

/// Reads `bytes` as each list and reply that a service gives.
pub fn read_as_every_list(bytes: &[u8]) {
    let _ = (copernicus::parse_list(bytes), worldcover::parse_list(bytes), gateway::unpack(bytes, "XPAD.dat"));
    let _ = geofabrik::smallest_in(bytes, Bounds { west: 6.5, south: 0.2, east: 6.6, north: 0.3 });
    if let Some(airport) = gateway::find(&gateway::parse_list(bytes).unwrap_or_default(), "XPAD") {
        let _ = (airport.place(), airport.file());
    }
}
