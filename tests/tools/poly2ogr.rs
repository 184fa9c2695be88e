//! `poly2ogr`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::Value;
use tg_core::geodesy::{LonLat, Vector};
use tg_mesh::btg::Builder;

use crate::ogr_decode::fixtures::{assert_near, rectangle, square_degrees, write_table};
use crate::support::Scratch;

const TEXT_POLYGONS: &str =
    "#2D\nSand\n2\n4\n0\n0 0\n4 0\n4 4\n0 4\n3\n1\n1 1\n1 2\n2 1\n#3D\nRock\n1\n3\n0\n5 5 -7\n6 5 8\n5 6 9\n";

/// Square degrees, as GDAL measures a layer.
pub(crate) fn area(scratch: &Scratch, source: &str, layer: &str) -> f64 {
    let sql = format!("SELECT OGR_GEOM_AREA FROM \"{layer}\"");
    let report = scratch.run("ogrinfo", &["-q", "-dialect", "OGRSQL", "-sql", &sql, source]).succeeds().stdout;
    report.lines().filter_map(|line| line.split_once(" = ")).map(|(_, area)| area.parse::<f64>().unwrap()).sum()
}

fn features(scratch: &Scratch, geojson: &str) -> Vec<Value> {
    serde_json::from_slice::<Value>(&scratch.read(geojson)).unwrap()["features"].as_array().unwrap().clone()
}

#[test]
fn polygons_survive_ogr_decode_and_poly2ogr_with_their_area() {
    let scratch = Scratch::new();
    // A lake with an island, and two arms that are apart in the northern bucket.
    let lake = "POLYGON((10 0,10.1 0,10.1 0.2,10.06 0.2,10.06 0.05,10.04 0.05,10.04 0.2,10 0.2,10 0),\
                (10.07 0.15,10.09 0.15,10.09 0.18,10.07 0.18,10.07 0.15))";
    write_table(&scratch, "in", &[(lake, "Lake", ""), (&rectangle(179.9, -0.1, 180.1, 0.1), "Forêt", "")]);
    scratch.line("ogr-decode --area-type-column kind work in.csv").succeeds();
    scratch.write("work/e010n00/e010n00/3118720.arr.gz", "not read");

    scratch.line("poly2ogr shapes work").succeeds();
    assert_near(area(&scratch, "shapes", "default"), 0.0164 + 0.04, 1e-9);
    scratch.line("poly2ogr maps/split.gpkg work --spl -fGPKG").succeeds();
    assert_near(area(&scratch, "maps/split.gpkg", "Lake"), 0.0164, 1e-9);
    assert_near(area(&scratch, "maps/split.gpkg", "Forêt"), 0.04, 1e-9);
    let report = scratch.line("ogrinfo -so maps/split.gpkg Lake").succeeds().stdout;
    for fact in [
        "3D Polygon",
        "(10.000000, 0.000000) - (10.100000, 0.200000)",
        "WGS 84",
        "Material: String (128",
        "File: String (256",
    ] {
        assert!(report.contains(fact), "{fact} is not in {report}");
    }
    scratch.line("ogr-decode --area-type-column Material --where Material='Forêt' again shapes").succeeds();
    assert_near(square_degrees(&scratch, "again"), 0.04, 1e-9);
}

#[test]
fn a_tile_gives_its_triangles_with_heights_and_without_lights() {
    let scratch = Scratch::new();
    let corners = [[179.99, -16.8, -20.0], [180.000_000_1, -16.8, 30.0], [179.995, -16.79, 40.0]];
    let points = corners.map(|[lon, lat, height]| LonLat::new(lon, lat).at_height(height).to_cartesian());
    let mut builder = Builder::new(points[0]);
    let (vertices, up) = (points.map(|point| builder.vertex(point)), builder.normal(Vector::new(-1.0, 0.0, 0.0)));
    builder.triangle("Grass", vertices, [up; 3], [[0.0; 2]; 3]);
    builder.lights("RWY_RED_LIGHTS", [(vertices[0], up)]);
    builder.finish().write(&scratch.path("Terrain/NFXX.BTG.GZ"), 0).unwrap();
    scratch.write("Terrain/1.stg", "OBJECT NFXX.btg\n");

    scratch.line("poly2ogr --format=GeoJSON out.json Terrain").succeeds();
    let [triangle] = &features(&scratch, "out.json")[..] else { panic!("not one feature") };
    assert_eq!(triangle["properties"], serde_json::json!({"Material": "Grass", "File": "Terrain/NFXX.BTG.GZ"}));
    let ring: Vec<[f64; 3]> = serde_json::from_value(triangle["geometry"]["coordinates"][0].clone()).unwrap();
    assert_eq!(ring.len(), 4);
    for (found, right) in ring.iter().zip(corners) {
        assert!(
            (found[0] - right[0]).hypot(found[1] - right[1]) < 1e-8 && (found[2] - right[2]).abs() < 1e-3,
            "{found:?}"
        );
    }
}

#[test]
fn old_text_polygons_and_points_are_read_however_they_are_saved() {
    let scratch = Scratch::new();
    scratch.write("old/3118720.1", format!("\u{FEFF}{}", TEXT_POLYGONS.trim().replace('\n', "\r\n\r\n")));
    scratch.write("old/towers.pts", b"# towers\r10.5\t-20.25 Tour\xE9\r");
    scratch.write("old/README", "Old polygons of an island");
    assert!(scratch.line("poly2ogr -s out old").succeeds().stderr.contains("warning: old/README: line 1"));
    assert_eq!((area(&scratch, "out", "Sand"), area(&scratch, "out", "Rock")), (15.5, 0.5));
    scratch.line("poly2ogr -f CSV out.csv old/3118720.1").succeeds();
    assert_eq!(area(&scratch, "out.csv", "out"), 16.0);
    let report = scratch.line("ogrinfo -q out points Rock").succeeds().stdout;
    assert!(["POINT Z (10.5 -20.25 0)", "Touré", "5 5 -7"].iter().all(|fact| report.contains(fact)), "{report}");
}

#[test]
fn a_material_cannot_name_a_file_outside_the_output_or_take_anothers_layer() {
    let scratch = Scratch::new();
    scratch
        .write("old", ["../up", "GrassLand", "Grassland"].map(|name| format!("{name} 1 3 0 0 0 1 0 0 1\n")).concat());
    scratch.line("poly2ogr --split out old").succeeds();
    let names: Vec<_> =
        scratch.tree("").into_keys().filter(|name| name.extension().is_some_and(|end| end == "shp")).collect();
    assert_eq!(names, ["out/GrassLand.shp", "out/Grassland_.shp", "out/___up.shp"].map(std::path::PathBuf::from));
}

#[test]
fn a_damaged_file_is_named_and_the_others_are_still_written() {
    let scratch = Scratch::new();
    scratch.write("in/3118720.1", TEXT_POLYGONS);
    scratch.write("in/3118720.2", [1, 0, 0, 0, 255, 255, 255, 255]);
    scratch.write("in/3118720.3", &TEXT_POLYGONS[..20]);
    scratch.write("in/3118720.btg.gz", [0x1F, 0x8B, 8]);
    let named = ["3118720.2: ", "3118720.3: line 7", "3118720.btg.gz: ", "missing: "];
    scratch.line("poly2ogr -f GeoJSON out.json in missing").fails(1, &named);
    assert_eq!(features(&scratch, "out.json").len(), 2);
}

#[test]
fn a_run_that_fails_leaves_the_old_output_and_one_that_succeeds_replaces_it() {
    let scratch = Scratch::new();
    scratch.write("few", TEXT_POLYGONS);
    scratch.write("many", TEXT_POLYGONS.repeat(200));
    scratch.line("poly2ogr out few").succeeds();
    let before = scratch.tree("");
    scratch.line("poly2ogr out missing").fails(1, &["missing"]);
    scratch.line("poly2ogr -f GTiff out few").fails(1, &["no vector format named GTiff"]);
    scratch.line("poly2ogr --splat out few").fails(2, &["--splat"]);
    for output in ["out", "-f GeoJSON out.json", "-f GPKG out.gpkg"] {
        let limited = format!("trap '' XFSZ; ulimit -f 8; exec poly2ogr {output} many");
        scratch.run("sh", &["-c", &limited]).fails(1, &["out", "cannot"]);
    }
    assert!(scratch.tree("") == before);
    scratch.line("poly2ogr out many").succeeds();
    assert_eq!(area(&scratch, "out", "default"), 200.0 * 16.0);
    assert!(scratch.line("poly2ogr -v").succeeds().stdout.starts_with("poly2ogr "));
}

#[test]
fn a_path_that_is_not_utf_8_is_refused_for_that_reason() {
    let scratch = Scratch::new();
    write_table(&scratch, "in", &[(&rectangle(10.0, 0.0, 10.1, 0.1), "Lake", "")]);
    scratch.line("ogr-decode work in.csv").succeeds();
    let (source, output) = (OsStr::from_bytes(b"for\xEAt.csv"), OsStr::from_bytes(b"for\xEAt.shp"));
    scratch.write(source, scratch.read("in.csv"));
    let before = scratch.tree("");
    scratch.run("poly2ogr", &[output, OsStr::new("work")]).fails(1, &["t.shp", "not UTF-8"]);
    assert!(scratch.tree("") == before);
    scratch.run("ogr-decode", &[OsStr::new("again"), source]).fails(1, &["t.csv", "not UTF-8"]);
}

#[test]
fn the_caches_and_backups_in_a_work_folder_are_no_fault() {
    let scratch = Scratch::new();
    let project = crate::support::in_checkout("data/sample");
    scratch.run("tg-build", &[project.to_str().unwrap(), "--work-dir=work", "--output-dir=Terrain"]).succeeds();
    scratch.write("work/645382.1.bak", [7, 0, 0]);
    let said = scratch.line("poly2ogr shapes work").succeeds().stderr;
    assert!(said.contains("645382.1.bak") && !said.contains(".rim") && !said.contains(".stamp"), "{said}");
}
