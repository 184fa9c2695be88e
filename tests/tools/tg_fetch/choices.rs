//! Which files an area gets.

use std::path::PathBuf;

use serde_json::json;

use super::world::{self, AIRPORTS, COVER_LIST, DEM_FILE, INDEX, ISLE, LAYOUT, LIST_30, LIST_90, World, content};
use crate::support::{Run, shared};

/// The files that a dry run lists in one folder, without the parts of their names that never vary.
fn listed(world: &World, words: &str, folder: &str) -> String {
    let said = world.fetch(&format!("p --dry-run {words}")).succeeds().stdout;
    let names: Vec<&str> =
        said.split_whitespace().filter_map(|word| word.strip_prefix(folder)?.strip_prefix('/')).collect();
    let constant =
        ["Copernicus_DSM_COG_", "_00_DEM.tif", "_00_", "ESA_WorldCover_10m_2021_v200_", "_Map.tif", ".osm.pbf"];
    constant.iter().fold(names.join(" "), |names, part| names.replace(part, ""))
}

fn real_lists() -> Option<World> {
    let world = World::new();
    world.server.put(LIST_30, world.read(shared("data/index/glo30-tileList.txt.gz")?));
    world.server.put(INDEX, world.read(shared("data/index/geofabrik-index-v1.json.gz")?));
    world
        .server
        .put(LIST_90, "Copernicus_DSM_COG_30_N41_00_E044_00_DEM\r\nCopernicus_DSM_COG_30_N41_00_E043_00_DEM\r\n");
    Some(world)
}

#[test]
fn an_airports_id_gives_every_kind_of_file_and_a_lock_with_their_digests() {
    let world = World::new();
    world.fetch(ISLE).succeeds();
    let cover = "p/land-cover/ESA_WorldCover_10m_2021_v200_N12E009_Map.tif";
    let files = [
        ("p/airports/XAAA.dat", LAYOUT.into()),
        (DEM_FILE, content(1)),
        (cover, content(2)),
        ("p/osm/isle.osm.pbf", content(3)),
    ];
    let lock = world.text("p/tg-fetch.lock");
    for (path, right) in &files {
        assert!(world.read(path) == *right, "{path}");
        assert!(lock.contains(&world.run("sha256sum", &[path]).succeeds().stdout[..64]), "{path}");
    }
    assert!(lock.contains(&format!("https://{}", world::DEM)) && !lock.contains("127.0.0.1"), "{lock}");
    assert_eq!(world.tree("p").len(), files.len() + 2);
    // 5 km is 0.0452° of latitude here, and 0.0460° of longitude.
    assert!(world.text("p/scenery.toml").contains("west = 10.514\nsouth = 12.5148\neast = 10.606\nnorth = 12.6052\n"));
    assert!(world.server.take_requests().iter().all(|asked| asked.headers["user-agent"].starts_with("tg-fetch/")));
    assert!(!world.tree("cache/terragear").is_empty());
}

#[test]
fn a_dry_run_lists_files_sizes_and_licences_and_gets_only_the_lists() {
    let world = World::new();
    let said = world.fetch(&format!("{ISLE} --dry-run")).succeeds().stdout;
    for words in
        ["100.0 kB  osm/isle.osm.pbf", world::DEM, "ODbL", "CC BY 4.0", "GPL", "4 of 4 files to download: 300."]
    {
        assert!(said.contains(words), "{words} is not in {said}");
    }
    assert!(!world.path("p").exists() && world.tree("cache").values().all(|file| file.len() < 10_000));
    world.fetch(ISLE).succeeds();
    assert!(world.fetch("p --dry-run").succeeds().stdout.ends_with("0 of 4 files to download: nothing\n"));
}

#[test]
fn each_kind_can_be_left_out() {
    for (flag, folder) in
        [("elevation", "elevation"), ("land-cover", "land-cover"), ("osm", "osm"), ("airports", "airports")]
    {
        let world = World::new();
        world.fetch(&format!("{ISLE} --no-{flag}")).succeeds();
        assert!(
            !world.path("p").join(folder).exists() && !world.text("p/scenery.toml").contains(&format!("\"{folder}"))
        );
        assert_eq!(world.tree("p").len(), 5);
    }
}

#[test]
fn a_wrong_place_is_refused_with_its_cause() {
    let world = World::new();
    world.fetch("p").fails(2, &["give --airport or --box"]);
    world.fetch("p --box 10,12,11").fails(2, &["four numbers"]);
    world.fetch("p --box 11,12,10,13").fails(2, &["west, south, east, north"]);
    world.fetch("p --box 10,12,11,nan").fails(2, &["make no box"]);
    world.fetch("p --airport XAAA --radius 0").fails(2, &["the radius is 0"]);
    world.fetch("p --airport XZZZ").fails(1, &["knows no airport XZZZ"]);
    world.fetch(&format!("{ISLE} --extract atlantis")).fails(1, &["no extract with the id atlantis"]);
    assert!(!world.path("p").exists());
}

#[test]
fn airports_come_from_an_apt_dat_that_is_installed_or_named() {
    let world = World::new();
    let far = "1 0 0 0 XFAR Far\n100 30 1 0 0.25 0 2 0 09 5 30 0 0 1 0 0 0 27 5 30.01 0 0 1 0 0 0\n99";
    world.write("flightgear/Airports/apt.dat.gz", LAYOUT.replace("Field", "Installed").replace("99", far));
    world.write("own.dat", LAYOUT.replace("Field", "Named"));
    for (flags, name) in [("", "Installed"), ("--apt-dat own.dat", "Named"), ("--gateway", "Field")] {
        world.fetch(&format!("{ISLE} {flags}")).succeeds();
        assert_eq!(Vec::from_iter(world.tree("p/airports").into_keys()), [PathBuf::from("XAAA.dat")]);
        assert!(world.text("p/airports/XAAA.dat").contains(&format!("XAAA {name}\n100 30 1 0")));
        assert_eq!(world.server.take_requests().iter().any(|asked| asked.path == AIRPORTS), name == "Field");
    }
}

#[test]
fn an_apt_dat_is_found_again_from_any_folder() {
    let world = World::new();
    world.write("far.dat", LAYOUT);
    for (path, moved) in [("p/own.dat", "q"), ("far.dat", "r/s")] {
        world.write("p/own.dat", LAYOUT);
        world.fetch(&format!("{ISLE} --apt-dat {path}")).succeeds();
        std::fs::create_dir_all(world.path(moved)).unwrap();
        std::fs::rename(world.path("p"), world.path(moved)).unwrap();
        Run::of(world.tg_fetch(". --update").current_dir(world.path(moved))).succeeds();
    }
}

#[test]
fn the_gateways_other_codes_withdrawn_airports_and_loose_types_are_understood() {
    let world = World::new();
    let airports = json!([
        {"AirportCode": "XOLD", "Longitude": 10.56, "Latitude": 12.56, "RecommendedSceneryId": 6,
         "Deprecated": 1, "DeprecatedInFavorOf": "X123"},
        {"AirportCode": "X123", "Longitude": "10.56", "Latitude": "12.56", "RecommendedSceneryId": 7,
         "Deprecated": null, "metadata": {"icao_code": "XAAA", "iata_code": "XAA"}},
        {"AirportCode": "XTWO", "Longitude": 10.6, "Latitude": 12.6, "RecommendedSceneryId": 8, "metadata": []},
        {"AirportCode": "XNIL", "Longitude": 10.6, "Latitude": 12.6, "RecommendedSceneryId": 0},
        {"AirportCode": null, "Latitude": "north"},
    ]);
    world.server.put(AIRPORTS, json!({"airports": airports}).to_string());
    for id in ["X123", "xaaa", "XAA", "XOLD"] {
        assert_eq!(listed(&world, &format!("--airport {id}"), "airports"), "X123.dat XTWO.dat");
    }
    assert_eq!(listed(&world, "--airport XAAA --skip-airport xtwo", "airports"), "X123.dat");
}

#[test]
fn names_and_airports_are_right_south_west_and_across_180() {
    let world = World::new();
    world.server.put(COVER_LIST, world::cover_list(&["S36W072", "S33W072", "S18E177", "S18W180", "S21W180"]));
    let airports =
        [("XWES", 179.9), ("XEAS", -179.9), ("XOUT", -179.0)].map(|(id, lon)| world::airport(id, lon, -16.8, Some(1)));
    world.server.put(AIRPORTS, json!({"airports": airports}).to_string());
    assert_eq!(listed(&world, "--box -70.9,-33.5,-70.6,-33.3", "land-cover"), "S36W072");
    assert_eq!(
        listed(&world, "--box -70.9,-33.5,-70.6,-33.3 --elevation terrain-tiles", "elevation"),
        "S34W071.hgt.gz"
    );
    for place in ["--box 179.8,-16.9,-179.8,-16.7", "--box 179.8,-16.9,180.2,-16.7", "--airport XEAS --radius 30"] {
        assert_eq!(listed(&world, place, "land-cover"), "S18W180 S18E177");
        assert_eq!(listed(&world, place, "airports"), "XEAS.dat XWES.dat");
    }
}

#[test]
fn the_real_lists_give_the_right_elevation_and_extracts() {
    let Some(world) = real_lists() else { return };
    for (place, sides, elevation, extracts) in [
        ("Santiago", "-70.9,-33.5,-70.6,-33.3", "10_S34W071", "chile"),
        ("Taveuni", "179.8,-16.85,-179.8,-16.7", "10_S17W180 10_S17E179", "fiji"),
        // A file lacks its own south row.
        ("its tiles down to 17° S", "179.8,-16.9,179.85,-16.7", "10_S18E179 10_S17E179", "fiji"),
        ("Shetland", "-1.4,60.2,-1.1,60.4", "10_N60W002 10_N60W001", "scotland"),
        ("Alert", "-62.6,82.4,-62.1,82.6", "10_N82W063 10_N82W062", "nunavut"),
        ("Tbilisi", "44.5,41.6,44.75,41.8", "30_N41E044", "georgia"),
        ("Malta", "14.18,35.78,14.58,36.1", "10_N35E014 10_N36E014", "malta"),
        ("Badajoz and Elvas", "-7.25,38.75,-6.8,39", "10_N38W008 10_N38W007", "extremadura portugal"),
        ("the Falklands", "-58.6,-51.85,-58.3,-51.7", "10_S52W059", "south-america"),
        ("the coast of Finistère", "-5.5,48.2,-4.3,48.9", "10_N48W006 10_N48W005", "bretagne"),
        ("Westminster", "-0.24,51.51,-0.1,51.55", "10_N51W001 10_N51E000", "greater-london"),
        ("the Atlantic", "-31,30.1,-29,30.9", "", ""),
    ] {
        let words = format!("--box {sides} --no-land-cover --no-airports");
        assert_eq!(
            [listed(&world, &words, "elevation"), listed(&world, &words, "osm")],
            [elevation, extracts],
            "{place}"
        );
    }
    assert!(world.fetch("p --box -31,30.1,-29,30.9").succeeds().stderr.contains("open sea"));
}

#[test]
fn a_continent_is_chosen_only_for_land_that_no_region_holds() {
    let world = World::new();
    let extracts = [
        world::extract("sea", None, [0.0, 0.0, 40.0, 40.0]),
        world::extract("west", Some("sea"), [10.0, 12.0, 10.3, 13.0]),
        world::extract("town", Some("west"), [10.1, 12.1, 10.2, 12.2]),
    ];
    world.server.put(INDEX, json!({"features": extracts}).to_string());
    assert_eq!(listed(&world, "--box 10.125,12.125,10.75,12.5", "osm"), "west");
    assert!(
        world.fetch("p -n --box 10.125,12.125,10.75,12.5").stderr.contains("if it has land, it needs the extract sea")
    );
    assert_eq!(listed(&world, "--airport XAAA", "osm"), "sea");
    assert!(world.fetch("p -n --airport XAAA").stderr.contains("may take gigabytes"));
    assert_eq!(listed(&world, "--airport XAAA --extract town,west", "osm"), "town west");
}
