//! The project that is written builds as it is.

use serde_json::json;

use super::server::md5;
use super::world::{self, COVER_LIST, INDEX, ISLE, LIST_30, World};
use crate::support::shared;

#[test]
fn terrain_tiles_and_an_airport_build_as_they_are() {
    let world = World::new();
    tg_core::gzip::write(&world.path("tile"), &100_i16.to_be_bytes().repeat(1201 * 1201)).unwrap();
    let tile = std::fs::read(world.path("tile")).unwrap();
    world.server.put("s3.amazonaws.com/elevation-tiles-prod/skadi/N12/N12E010.hgt.gz", tile);
    world.fetch(&format!("{ISLE} --elevation terrain-tiles --no-land-cover --no-osm")).succeeds();
    assert!(world.line("tg-build p").succeeds().stdout.ends_with("--airport=XAAA\n"));
    world.line("tg-inspect check p/scenery/Terrain").succeeds();
    assert!(world.tree("p/scenery/Terrain").keys().any(|path| path.ends_with("3119524.btg.gz")));
    assert!(world.text("p/scenery/CREDITS.txt").contains("Kartverket"));
}

#[test]
fn real_downloads_build_as_they_are() {
    let Some(data) = shared("data") else { return };
    let (world, dem) = (World::new(), "Copernicus_DSM_COG_10_N00_00_E006_00_DEM");
    let (server, real) = (&world.server, |path: &str| world.read(format!("{data}/{path}")));
    server.put(LIST_30, dem);
    server.put(&format!("copernicus-dem-30m.s3.amazonaws.com/{dem}/{dem}.tif"), real(&format!("sao-tome/{dem}.tif")));
    server.put(COVER_LIST, world::cover_list(&["N00E006"]));
    let cover = "ESA_WorldCover_10m_2021_v200_N00E006_Map.tif";
    server.put(
        &format!("esa-worldcover.s3.eu-central-1.amazonaws.com/v200/2021/map/{cover}"),
        real(&format!("sao-tome/{cover}")),
    );
    server.put(INDEX, real("index/geofabrik-index-v1.json.gz"));
    let (extract, map) =
        ("download.geofabrik.de/africa/sao-tome-and-principe-latest.osm.pbf", real("index/sao-tome-stand-in.osm.pbf"));
    server.put(&format!("{extract}.md5"), md5(&map));
    server.put(extract, map);
    world.fetch(&format!("p --box 6.7,0.376,6.72,0.39 --apt-dat {data}/sao-tome/FPST.dat")).succeeds();
    assert!(world.line("tg-build p").succeeds().stdout.ends_with("--airport=FPST\n"));
    world.line("tg-inspect check p/scenery/Terrain").succeeds();
    let credits = world.text("p/scenery/CREDITS.txt");
    for notice in [
        "WorldDEM-30 © DLR e.V. 2010-2014",
        "do not incur any liability",
        "© ESA WorldCover project 2021",
        "© OpenStreetMap",
    ] {
        assert!(credits.contains(notice), "{credits}");
    }
}

#[test]
fn several_files_of_each_kind_build_across_180() {
    let world = World::new();
    let raster = |kind: &str, value: u8, side: u32, [west, south, east, north]: [i32; 4]| {
        let shape = format!("-outsize {side} {side} -a_srs EPSG:4326 -a_ullr {west} {north} {east} {south}");
        world
            .line(&format!("gdal_create -q -co COMPRESS=DEFLATE -ot {kind} -burn {value} {shape} raster.tif"))
            .succeeds();
        world.read("raster.tif")
    };
    let (mut names, mut extracts) = (Vec::new(), Vec::new());
    for (id, west, degree, square, class, way) in [
        ("west", 179, "E179", ("S18E177", 177), 10, r#"<tag k="highway" v="primary"/>"#),
        ("east", -180, "W180", ("S18W180", -180), 30, r#"<tag k="railway" v="rail"/>"#),
    ] {
        let name = format!("Copernicus_DSM_COG_10_S17_00_{degree}_00_DEM");
        let heights = raster("Float32", 100, 1200, [west, -17, west + 1, -16]);
        world.server.put(&format!("copernicus-dem-30m.s3.amazonaws.com/{name}/{name}.tif"), heights);
        names.push(name);
        let cover = format!("v200/2021/map/ESA_WorldCover_10m_2021_v200_{}_Map.tif", square.0);
        let classes = raster("Byte", class, 1200, [square.1, -18, square.1 + 3, -15]);
        world.server.put(&format!("esa-worldcover.s3.eu-central-1.amazonaws.com/{cover}"), classes);

        let (lon, path) = (179.95_f64.copysign(west.into()), format!("download.geofabrik.de/sea/{id}-latest.osm.pbf"));
        let nodes =
            format!(r#"<node id="{class}1" lon="{lon}" lat="-16.8"/><node id="{class}2" lon="{lon}" lat="-16.78"/>"#);
        let way = format!(r#"<way id="{class}"><nd ref="{class}1"/><nd ref="{class}2"/>{way}</way>"#);
        world.write("map.osm", format!(r#"<osm version="0.6">{nodes}{way}</osm>"#));
        tg_core::gzip::write(&world.path("map"), &world.read("map.osm")).unwrap();
        let map = std::fs::read(world.path("map")).unwrap();
        world.server.put(&format!("{path}.md5"), md5(&map));
        world.server.put(&path, map);
        extracts.push(world::extract(id, Some("sea"), [west, -17, west + 1, -16].map(f64::from)));
    }
    world.server.put(LIST_30, names.join("\r\n"));
    world.server.put(COVER_LIST, world::cover_list(&["S18E177", "S18W180"]));
    world.server.put(INDEX, json!({"features": extracts}).to_string());
    world.fetch("p --box 179.9,-16.85,-179.9,-16.76").succeeds();
    world.line("tg-build p").succeeds();
    world.line("tg-inspect check p/scenery/Terrain").succeeds();
    for (folder, words) in [("e170s20", ["Forest", "Road"]), ("w180s20", ["Grass", "Railroad"])] {
        let info = world.line(&format!("tg-inspect info p/scenery/Terrain/{folder}")).succeeds().stdout;
        assert!(words.iter().all(|word| info.contains(word)) && !info.contains("Ocean"), "{info}");
        assert!(info.contains(" 100 to 100 m"), "{info}");
    }
}
