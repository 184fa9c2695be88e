//! `bucket` and `info`.

use serde_json::json;

use super::fixtures::*;
use crate::support::Scratch;

#[test]
fn a_bucket_is_found_by_place_or_by_index() {
    let scratch = Scratch::new();
    let facts = json_of(&scratch.line("tg-inspect bucket -122.375 37.619 --json").succeeds());
    assert_eq!((&facts["index"], &facts["path"]), (&json!(942_050), &json!("w130n30/w123n37/942050")));
    assert_eq!(facts["corners"], json!([[-122.5, 37.5], [-122.25, 37.5], [-122.25, 37.625], [-122.5, 37.625]]));
    assert_eq!(facts["neighbours"], json!([942_041, 942_042, 942_043, 942_049, 942_051, 942_057, 942_058, 942_059]));
    assert_eq!(json_of(&scratch.line("tg-inspect bucket --json 942050")), facts);
    assert!(scratch.line("tg-inspect bucket -0.01 -0.01").succeeds().stdout.contains("w010s10/w001s01/2938495"));
}

#[test]
fn what_names_no_bucket_is_a_usage_error() {
    for numbers in ["942052", "942050.5", "-1", "37.6 -122.4", "122.4W 37.6N", "nan 0", "1 2 3", ""] {
        Scratch::new().line(&format!("tg-inspect bucket {numbers}")).fails(2, &["error"]);
    }
}

#[test]
fn scenery_has_its_extent_heights_counts_and_areas() {
    let scratch = scenery();
    let info = json_of(&scratch.line("tg-inspect info Terrain --json").succeeds());
    assert_eq!(info["extent"], json!({ "west": 10.875, "south": 0.0, "east": 11.125, "north": 0.125 }));
    assert_eq!(info["tiles"]["heights"], json!({ "min": 100.0, "max": 180.0 }));
    assert_eq!((&info["tiles"]["triangles"], &info["airports"]["lights"]), (&json!(240), &json!(1)));
    assert_near(&info["tiles"]["km2"]["Town"], 60.0 * CELL * CELL * KM2_PER_SQUARE_DEGREE, 1e-3);
    assert_eq!(info["object_lists"]["by_type"], json!({ "OBJECT": 1, "OBJECT_BASE": 2, "OBJECT_SHARED": 1 }));
    assert!(scratch.line("tg-inspect info Terrain").succeeds().stdout.contains("100 to 180 m"));
}

#[test]
fn a_work_folder_has_its_voids_nodes_and_areas_less_holes() {
    let scratch = Scratch::new();
    write_grid(&scratch, "höhe 3", tiles()[1], |column, row| if column == 3 { i16::MIN } else { row - 5 });
    scratch.write("fit/UPPER.FIT", FIT);
    scratch.write("fit/._UPPER.FIT", "left by macOS");
    write_polygon(&scratch, "cover", "Lake", 0.01, 0.04);
    std::os::unix::fs::symlink(scratch.path("."), scratch.path("fit/loop")).unwrap();
    let info = json_of(&scratch.line("tg-inspect info . --json").succeeds());
    let heights = json!({ "min": -5.0, "max": 10.0 });
    assert_eq!(
        info["grids"],
        json!({ "files": 1, "samples": 256, "voids": 16, "heights": heights, "steps_arcsec": [[30, 30]] })
    );
    assert_eq!(info["fits"], json!({ "files": 1, "nodes": 5, "heights": { "min": 10.0, "max": 310.0 } }));
    assert_near(&info["polygons"]["km2"]["Lake"], 0.75 * 0.04 * 0.04 * KM2_PER_SQUARE_DEGREE, 1e-4);
}

#[test]
fn an_extent_across_180_is_the_short_way_round() {
    let scratch = Scratch::new();
    for bucket in [bucket(179.9, -17.0), bucket(-180.0, -17.0)] {
        write_tile(&scratch, bucket, &tile(bucket), "");
    }
    let extent = &json_of(&scratch.line("tg-inspect info Terrain --json"))["extent"];
    assert_eq!((&extent["west"], &extent["east"]), (&json!(179.875), &json!(180.125)));
}

#[test]
fn a_renamed_file_is_known_by_its_content() {
    let scratch = scenery();
    scratch.write("backup", scratch.read(AIRPORT_FILE));
    assert_eq!(json_of(&scratch.line("tg-inspect info backup --json").succeeds())["airports"]["triangles"], 16);
}
