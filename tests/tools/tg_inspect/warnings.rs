//! What only looks wrong, planted in sound scenery.

use serde_json::{Value, json};
use tg_core::geodesy::LonLat;
use tg_mesh::btg::Lights;

use super::fixtures::*;
use crate::support::{Scratch, shared};

/// Expects these warnings to pass the check, and to fail it with `--strict`.
#[track_caller]
fn warnings(scratch: &Scratch, arguments: &str, counts: Value) -> Vec<Value> {
    let report = json_of(&scratch.line(&format!("tg-inspect check --json {arguments}")).succeeds());
    assert_eq!((&report["totals"]["warnings"], &report["findings"]), (&counts, &json!([])), "{report}");
    let strict = scratch.line(&format!("tg-inspect check --json --strict {arguments}"));
    assert_eq!(strict.status, Some(i32::from(!counts.is_null())));
    assert!(counts.is_null() || json_of(&strict)["totals"]["counts"] == counts);
    report["warnings"].as_array().unwrap().clone()
}

/// One tile, whose vertices have the `height` of their column and row. The first `sea_columns` of cells are sea.
fn shaped(sea_columns: f64, height: impl Fn(i32, i32) -> f64) -> Scratch {
    let (scratch, home) = (Scratch::new(), tiles()[1]);
    let material = |at: LonLat| Some(if at.lon < 11.0 + sea_columns * CELL { "Ocean" } else { "Rock" });
    let mut model = mesh(home, home.bounds(), material);
    reshape(&mut model, |at| height(((at.lon - 11.0) / CELL).round() as i32, (at.lat / CELL).round() as i32));
    write_tile(&scratch, home, &model, "");
    scratch
}

#[test]
fn a_wall_and_a_spike_are_told_from_a_mountain() {
    warnings(&scenery(), "Terrain", Value::Null);
    // A cell is 1739 m wide.
    warnings(&shaped(0.0, |column, _| if column > 4 { 5000.0 } else { 0.0 }), "Terrain", Value::Null);
    let scratch = shaped(0.0, |column, _| if column > 4 { 5500.0 } else { 0.0 });
    let found = warnings(&scratch, "Terrain", json!({ "wall": 16 }));
    assert_near(&found[0]["lon"], 11.0 + 4.5 * CELL, 0.51 * CELL);
    let run = scratch.line("tg-inspect check Terrain").succeeds();
    assert!(run.stdout.is_empty() && run.stderr.contains("drops 5500 m") && run.stderr.contains("warnings: wall 16"));

    let pit = |depth: f64| shaped(0.0, move |column, row| if (column, row) == (3, 2) { -depth } else { 0.0 });
    warnings(&pit(2000.0), "Terrain", Value::Null);
    let found = warnings(&pit(5000.0), "Terrain", json!({ "spike": 1 }));
    assert_near(&found[0]["lat"], 2.0 * CELL, 1e-6);
    assert_eq!(found[0]["message"], "a vertex lies 5000 m below all around it");
}

#[test]
fn a_cliff_and_the_ground_at_its_ends_are_no_wall() {
    let (scratch, home) = (Scratch::new(), tiles()[1]);
    let is_face = |at: LonLat| ((at.lon - 11.0) / CELL).floor() == 4.0 && at.lat < 3.0 * CELL;
    let mut model = mesh(home, home.bounds(), |at| Some(if is_face(at) { "Cliffs" } else { "Rock" }));
    reshape(&mut model, |at| if at.lon > 11.0 + 4.5 * CELL { 5500.0 } else { 0.0 });
    write_tile(&scratch, home, &model, "");
    // Of the eight steep cells, three are the cliff and one touches it.
    warnings(&scratch, "Terrain", json!({ "wall": 8 }));
}

#[test]
fn ground_that_climbs_from_an_airport_at_over_45_degrees_is_a_wall() {
    let scratch = scenery();
    let hill = |at: LonLat| ground(at).height + if at.lon > AIRPORT.east + CELL / 2.0 { 2000.0 } else { 0.0 };
    alter(&scratch, &file(tiles()[1], "btg.gz"), |model| reshape(model, hill));
    // Of the 16 steep triangles, those that touch the airport: one south of it, four beside it and two north.
    warnings(&scratch, "Terrain", json!({ "wall": 7 }));
}

#[test]
fn sea_over_high_ground_is_found_by_the_shore_or_by_the_grids() {
    warnings(&shaped(2.0, |column, _| if column > 2 { 500.0 } else { 0.0 }), "Terrain", json!({ "sea": 1 }));
    let coast = shaped(2.0, |column, _| f64::from(column - 2).max(0.0) * 30.0);
    warnings(&coast, "Terrain", Value::Null);
    write_grid(&coast, "low", tiles()[1], |column, _| if column < 5 { i16::MIN } else { 200 });
    warnings(&coast, "Terrain --elevation low", Value::Null);
    write_grid(&coast, "high", tiles()[1], |_, _| 200);
    let found = warnings(&coast, "Terrain --elevation high", json!({ "sea": 1 }));
    // A quarter of 13.91 by 13.82 km.
    assert_eq!(found[0]["message"], "48.1 km2 of sea lie where the elevation data has ground of up to 200 m");
    coast.line("tg-inspect check Terrain --elevation Terrain").fails(1, &["no folder of grids"]);
}

#[test]
fn materials_that_flightgear_lacks_need_no_list() {
    let scratch = scenery();
    write_polygon(&scratch, "work", "Medow", 0.01, 0.04);
    let found = warnings(&scratch, ".", json!({ "material": 1 }));
    assert!(found[0]["message"].as_str().unwrap().contains("Medow"));

    let (Some(all), Some(everywhere)) = (shared("data/materials.txt"), shared("data/materials-everywhere.txt")) else {
        return;
    };
    let [all, everywhere] = [all, everywhere].map(|path| std::fs::read_to_string(path).unwrap());
    alter(&scratch, AIRPORT_FILE, |model| {
        let light = model.lights[0].clone();
        model.lights = all.split_whitespace().map(|name| Lights { material: name.into(), ..light.clone() }).collect();
    });
    let regional: Vec<_> =
        all.split_whitespace().filter(|name| !everywhere.lines().any(|line| line == *name)).collect();
    let found = json!(warnings(&scratch, AIRPORT_FILE, json!({ "material": regional.len() }))).to_string();
    assert!(regional.iter().all(|name| found.contains(&format!("\"{name}\\"))));
}

#[test]
fn an_airport_whose_id_is_all_digits_is_no_tile() {
    for id in ["1234", "0123"] {
        let (scratch, list) = (scenery(), file(tiles()[0], "stg"));
        std::fs::rename(scratch.path(AIRPORT_FILE), scratch.path(AIRPORT_FILE.replace("XAAA", id))).unwrap();
        scratch.write(&list, String::from_utf8(scratch.read(&list)).unwrap().replace("XAAA", id));
        warnings(&scratch, "Terrain", Value::Null);
        let info = scratch.line("tg-inspect info Terrain").succeeds().stdout;
        assert!(info.contains("airports:") && info.contains("longitude 10.875000 to 11.125000"), "{info}");
    }
}
