//! Sources as people have them.

use std::fs;
use std::io::Write;

use super::fixtures::*;
use crate::support::{Scratch, shared};

const PARTS: [&str; 4] = ["shp", "shx", "dbf", "prj"];

fn write_zip(scratch: &Scratch, name: &str, stems: &[&str]) {
    let mut archive = zip::ZipWriter::new(fs::File::create(scratch.path(name)).unwrap());
    for (stem, part) in stems.iter().flat_map(|stem| PARTS.map(|part| (stem, part))) {
        archive.start_file(format!("{stem}.{part}"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&scratch.read(format!("plain/fields.{part}"))).unwrap();
    }
    archive.finish().unwrap();
}

#[test]
fn every_way_to_store_a_layer_gives_the_same_files() {
    let scratch = Scratch::new();
    write_fields(&scratch, 100);
    for output in ["plain", "fields.gpkg", "fields.geojson"] {
        convert(&scratch, &format!("{output} fields.csv"));
    }
    for part in PARTS {
        scratch
            .write(format!("Données 2/FIELDS.{}", part.to_uppercase()), scratch.read(format!("plain/fields.{part}")));
    }
    write_zip(&scratch, "flat.zip", &["fields"]);
    write_zip(&scratch, "Nested é.ZIP", &["download/shapes/fields", "__MACOSX/download/._fields"]);
    scratch.line("gzip --keep fields.geojson").succeeds();
    scratch.line("ogr-decode --area-type-column kind right plain").succeeds();
    let sources = [
        "fields.gpkg",
        "fields.geojson",
        "fields.geojson.gz",
        "Données 2",
        "Données 2/FIELDS.SHP",
        "flat.zip",
        "Nested é.ZIP",
    ];
    for (number, source) in sources.into_iter().enumerate() {
        let work = &format!("mon été {number}");
        scratch.run("ogr-decode", &["--area-type-column", "kind", work, source]).succeeds();
        scratch.assert_same(work, "right");
    }
    write_zip(&scratch, "two.zip", &["a/fields", "b/fields"]);
    scratch.line("ogr-decode work two.zip").fails(1, &["two.zip", "2 sources", "/vsizip/{two.zip}/a"]);
    scratch.line("ogr-decode --area-type-column kind work /vsizip/{two.zip}/a").succeeds();
    scratch.assert_same("work", "right");
}

#[test]
fn the_layers_of_a_folder_are_read_in_the_order_of_their_names() {
    let scratch = Scratch::new();
    for kind in ["Rock", "Bog", "Sand"] {
        write_table(&scratch, kind, &[(rectangle(10.01, 0.01, 10.02, 0.02), kind, "")]);
        convert(&scratch, &format!("-append cover {kind}.csv"));
    }
    scratch.line("ogr-decode --area-type-column kind all cover").succeeds();
    assert_eq!(area_types(&scratch, "all"), ["Bog", "Rock", "Sand"]);
    scratch.line("ogr-decode --area-type-column kind named cover sand Bog").succeeds();
    assert_eq!(area_types(&scratch, "named"), ["Sand", "Bog"]);
}

#[test]
fn a_table_without_geometry_is_passed_over() {
    let scratch = Scratch::new();
    write_fields(&scratch, 2);
    convert(&scratch, "styled.gpkg fields.csv");
    convert(&scratch, "-update -nlt NONE -nln layer_styles styled.gpkg fields.csv");
    scratch.line("ogr-decode work styled.gpkg").succeeds();
    assert_eq!(polygons(&scratch, "work").len(), 2);
}

/// Writes `map.osm`, with a way for each list of tags: closed around a square if it is an `area`, and else one side of it.
pub(super) fn write_osm(scratch: &Scratch, lines: &[&str], areas: &[&str]) {
    let corners = [(1, 10.01, 0.01), (2, 10.01, 0.02), (3, 10.02, 0.02), (4, 10.02, 0.01)];
    let mut xml = String::from("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n");
    xml.extend(corners.map(|(id, lon, lat)| format!("<node id='{id}' lon='{lon}' lat='{lat}'/>\n")));
    xml += "<node id='5' lon='10.05' lat='0.05'><tag k='place' v='town'/></node>\n";
    let ways =
        lines.iter().map(|tags| (tags, &[1, 2][..])).chain(areas.iter().map(|tags| (tags, &[1, 2, 3, 4, 1][..])));
    for (id, (tags, nodes)) in (1..).zip(ways) {
        xml += &format!("<way id='{id}'>");
        xml.extend(nodes.iter().map(|node| format!("<nd ref='{node}'/>")));
        xml.extend(
            tags.split(' ').filter_map(|tag| tag.split_once('=')).map(|(k, v)| format!("<tag k='{k}' v='{v}'/>")),
        );
        xml += "</way>\n";
    }
    scratch.write("map.osm", xml + "</osm>\n");
}

#[test]
fn openstreetmap_is_read_whole_or_by_layer_and_any_tag_is_a_column() {
    let scratch = Scratch::new();
    write_osm(&scratch, &["highway=primary width=7.5"], &["landuse=forest"]);
    let (road, forest, town) = (7.5 * 1105.943, 1e-4 * SQUARE_DEGREE, 500.0 * 500.0);
    scratch.line("ogr-decode --line-width-column width all map.osm").succeeds();
    assert_near(square_degrees(&scratch, "all") * SQUARE_DEGREE, road + forest + town, 1e-5);
    scratch.line("ogr-decode --line-width-column width lines map.osm lines").succeeds();
    assert_near(square_degrees(&scratch, "lines") * SQUARE_DEGREE, road, 1e-3);
}

#[test]
fn shapefiles_give_the_same_files_with_and_without_gdal() {
    let scratch = Scratch::new();
    let island = "POLYGON((10 0,10.4 0,10.4 0.4,10 0.4,10 0),(10.1 0.1,10.2 0.1,10.2 0.2,10.1 0.1))";
    let layers =
        [("b", island), ("A", "LINESTRING Z(10.01 0.01 5,10.3 0.02 6)"), ("c", "MULTIPOINT(10.1 0.3,10.3 0.3)")];
    for (name, shape) in layers {
        write_table(&scratch, name, &[(shape, "", "")]);
        convert(&scratch, &format!("-append cover {name}.csv"));
    }
    scratch.write("cover/README.txt", "about these files");
    let mut sources =
        ["cover", "cover c A c", "cover/b.shp", "--spat 10.25 0.25 11 1 cover"].map(String::from).to_vec();
    sources.extend(
        ["oahu/fg_Scrub", "oahu/fg_Freeway", "elba/osm_tertiary"]
            .iter()
            .flat_map(|name| shared(&format!("data/{name}"))),
    );
    for (number, source) in sources.iter().enumerate() {
        scratch.line(&format!("ogr-decode --continue-on-errors plain{number} {source}")).succeeds();
        // A query takes it to GDAL.
        scratch.line(&format!("ogr-decode --continue-on-errors --where 1=1 queried{number} {source}")).succeeds();
        scratch.assert_same(&format!("plain{number}"), &format!("queried{number}"));
    }
}

#[test]
fn a_box_that_passes_longitude_180_takes_features_from_both_sides() {
    let scratch = Scratch::new();
    let squares = [179.5, -179.5, -170.0].map(|west| (rectangle(west, 0.0, west + 0.1, 0.1), "", ""));
    write_table(&scratch, "in", &squares);
    convert(&scratch, "in.shp in.csv");
    convert(&scratch, "in.gpkg in.csv");
    for (number, words) in ["179 -1 181 1 in.shp", "179 -1 181 1 in.gpkg", "-181 -1 -179 1 in.csv"].iter().enumerate() {
        scratch.line(&format!("ogr-decode work{number} --spat {words}")).succeeds();
        assert_near(square_degrees(&scratch, &format!("work{number}")), 0.02, 1e-6);
    }
}
