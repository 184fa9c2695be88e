//! Services that know one island at 10° E 12° N, with the airport XAAA. The rasters and the extract are mere bytes.

use std::io::{Cursor, Write};
use std::ops::Deref;
use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};

use super::server::{Server, md5};
use crate::support::{Run, Scratch};

pub(super) const LIST_30: &str = "copernicus-dem-30m.s3.amazonaws.com/tileList.txt";
pub(super) const LIST_90: &str = "copernicus-dem-90m.s3.amazonaws.com/tileList.txt";
pub(super) const DEM: &str = "copernicus-dem-30m.s3.amazonaws.com/Copernicus_DSM_COG_10_N12_00_E010_00_DEM/\
                              Copernicus_DSM_COG_10_N12_00_E010_00_DEM.tif";
pub(super) const COVER_LIST: &str =
    "esa-worldcover.s3.eu-central-1.amazonaws.com/v100/2020/esa_worldcover_2020_grid.geojson";
const COVER: &str =
    "esa-worldcover.s3.eu-central-1.amazonaws.com/v200/2021/map/ESA_WorldCover_10m_2021_v200_N12E009_Map.tif";
pub(super) const INDEX: &str = "download.geofabrik.de/index-v1.json";
pub(super) const EXTRACT: &str = "download.geofabrik.de/sea/isle-latest.osm.pbf";
pub(super) const AIRPORTS: &str = "gateway.x-plane.com/apiv1/airports";
pub(super) const PACK: &str = "gateway.x-plane.com/apiv1/scenery/7";

pub(super) const DEM_FILE: &str = "p/elevation/Copernicus_DSM_COG_10_N12_00_E010_00_DEM.tif";
pub(super) const LAYOUT: &str =
    "I\n1100\n1 0 0 0 XAAA Field\n100 30 1 0 0.25 0 2 0 09 12.56 10.55 0 0 1 0 0 0 27 12.56 10.57 0 0 1 0 0 0\n99\n";

/// The request of most tests, for the folder `p`.
pub(super) const ISLE: &str = "p --airport xaaa --radius 5";

pub(super) struct World {
    scratch: Scratch,
    pub(super) server: Server,
}

impl Deref for World {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

/// 100 kB that differ for each seed.
pub(super) fn content(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..100_000).map(|_| random.alphanumeric() as u8).collect()
}

pub(super) fn pack(members: &[(&str, &str)]) -> String {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let blob = base64::engine::general_purpose::STANDARD.encode(zip.finish().unwrap().into_inner());
    json!({"scenery": {"masterZipBlob": blob}}).to_string()
}

pub(super) fn airport(id: &str, lon: f64, lat: f64, pack: Option<u32>) -> Value {
    json!({"AirportCode": id, "Longitude": lon, "Latitude": lat, "RecommendedSceneryId": pack})
}

pub(super) fn extract(id: &str, parent: Option<&str>, [west, south, east, north]: [f64; 4]) -> Value {
    let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
    let urls = json!({"pbf": format!("https://download.geofabrik.de/sea/{id}-latest.osm.pbf")});
    json!({"properties": {"id": id, "parent": parent, "urls": urls}, "geometry": {"type": "MultiPolygon", "coordinates": [[ring]]}})
}

pub(super) fn cover_list(tiles: &[&str]) -> String {
    json!({"features": Vec::from_iter(tiles.iter().map(|tile| json!({"properties": {"ll_tile": tile}})))}).to_string()
}

impl World {
    pub(super) fn new() -> Self {
        let world = Self { scratch: Scratch::new(), server: Server::new() };
        let server = &world.server;
        server.put(LIST_30, "Copernicus_DSM_COG_10_N12_00_E010_00_DEM\r\n");
        server.put(LIST_90, "Copernicus_DSM_COG_30_N12_00_E010_00_DEM\r\n");
        server.put(DEM, content(1));
        server.put(COVER_LIST, cover_list(&["N12E009"]));
        server.put(COVER, content(2));
        let extracts =
            [extract("sea", None, [0.0, 0.0, 40.0, 40.0]), extract("isle", Some("sea"), [10.0, 12.0, 11.0, 13.0])];
        server.put(INDEX, json!({"features": extracts}).to_string());
        world.publish_extract("260101", content(3));
        let airports = [
            airport("XAAA", 10.56, 12.56, Some(7)),
            airport("XNON", 10.6, 12.6, None),
            airport("XFAR", 30.0, 5.0, Some(8)),
        ];
        server.put(AIRPORTS, json!({"airports": airports}).to_string());
        server.put(PACK, pack(&[("XAAA.txt", "objects"), ("XAAA.dat", LAYOUT)]));
        world
    }

    pub(super) fn fetched() -> Self {
        let world = Self::new();
        world.fetch(ISLE).succeeds();
        world.server.take_requests();
        world
    }

    /// Makes `-latest` lead to a new dated file.
    pub(super) fn publish_extract(&self, date: &str, body: Vec<u8>) {
        self.server.redirect(EXTRACT, &format!("isle-{date}.osm.pbf"));
        self.server.put(&format!("{EXTRACT}.md5"), format!("{}  isle-latest.osm.pbf\n", md5(&body)));
        self.server.put(&EXTRACT.replace("latest", date), body);
    }

    /// With this world's mirror, a cache in `cache`, no proxy and no FlightGear.
    pub(super) fn tg_fetch(&self, words: &str) -> Command {
        let mut command = self.command("tg-fetch");
        command.args(["--mirror", &self.server.url]).args(words.split_whitespace());
        command.env("XDG_CACHE_HOME", self.path("cache")).env("FG_ROOT", self.path("flightgear"));
        for name in ["all_proxy", "https_proxy", "http_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command
    }

    pub(super) fn fetch(&self, words: &str) -> Run {
        Run::of(&mut self.tg_fetch(words))
    }

    pub(super) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(super) fn remove(&self, folder: &str) {
        std::fs::remove_dir_all(self.path(folder)).unwrap();
    }

    /// Expects the folder `p` to be as a run without mishaps leaves it.
    #[track_caller]
    pub(super) fn assert_clean(&self) {
        self.assert_same("p", Self::fetched().path("p").to_str().unwrap());
    }
}
