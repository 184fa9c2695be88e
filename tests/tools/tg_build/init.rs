//! `tg-build init`: what it takes each file for, and the scenery that follows.

use super::project::airport;
use crate::gdalchop::fixtures::zipped;
use crate::ogr_decode::fixtures::{convert, rectangle, write_table};
use crate::ogr_decode::osm::{Map, square};
use crate::support::{Scratch, assert_near};
use crate::tg_construct::scenery::Scenery;

/// Square kilometres in a square degree at latitude 12.06, from the published 108.88 km and 110.62 km.
const SQUARE_DEGREE: f64 = 108.88 * 110.62;

/// Three tiles in a row, and the first two of them.
const THREE_TILES: &str = "10 12.125 10.375 12";
const TWO_TILES: &str = "10 12.125 10.25 12";

/// Writes a raster of one value. `corners` are the north-west and the south-east one.
fn raster(scratch: &Scratch, name: &str, kind: &str, value: u32, corners: &str) {
    std::fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
    let shape = format!("-outsize 300 150 -a_srs EPSG:4326 -a_ullr {corners}");
    scratch.line(&format!("gdal_create -q -ot {kind} -burn {value} {shape} {name}")).succeeds();
}

fn shapefile(scratch: &Scratch, name: &str, shape: &str) {
    let drafts = Scratch::new();
    write_table(&drafts, "table", &[(shape, "", "")]);
    convert(&drafts, &format!("{} table.csv", scratch.path(name).display()));
}

/// Gives the listing and the project file.
fn init(scratch: &Scratch) -> (String, String) {
    (scratch.line("tg-build init").succeeds().stderr, String::from_utf8(scratch.read("scenery.toml")).unwrap())
}

fn built(scratch: &Scratch) -> Scenery {
    scratch.line("tg-build").succeeds();
    Scenery::read(&scratch.path("scenery"))
}

fn square_degrees(scenery: &Scenery, material: &str) -> f64 {
    scenery.area(material) / 1e6 / SQUARE_DEGREE
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

#[test]
fn downloads_become_the_place_and_each_file_is_accounted_for() {
    let scratch = Scratch::new();
    raster(&scratch, "dem/tile_DEM.tif", "Float32", 500, THREE_TILES);
    raster(&scratch, "dem/tile_WBM.tif", "Byte", 1, THREE_TILES);
    raster(&scratch, "dem/tile_dem_slope.tif", "Float32", 3, THREE_TILES);
    raster(&scratch, "nlcd_west.tif", "Byte", 82, "10 12.125 10.125 12");
    raster(&scratch, "nlcd_east.tif", "Byte", 82, "10.125 12.125 10.25 12");
    raster(&scratch, "classes.tif", "Byte", 7, TWO_TILES);
    let map = Map::default().way(&square(10.02, 12.02, 0.04), "natural=wood").xml();
    tg_core::gzip::write(&scratch.path("map.osm.gz"), map.as_bytes()).unwrap();
    scratch.write("cut.tif", &scratch.read("dem/tile_DEM.tif")[..100]);
    for name in ["README.txt", "nlcd_east.tif.aux.xml", "._cut.tif", "more.7z"] {
        scratch.write(name, "<PAMDataset/>");
    }
    let (said, text) = init(&scratch);
    assert_says(
        &said,
        &[
            "dem/tile_DEM.tif: taken as elevation",
            "dem/tile_WBM.tif: left out; it is named like a mask",
            "dem/tile_dem_slope.tif: left out",
            "nlcd_east.tif (with .tif.aux.xml): taken as land cover of NLCD",
            "map.osm.gz: taken as OpenStreetMap",
            "README.txt: left out",
            "warning: classes.tif: commented out; it looks like land cover",
            "warning: cut.tif: left out; cannot open",
            "warning: more.7z: left out; such an archive is not read",
            "longitude 10 to 10.25, latitude 12 to 12.125, where the elevation and the maps overlap",
        ],
    );
    assert!(!said.contains("._cut"), "{said}");
    assert_says(&text, &["land = \"coast\"", "# source = \"classes.tif\""]);
    let scenery = built(&scratch);
    assert_near(square_degrees(&scenery, "MixedForest"), 0.0016, 1e-5);
    assert_near(square_degrees(&scenery, "DryCrop"), 0.25 * 0.125 - 0.0016, 1e-4);
    let (low, high) = scenery.heights("DryCrop");
    assert!(low > 499.0 && high < 501.0, "{low} {high}");

    std::fs::remove_file(scratch.path("scenery.toml")).unwrap();
    let (said, again) = init(&scratch);
    assert_says(&said, &["scenery/Terrain: left out; a build writes there"]);
    assert_eq!(again, text);
}

#[test]
fn a_folder_of_elevation_is_read_without_its_masks() {
    let scratch = Scratch::new();
    raster(&scratch, "dem/a_dem.tif", "Int16", 500, TWO_TILES);
    raster(&scratch, "dem/a_num.tif", "Int16", 9, TWO_TILES);
    for files in ["dem", "dem/*.tif"] {
        let area = "[area]\nwest = 10\nsouth = 12\neast = 10.125\nnorth = 12.125";
        scratch.write("scenery.toml", format!("{area}\n[elevation]\nfiles = ['{files}']\n[tiles]\nland = 'all'\n"));
        assert_near(built(&scratch).heights("Default").0, 500.0, 0.1);
    }
}

#[test]
fn every_apt_dat_is_taken_and_an_airports_own_file_wins() {
    let scratch = Scratch::new();
    raster(&scratch, "dem.tif", "Int16", 50, TWO_TILES);
    let apt_dat = |name: &str, airports: &[String]| scratch.write(name, format!("I\n1100\n{}99\n", airports.concat()));
    apt_dat("world.dat", &[airport("XAAA", 10.05), airport("XBBB", 10.09), airport("XFAR", 50.0)]);
    apt_dat("own/XAAA.dat", &[airport("XAAA", 10.2)]);
    apt_dat("own/XOUT.dat", &[airport("XOUT", 60.0)]);
    let (said, _) = init(&scratch);
    assert_says(&said, &["world.dat: taken as airports; 2 in or near", "XOUT.dat: left out; it has no airport in"]);
    assert_eq!(built(&scratch).area("Ocean"), 0.0);
    let list = |tile: u32| String::from_utf8(scratch.read(format!("scenery/Terrain/e010n10/e010n12/{tile}.stg")));
    assert_says(&list(3_119_488).unwrap(), &["XBBB.btg"]);
    assert_says(&list(3_119_489).unwrap(), &["XAAA.btg"]);
}

#[test]
fn outlines_of_land_or_of_sea_decide_the_coast() {
    let scratch = Scratch::new();
    raster(&scratch, "dem.tif", "Int16", 5, "10 12.125 10.125 12");
    shapefile(&scratch, "water_polygons.shp", &rectangle(9.0, 11.0, 11.0, 12.05));
    assert_says(&init(&scratch).1, &["cuts-land = true", "land = \"all\""]);
    assert_near(square_degrees(&built(&scratch), "Ocean"), 0.125 * 0.05, 1e-5);

    std::fs::remove_file(scratch.path("scenery.toml")).unwrap();
    shapefile(&scratch, "land_polygons.shp", &rectangle(9.0, 12.1, 11.0, 13.0));
    shapefile(&scratch, "land_use.shp", &rectangle(10.0, 12.0, 10.1, 12.1));
    shapefile(&scratch, "lakes.shp", &rectangle(10.0, 12.0, 10.1, 12.1));
    std::fs::remove_file(scratch.path("lakes.prj")).unwrap();
    let (said, text) = init(&scratch);
    assert_says(
        &said,
        &["land_use.shp (with .dbf .prj .shx): commented out", "left out; layer lakes: it has no spatial"],
    );
    assert_says(&text, &["land = \"polygons\""]);
    assert_near(square_degrees(&built(&scratch), "Ocean"), 0.125 * 0.1, 1e-5);
}

#[test]
fn without_elevation_the_area_is_the_extracts_also_across_180() {
    let scratch = Scratch::new();
    raster(&scratch, "ESA_WorldCover.tif", "Byte", 30, "177 -15 180 -18");
    let map = Map::default().way(&square(179.9, -16.1, 0.05), "natural=wood");
    let xml = map.way(&square(-179.95, -16.1, 0.05), "natural=wood").xml();
    let header = "<osm version='0.6'><bounds minlon='-180' minlat='-20' maxlon='180' maxlat='-12'/>";
    scratch.write("fiji.osm", xml.replace("<osm version='0.6'>", header));
    assert_says(&init(&scratch).1, &["west = 179.875\nsouth = -16.125\neast = 180.125\nnorth = -16.0\n"]);
}

#[test]
fn elevation_of_another_place_is_refused_and_nothing_is_written() {
    let scratch = Scratch::new();
    raster(&scratch, "dem.tif", "Int16", 50, TWO_TILES);
    raster(&scratch, "nlcd.tif", "Byte", 42, "-113 38 -112 37");
    let places = ["nlcd.tif: left out; it lies at longitude -113 to -112", "anything within longitude 10 to 10.25"];
    scratch.line("tg-build init").fails(1, &places);
    assert!(!scratch.path("scenery.toml").exists());
}

#[test]
fn a_file_name_stays_a_name() {
    let scratch = Scratch::new();
    raster(&scratch, "dem.tif", "Int16", 50, "10 12.125 10.125 12");
    std::fs::rename(scratch.path("dem.tif"), scratch.path("it's \"[a]\" dem.tif")).unwrap();
    scratch.write("things\n[tiles]\n.geojson", "{}");
    assert_says(&init(&scratch).0, &["cannot hold its name"]);
    assert_near(built(&scratch).heights("Default").0, 50.0, 0.1);
}

#[test]
fn a_raster_that_disagrees_with_the_elevation_is_left_or_doubted() {
    let scratch = Scratch::new();
    for (name, value) in [("a_dem.tif", 500), ("b_dem.tif", 1640), ("survey.tif", 510), ("trees.tif", 20)] {
        raster(&scratch, name, "Float32", value, TWO_TILES);
    }
    let (said, text) = init(&scratch);
    let doubt = "warning: b_dem.tif: its values differ from those of a_dem.tif by 1140 m";
    assert_says(&said, &[doubt, "warning: trees.tif: left out; its values differ from those of a_dem.tif by 480 m"]);
    assert!(text.contains("survey.tif") && !text.contains("trees.tif"), "{text}");
}

#[test]
fn the_other_data_in_an_archive_is_named() {
    let (scratch, parts) = (Scratch::new(), Scratch::new());
    raster(&parts, "dem.tif", "Float32", 500, TWO_TILES);
    raster(&parts, "nlcd.tif", "Byte", 82, TWO_TILES);
    let [heights, cover] = ["dem.tif", "nlcd.tif"].map(|name| parts.read(name));
    let field = airport("XAAA", 10.05);
    scratch.write("all.zip", zipped(&[("dem.tif", &heights), ("nlcd.tif", &cover), ("XAAA.dat", field.as_bytes())]));
    assert_says(
        &init(&scratch).0,
        &["all.zip: taken as land cover", "warning: all.zip: unpack it to use XAAA.dat, dem.tif too"],
    );
}

#[test]
fn a_zipped_bil_is_one_raster_and_a_folder_names_the_kinds_that_it_passes_over() {
    let (scratch, parts) = (Scratch::new(), Scratch::new());
    raster(&parts, "dem.bil", "Int16", 500, TWO_TILES);
    let files = ["dem.bil", "dem.hdr", "dem.prj"].map(|name| (name, parts.read(name)));
    scratch.write("dem/tile.zip", zipped(&files.each_ref().map(|(name, bytes)| (*name, &bytes[..]))));
    let text = init(&scratch).1;
    scratch.write("scenery.toml", text.replace("dem/tile.zip", "dem"));
    assert_near(built(&scratch).heights("Default").1, 500.0, 0.01);
    raster(&scratch, "dem/other.tif", "Float32", 500, TWO_TILES);
    assert_says(&scratch.line("tg-build").succeeds().stderr, &["tile.zip is not taken from its folder"]);
}
