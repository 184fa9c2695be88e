//! Exports, as other programs read them.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::Scratch;

fn height_at(scratch: &Scratch, place: &str) -> Value {
    json_of(&scratch.line(&format!("gdallocationinfo -valonly -wgs84 out.tif {place}")).succeeds())
}

#[test]
fn grids_become_one_geotiff_with_their_own_samples_even_across_180() {
    for (west, east) in [(10.875, 11.0), (179.875, -180.0)] {
        let scratch = Scratch::new();
        write_grid(&scratch, "work", bucket(west, -1.0), |column, row| 100 * column + row);
        write_grid(
            &scratch,
            "work",
            bucket(east, -1.0),
            |column, row| if row == 6 { -9999 } else { 1500 - 200 * column + row },
        );
        scratch.line("tg-inspect export work -o out.tif").succeeds();
        let info = json_of(&scratch.line("gdalinfo -json out.tif"));
        assert_eq!((&info["size"], &info["bands"][0]["type"]), (&json!([31, 16]), &json!("Int16")));
        assert_near(&info["bands"][0]["noDataValue"], -32768.0, 0.0);
        assert_near(&info["geoTransform"][0], west - 15.0 / 3600.0, 1e-9);
        assert!(info["coordinateSystem"]["wkt"].as_str().unwrap().contains("4326"));
        for (lon, lat, height) in [(0.025, -0.9, 312), (0.25, -1.0, -1500), (0.2, -0.95, -32768)] {
            let place = format!("{} {lat}", west + lon);
            assert_eq!(json_of(&scratch.line(&format!("gdallocationinfo -valonly -geoloc out.tif {place}"))), height);
        }
    }
}

#[test]
fn scenery_and_fits_are_sampled_into_a_geotiff_without_gaps() {
    let scratch = scenery();
    scratch.line("tg-inspect export Terrain -o out.tif").succeeds();
    assert_near(&height_at(&scratch, "11.0 0.05"), 132.0, 0.01);
    let info = json_of(&scratch.line("gdalinfo -json -stats out.tif"));
    assert_eq!(info["bands"][0]["metadata"][""]["STATISTICS_VALID_PERCENT"], "100");
    scratch.write("a.fit.gz", FIT);
    scratch.line("tg-inspect export a.fit.gz -o out.tif").succeeds();
    assert_near(&height_at(&scratch, "11.025 0.0625"), 130.0, 0.01);
}

#[test]
fn a_geopackage_has_a_layer_for_each_kind_of_thing_where_it_was() {
    let scratch = scenery();
    write_polygon(&scratch, "work", "Lac d'été", 0.01, 0.04);
    scratch.write("work/a.fit.gz", FIT);
    scratch.line("tg-inspect export . -o out.gpkg").succeeds();
    for (layer, facts) in [
        ("ground", ["Feature Count: 256", "(10.875000, ", "(11.125000, 0.125000)"]),
        ("lights", ["Feature Count: 1", "RWY_RED_LIGHTS", "(10.984375, 0.046875)"]),
        ("objects", ["Feature Count: 1", "windsock.xml", "POINT Z (10.99 0.04 125.6)"]),
        ("nodes", ["Feature Count: 5", "EPSG\",4326", "POINT Z (11.0625 0.0625 310)"]),
        ("polygons", ["Lac d'été", "MULTIPOLYGON Z (((11.01 0.01 0,11.05 0.01 0,", "0),(11.02 0.02 0,"]),
    ] {
        let run = scratch.line(&format!("ogrinfo out.gpkg {layer}")).succeeds();
        assert!(facts.iter().all(|fact| run.stdout.contains(fact)) && run.stderr.is_empty(), "{layer}: {run:?}");
    }
}

#[test]
fn gltf_is_in_metres_with_y_up_and_triangles_that_face_up() {
    let scratch = scenery();
    scratch.line("tg-inspect export Terrain -o out.glb").succeeds();
    let bytes = scratch.read("out.glb");
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
    assert_eq!((&bytes[..4], word(4), word(8) as usize), (&b"glTF"[..], 2, bytes.len()));
    let document: Value = serde_json::from_slice(&bytes[20..][..word(12) as usize]).unwrap();
    let names: Vec<_> = document["materials"].as_array().unwrap().iter().map(|material| &material["name"]).collect();
    assert_eq!(names, ["MixedForest", "pa_tiedown", "RWY_RED_LIGHTS", "Town"]);
    assert_near(&document["nodes"][2]["translation"][0], 0.125 * 111_319.5, 0.1);

    let primitive = &document["meshes"][0]["primitives"][0];
    let start = |accessor: &Value| {
        let view = document["accessors"][accessor.as_u64().unwrap() as usize]["bufferView"].as_u64().unwrap();
        28 + word(12) as usize + document["bufferViews"][view as usize]["byteOffset"].as_u64().unwrap() as usize
    };
    let corner = |number: usize| {
        let at =
            start(&primitive["attributes"]["POSITION"]) + 12 * word(start(&primitive["indices"]) + 4 * number) as usize;
        [0, 4, 8].map(|axis| f32::from_bits(word(at + axis)).round())
    };
    // South-west, south-east, north-east. Ten kilometres from the origin the earth has curved away by 7.6 m.
    assert_eq!([0, 1, 2].map(corner), [[-6958.0, 92.0, 6911.0], [-5218.0, 94.0, 6911.0], [-5218.0, 106.0, 5183.0]]);

    scratch.line("tg-inspect export Terrain -o out.gltf").succeeds();
    let text: Value = serde_json::from_slice(&scratch.read("out.gltf")).unwrap();
    assert_eq!(text["accessors"], document["accessors"]);
    assert!(text["buffers"][0]["uri"].as_str().unwrap().starts_with("data:"));
}

#[test]
fn what_a_format_cannot_hold_is_refused_with_the_one_that_can() {
    let scratch = Scratch::new();
    write_polygon(&scratch, "cover", "Lake", 0.01, 0.04);
    write_grid(&scratch, "far", bucket(0.0, 0.0), |_, _| 1);
    scratch.line("tg-inspect export cover -o out/a.glb").fails(1, &["cover", ".gpkg"]);
    scratch.line("tg-inspect export far -o out/a.gpkg").fails(1, &["far", ".tif"]);
    scratch.line("tg-inspect export far -o out/a.obj").fails(2, &[".glb"]);
    scratch.write("wide/a.fit", "3\n0 0 1\n40 0 1\n0 40 1\n");
    scratch.line("tg-inspect export wide -o out/a.tif").fails(1, &["limit"]);
    assert!(scratch.tree("out").is_empty());
}

#[test]
fn every_output_is_the_same_at_any_thread_count() {
    let scratch = scenery();
    for threads in [1, 3] {
        for (task, extension) in [("export", "glb"), ("export", "tif"), ("export", "gpkg"), ("render -w 99", "png")] {
            scratch.line(&format!("tg-inspect {task} Terrain -j {threads} -o {threads}/out.{extension}")).succeeds();
        }
    }
    scratch.assert_same("3", "1");
}
