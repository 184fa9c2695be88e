//! What is land and what is sea: coastlines, land cover, elevation, and sources in layers.

use std::ops::Deref;

use crate::ogr_decode::osm::{Map, square};
use crate::support::{Run, Scratch, assert_near};
use crate::tg_construct::scenery::Scenery;

/// Square kilometres in a square degree at latitude 12.06, from the published 108.88 km and 110.62 km.
const SQUARE_DEGREE: f64 = 108.88 * 110.62;

/// Of the two tiles from 10 to 10.25 east and 12 to 12.125 north.
const WHOLE: f64 = 0.25 * 0.125 * SQUARE_DEGREE;

const OSM: &str = "[[vectors]]\nsource = 'map.osm'\nrules = 'osm'\nover = true\n";
const COVER: &str = "[[vectors]]\nsource = 'cover.asc'\nrules = 'worldcover'\n";

struct Place(Scratch);

impl Deref for Place {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Place {
    fn new() -> Self {
        Self(Scratch::new())
    }

    /// Writes `<name>.asc`, with cells of 3 arc-seconds whose centres lie on the tiles' sides.
    fn raster(self, name: &str, value: impl Fn(f64, f64) -> f64) -> Self {
        let (step, mut text) = (1.0 / 1200.0, "ncols 301\nnrows 151\nxllcenter 10\nyllcenter 12\n".to_owned());
        text += &format!("cellsize {step}\nNODATA_value -9999\n");
        for (row, column) in (0..151).rev().flat_map(|row| (0..301).map(move |column| (row, column))) {
            text += &format!("{} ", value(10.0 + f64::from(column) * step, 12.0 + f64::from(row) * step).round());
        }
        self.write(format!("{name}.asc"), text);
        self.write(format!("{name}.prj"), crate::ogr_decode::fixtures::WGS84);
        self
    }

    fn map(self, map: &Map) -> Self {
        self.write("map.osm", map.xml());
        self
    }

    fn build(&self, land: &str, sources: &str) -> (Scenery, Run) {
        let elevation = if self.path("dem.asc").exists() { "[elevation]\nfiles = ['dem.asc']\n" } else { "" };
        let area = "[area]\nwest = 10\nsouth = 12\neast = 10.25\nnorth = 12.125\n";
        self.write("scenery.toml", format!("{area}{elevation}{sources}[tiles]\nland = '{land}'\n"));
        let run = self.line("tg-build").succeeds();
        let scenery = Scenery::read(&self.path("scenery"));
        scenery.assert_watertight();
        (scenery, run)
    }
}

fn km2(scenery: &Scenery, material: &str) -> f64 {
    scenery.area(material) / 1e6
}

/// Sea at 0 south of 12.05, and land that rises to the north.
fn slope(_: f64, lat: f64) -> f64 {
    ((lat - 12.05) * 4000.0).max(0.0)
}

#[test]
fn a_coastline_through_the_area_is_the_shore_whatever_the_cover_and_the_heights_say() {
    let coast = Map::default().way(&[(9.9, 12.05), (10.125, 12.05)], "natural=coastline");
    let coast = coast.way(&[(10.125, 12.05), (10.4, 12.05)], "natural=coastline");
    let map =
        coast.way(&square(10.02, 12.01, 0.01), "landuse=harbour").way(&square(10.2, 12.01, 0.02), "natural=coastline");
    let place = Place::new().map(&map).raster("dem", |_, _| 500.0).raster("cover", |_, _| 30.0);
    for sources in [OSM.to_owned(), format!("{COVER}{OSM}")] {
        let (scenery, run) = place.build("coast", &sources);
        assert_near(km2(&scenery, "Ocean"), (0.25 * 0.05 - 0.0004) * SQUARE_DEGREE, 0.1);
        assert_eq!(km2(&scenery, "Port"), 0.0);
        run.fails(0, &["km2 of sea lie over high ground", "land = \"all\""]);
    }
}

#[test]
fn past_the_ends_of_a_coastline_the_elevation_decides() {
    let map = Map::default().way(&[(10.03, 12.0505), (10.06, 12.04), (10.09, 12.0505)], "natural=coastline");
    let (scenery, run) = Place::new().map(&map).raster("dem", slope).build("coast", OSM);
    let cape = 0.06 * 0.0105 / 2.0;
    assert_near(km2(&scenery, "Ocean"), (0.25 * 0.0504 - cape) * SQUARE_DEGREE, 1.0);
    assert!(!run.stderr.contains("high ground"), "{}", run.stderr);
}

#[test]
fn an_island_that_the_extract_lacks_stays_and_the_overshoot_of_the_cover_goes() {
    let is_in = |lon: f64, lat: f64, west: f64, by: f64| (lon - west - 0.02).abs().max((lat - 12.06).abs()) < 0.02 + by;
    let class = |lon, lat| if is_in(lon, lat, 10.01, 0.0013) || is_in(lon, lat, 10.07, 0.0004) { 30.0 } else { 80.0 };
    let place =
        Place::new().map(&Map::default().way(&square(10.01, 12.04, 0.04), "natural=coastline")).raster("cover", class);
    let (scenery, _) = place.build("coast", &format!("{COVER}{OSM}"));
    assert_near(WHOLE - km2(&scenery, "Ocean"), (0.04 * 0.04 + 0.0408 * 0.0408) * SQUARE_DEGREE, 0.5);
    assert_eq!(km2(&scenery, "Lake"), 0.0);
}

#[test]
fn one_class_of_water_is_sea_where_it_is_low_and_a_lake_or_a_river_where_it_is_high() {
    let is_pond = |lon: f64, lat: f64| (lon - 10.125).abs() < 0.0104 && (lat - 12.1).abs() < 0.0021;
    let is_river = |lon: f64, lat: f64| (lon - 10.2 - 0.002 * (lat * 900.0).sin()).abs() < 0.0015 && lat < 12.11;
    let class = |lon, lat| if lat < 12.0504 || is_pond(lon, lat) || is_river(lon, lat) { 80.0 } else { 30.0 };
    let (scenery, _) = Place::new().raster("cover", class).raster("dem", slope).build("coast", COVER);
    assert_near(km2(&scenery, "Ocean"), 0.25 * 0.0504 * SQUARE_DEGREE, 0.5);
    let (low, high) = scenery.heights("Lake");
    assert!(low > 185.0 && high < 215.0, "{low} {high}");
    assert!(scenery.heights("Watercourse").1 > 220.0);
}

#[test]
fn elevation_alone_gives_land_above_0_and_in_hollows() {
    let hollow = |lon: f64, lat: f64| (lon - 10.06).abs() < 0.005 && (lat - 12.1).abs() < 0.005;
    for sea in [0.0, -40.0, -9999.0] {
        let height = |lon, lat| {
            if hollow(lon, lat) {
                -5.0
            } else if lat < 12.0504 {
                sea
            } else {
                slope(lon, lat)
            }
        };
        let (scenery, _) = Place::new().raster("dem", height).build("coast", "");
        assert_near(km2(&scenery, "Ocean"), 0.25 * 0.0504 * SQUARE_DEGREE, 0.5);
        assert_near(km2(&scenery, "Default"), WHOLE - km2(&scenery, "Ocean"), 0.2);
    }
}

#[test]
fn a_map_with_no_coast_and_no_elevation_is_land_where_it_has_roads() {
    let map = Map::default().way(&[(10.01, 12.05), (10.2, 12.06)], "highway=primary");
    let (scenery, _) = Place::new().map(&map).build("coast", OSM);
    assert_eq!(km2(&scenery, "Ocean"), 0.0);
    assert_near(km2(&scenery, "Road"), 0.19 * 108.88 * 0.01, 0.002);
}

#[test]
fn mountains_keep_their_height_where_the_map_goes_on_beyond_the_elevation() {
    let map = Map::default().way(&square(10.24, 12.05, 0.02), "landuse=forest");
    let (scenery, _) = Place::new().map(&map).raster("dem", |_, _| 1500.0).build("coast", OSM);
    assert_eq!(km2(&scenery, "Ocean"), 0.0);
    for lat in [12.01, 12.06, 12.12] {
        assert_near(scenery.height_at(10.2499, lat), 1500.0, 0.5);
    }
}

#[test]
fn a_project_keeps_its_coasts_and_is_warned_on_each_run_until_all_is_land() {
    let map = Map::default().way(&square(10.02, 12.02, 0.04), "landuse=meadow");
    let place = Place::new().map(&map.way(&square(10.01, 12.01, 0.1), "natural=coastline")).raster("dem", |_, _| 500.0);
    for _ in 0..2 {
        let (scenery, run) = place.build("polygons", OSM);
        assert_near(km2(&scenery, "Ocean"), WHOLE / 2.0 - 0.0016 * SQUARE_DEGREE, 0.1);
        run.fails(0, &["357.", "km2 of sea lie over high ground", "(tiles: 2)", "land = \"coast\" or \"all\""]);
    }
    let (scenery, run) = place.build("all", OSM);
    assert_near(km2(&scenery, "Default"), WHOLE - 0.0016 * SQUARE_DEGREE, 0.2);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn a_source_lies_over_earlier_ones_or_cuts_them_away() {
    let place = Place::new();
    let source = |name: &str, area_type: &str, west: f64, keys: &str| {
        place.write(format!("{name}.osm"), Map::default().way(&square(west, 12.02, 0.04), "landuse=any").xml());
        format!("[[vectors]]\nsource = '{name}.osm'\nrule = [{{ area-type = '{area_type}' }}]\n{keys}\n")
    };
    let quarters = |sources: &[String], material| {
        km2(&place.build("polygons", &sources.concat()).0, material) / (0.0004 * SQUARE_DEGREE)
    };
    let town = source("town", "Town", 10.02, "");
    assert_near(quarters(&[town.clone(), source("wood", "MixedForest", 10.03, "")], "MixedForest"), 1.0, 0.01);
    assert_near(
        quarters(&[town.clone(), source("wood", "MixedForest", 10.03, "over = true")], "MixedForest"),
        4.0,
        0.01,
    );
    let cut = [town, source("bay", "Default", 10.04, "cuts-land = true"), source("pier", "Sand", 10.05, "")];
    assert_near(quarters(&cut, "Town"), 2.0, 0.01);
    assert_near(quarters(&cut, "Sand"), 4.0, 0.01);
    assert_near(quarters(&cut, "Default"), 0.0, 0.0);
}

#[test]
fn two_extracts_share_a_coastline_and_shards_equal_one_run() {
    let (island, place) = (square(10.05, 12.02, 0.1), Place::new());
    place.write("west.osm", Map::default().way(&island[..3], "natural=coastline").xml());
    place.write("east.osm", Map::default().way(&island[2..], "natural=coastline").xml());
    let (scenery, _) = place.build("coast", "[[vectors]]\nsource = ['west.osm', 'east.osm']\nrules = 'osm'\n");
    assert_near(km2(&scenery, "Default"), 0.01 * SQUARE_DEGREE, 0.1);
    for shard in ["1/2", "2/2"] {
        place.line(&format!("tg-build --shard {shard} --work-dir work-{} --output-dir shared", &shard[..1])).succeeds();
    }
    place.assert_same("shared", "scenery/Terrain");
}

#[test]
fn the_separate_tools_make_the_same_coast() {
    let map = Map::default().way(&[(9.9, 12.04), (10.4, 12.06)], "natural=coastline");
    let place = Place::new().map(&map.way(&square(10.1, 12.03, 0.04), "natural=wood")).raster("cover", |_, _| 40.0);
    place.build("coast", &format!("{COVER}{OSM}"));
    place.line("ogr-decode --rules worldcover steps cover.asc").succeeds();
    place.line("ogr-decode --rules osm --coast --level 1 steps map.osm").succeeds();
    let folders: Vec<String> = std::fs::read_dir(place.path("steps"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    let area = "--min-lon=10 --max-lon=10.25 --min-lat=12 --max-lat=12.125";
    place
        .line(&format!("tg-construct --work-dir=steps --output-dir=out --land=coast {area} {}", folders.join(" ")))
        .succeeds();
    place.assert_same("out", "scenery/Terrain");
}

#[test]
fn sea_that_the_elevation_data_leaves_void_is_sea() {
    // The shore is a cliff of 80 m, but for a beach in the south.
    let height = |lon: f64, lat: f64| {
        if lon < 10.06 {
            -9999.0
        } else if lat < 12.01 {
            2.0
        } else {
            80.0
        }
    };
    let place = Place::new().raster("dem", height).raster("cover", |lon, _| if lon < 10.06 { 80.0 } else { 10.0 });
    let (scenery, run) = place.build("coast", COVER);
    assert_near(scenery.area("Ocean") / 1e6, WHOLE * 0.06 / 0.25, 1.5);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn land_beyond_the_elevation_data_earns_a_warning() {
    let (_, run) = Place::new().raster("dem", |lon, _| if lon < 10.06 { -9999.0 } else { 500.0 }).build("all", "");
    assert_eq!(run.stderr.matches("warning: tile").count(), 1, "{}", run.stderr);
    let share = run.stderr.split_once("tile 3119488 has no elevation data under about ").unwrap().1;
    assert_near(share.split_once('%').unwrap().0.parse().unwrap(), 48.0, 20.0);
}

#[test]
fn a_typing_error_that_leaves_no_land_stops_the_build_and_keeps_the_tiles() {
    let place = Place::new().map(&Map::default().way(&square(10.02, 12.02, 0.04), "natural=wood"));
    place.build("polygons", "[[vectors]]\nsource = 'map.osm'\nrule = [{ match.natural = 'wood' }]\n");
    let (before, text) = (place.tree("scenery"), String::from_utf8(place.read("scenery.toml")).unwrap());
    place.write("scenery.toml", text.replace("wood", "wodo"));
    place.line("tg-build").fails(1, &["map.osm: its rules take nothing", "all 1 tiles would be removed"]);
    assert!(place.tree("scenery") == before);
}
