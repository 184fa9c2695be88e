//! Comparing builds.

use serde_json::json;
use tg_mesh::btg::Model;

use super::fixtures::*;
use crate::support::Scratch;

fn with_old_copy() -> Scratch {
    let scratch = scenery();
    scratch.line("cp -r Terrain old").succeeds();
    scratch
}

#[test]
fn packing_and_the_time_of_writing_are_no_difference() {
    let scratch = with_old_copy();
    Model::read(&scratch.path(AIRPORT_FILE)).unwrap().write(&scratch.path(AIRPORT_FILE), 1_700_000_000).unwrap();
    scratch.write(AIRPORT_FILE, scratch.read(AIRPORT_FILE));
    let report = json_of(&scratch.line("tg-inspect diff old Terrain --json").succeeds());
    assert_eq!(report, json!({ "same": 5, "different": [], "km2": {} }));
}

#[test]
fn one_raised_vertex_and_a_new_material_are_measured() {
    let scratch = with_old_copy();
    alter(&scratch, &file(tiles()[1], "btg.gz"), |model| {
        raise_inner_vertex(model, 32.0);
        model.surfaces[0].material = "Urban".into();
    });
    let report = json_of(&scratch.line("tg-inspect diff old Terrain --json").fails(1, &["differ: 1"]));
    let change = &report["different"][0];
    assert_eq!((&report["same"], &change["status"]), (&json!(4), &json!("changed")));
    assert_near(&change["height"]["max_m"], 32.0, 0.01);
    assert_near(&change["height"]["lon"], 11.0 + CELL, 1e-6);
    // The pyramid on six triangles has the volume of one cell at its full height, and the tile has 60 cells.
    assert_near(&change["height"]["mean_m"], 32.0 / 60.0, 0.01);
    let area = 60.0 * CELL * CELL * KM2_PER_SQUARE_DEGREE;
    assert_near(&change["km2"]["Urban"], area, 1e-3);
    assert_near(&report["km2"]["Town"], -area, 1e-3);
}

#[test]
fn added_and_removed_files_are_listed() {
    let scratch = with_old_copy();
    std::fs::rename(scratch.path(AIRPORT_FILE), scratch.path("Terrain/XBBB.btg.gz")).unwrap();
    let text = scratch.line("tg-inspect diff old Terrain").fails(1, &["differ: 2"]).stdout;
    assert!(text.contains("added XBBB.btg.gz\n") && text.contains("removed e010n00/e010n00/XAAA.btg.gz\n"), "{text}");
    scratch.line("tg-inspect diff old Terrain/XBBB.btg.gz").fails(1, &["not of the same kind"]);
}

#[test]
fn grids_differ_by_their_samples_and_polygon_files_not_by_their_numbers() {
    let scratch = Scratch::new();
    write_polygon(&scratch, "a", "Lake", 0.01, 0.04);
    write_grid(&scratch, "a", tiles()[1], |_, row| row);
    write_grid(&scratch, "b", tiles()[1], |column, row| if (column, row) == (15, 15) { 8 } else { row });
    write_polygon(&scratch, "b", "Lake", 0.01, 0.04);
    let report = json_of(&scratch.line("tg-inspect diff a b --json"));
    assert_eq!((&report["same"], &report["different"][0]["height"]["max_m"]), (&json!(1), &json!(7.0)));
}

#[test]
fn an_unpacked_file_is_paired_with_its_packed_self() {
    let scratch = with_old_copy();
    scratch.write(AIRPORT_FILE.trim_end_matches(".gz"), scratch.read(AIRPORT_FILE));
    let text = scratch.line("tg-inspect diff old Terrain").fails(1, &["differ: 1"]).stdout;
    assert!(text.starts_with("added e010n00/e010n00/XAAA.btg\n"), "{text}");
    std::fs::remove_file(scratch.path(AIRPORT_FILE)).unwrap();
    assert_eq!(json_of(&scratch.line("tg-inspect diff old Terrain --json").succeeds())["same"], 5);
}

#[test]
fn a_damaged_file_is_a_difference() {
    let scratch = with_old_copy();
    scratch.write(AIRPORT_FILE, "rubbish");
    let report = json_of(&scratch.line("tg-inspect diff old Terrain --json").fails(1, &[AIRPORT_FILE, "differ: 1"]));
    assert_eq!((&report["same"], &report["different"][0]["status"]), (&json!(4), &json!("damaged")));
}
