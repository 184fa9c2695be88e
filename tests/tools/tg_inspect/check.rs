//! Each kind of fault, planted in sound scenery.

use serde_json::{Value, json};
use tg_core::bucket::Bounds;
use tg_mesh::btg::{Model, Surface};

use super::fixtures::*;
use crate::support::{Scratch, shared};

#[track_caller]
fn findings(scratch: &Scratch, arguments: &str, counts: Value) -> Vec<Value> {
    let run = scratch.line(&format!("tg-inspect check --json {arguments}"));
    let report = json_of(&run);
    assert_eq!(report["totals"]["counts"], counts, "{}", run.stdout);
    assert_eq!(run.status, Some(i32::from(counts != json!({}))));
    report["findings"].as_array().unwrap().clone()
}

fn east() -> String {
    file(tiles()[1], "btg.gz")
}

/// The first triangle of the cell in column 4 and row 4 of the eastern tile, which lacks four cells before it.
const INNER: usize = 2 * (4 * 8 + 4 - 4);

#[test]
fn sound_scenery_has_no_findings_as_a_whole_or_in_parts() {
    let scratch = scenery();
    for path in ["Terrain", ".", "Terrain/e010n00/e011n00", "Terrain/e010n00/e011n00/../e010n00", &east(), AIRPORT_FILE]
    {
        findings(&scratch, path, json!({}));
    }
}

#[test]
fn tiles_meet_across_180_the_equator_and_changes_of_width_and_a_step_there_is_found() {
    for (places, shared_edges) in [
        ([(179.9, 5.0), (-180.0, 5.0)], 8),
        ([(-0.1, -0.1), (-0.1, 0.0)], 8),
        ([(10.0, 22.0), (10.2, 21.9)], 8),
        ([(-70.0, -62.1), (-70.0, -62.0)], 16),
        ([(0.0, 89.8), (12.0, 89.8)], 8),
    ] {
        let scratch = Scratch::new();
        let buckets = places.map(|(lon, lat)| bucket(lon, lat));
        buckets.iter().for_each(|&bucket| write_tile(&scratch, bucket, &tile(bucket), ""));
        findings(&scratch, "Terrain", json!({}));
        alter(&scratch, &file(buckets[0], "btg.gz"), |model| model.centre += model.centre.unit() * 0.02);
        findings(&scratch, "Terrain", json!({ "crack": 2 * shared_edges }));
    }
}

#[test]
fn a_missing_triangle_leaves_three_cracks_at_its_edges() {
    let scratch = scenery();
    alter(&scratch, &east(), |model| _ = model.surfaces[0].triangles.remove(INNER));
    let mut found = findings(&scratch, "Terrain", json!({ "crack": 3 }));
    found.sort_by_key(|finding| {
        (finding["lon"].as_f64().unwrap() * 1e4 + finding["lat"].as_f64().unwrap() * 1e3) as i64
    });
    for (finding, (column, row)) in found.iter().zip([(4.5, 4.0), (4.5, 4.5), (5.0, 4.5)]) {
        assert_near(&finding["lon"], 11.0 + column * CELL, 1e-6);
        assert_near(&finding["lat"], row * CELL, 1e-6);
        assert_eq!(finding["file"], east());
    }
}

#[test]
fn an_airport_off_its_hole_is_cracked_all_round_but_rounding_is_forgiven() {
    let scratch = scenery();
    alter(&scratch, AIRPORT_FILE, |model| model.centre.x += 0.002);
    findings(&scratch, "Terrain", json!({}));
    alter(&scratch, AIRPORT_FILE, |model| model.centre.x += 0.1);
    findings(&scratch, "Terrain", json!({ "crack": 24 }));
}

#[test]
fn an_airport_may_reach_into_a_tile_that_was_not_built() {
    let scratch = scenery();
    std::fs::remove_dir_all(scratch.path("Terrain/e010n00/e011n00")).unwrap();
    findings(&scratch, "Terrain", json!({}));
}

#[test]
fn a_lone_airport_may_have_an_outline_and_an_enclave_but_no_lost_triangle_or_seam() {
    let scratch = Scratch::new();
    let mut airport =
        mesh(tiles()[1], Bounds { west: 11.0, south: 0.0, east: 11.0 + 3.0 * CELL, north: 3.0 * CELL }, |_| {
            Some("Grass")
        });
    let paint = vec![airport.surfaces[0].triangles[8]];
    airport.surfaces.push(Surface { material: "lf_sng_solid_yellow".into(), triangles: paint });
    for name in ["sound", "hole", "seam", "lagoon", "paint"] {
        airport.write(&scratch.path(format!("{name}/XAAA.btg.gz")), 0).unwrap();
    }
    alter(&scratch, "hole/XAAA.btg.gz", |model| _ = model.surfaces[0].triangles.remove(8));
    alter(&scratch, "seam/XAAA.btg.gz", |model| {
        let corner = &mut model.surfaces[0].triangles[8][0];
        let [x, y, z] = model.vertices[corner.vertex as usize];
        corner.vertex = model.vertices.len() as u32;
        model.vertices.push([x + 0.1, y, z]);
    });
    alter(&scratch, "lagoon/XAAA.btg.gz", |model| _ = model.surfaces[0].triangles.drain(8..10));
    alter(&scratch, "paint/XAAA.btg.gz", |model| model.surfaces[1].triangles[0].swap(0, 1));
    findings(&scratch, "lagoon", json!({}));
    findings(&scratch, "paint", json!({ "flipped_paint": 1 }));
    findings(&scratch, "sound", json!({}));
    findings(&scratch, "hole", json!({ "crack": 3 }));
    findings(&scratch, "seam", json!({ "crack": 4 }));
}

#[test]
fn each_fault_of_a_triangle_is_found_where_it_is() {
    type Plant = fn(&mut Model);
    let faults: [(Plant, Value); 7] = [
        (|model| model.surfaces[0].triangles[INNER].swap(1, 2), json!({ "flipped": 1, "crack": 3 })),
        (|model| model.surfaces[0].triangles[INNER][2].vertex = 9999, json!({ "index": 1, "crack": 3 })),
        (|model| model.surfaces[0].triangles[INNER][0].normal = 9999, json!({ "index": 1 })),
        (|model| model.surfaces[0].triangles[INNER][0].tex_coord = Some(9999), json!({ "index": 1 })),
        (|model| retexture(model, f32::NAN), json!({ "texture": 1 })),
        (|model| retexture(model, -1e6), json!({ "texture": 1 })),
        (
            |model| {
                let [a, b, _] = model.surfaces[0].triangles[INNER];
                model.surfaces[0].triangles.push([a, b, b]);
            },
            json!({ "empty": 1 }),
        ),
    ];
    for (plant, counts) in faults {
        let scratch = scenery();
        alter(&scratch, &east(), plant);
        for finding in findings(&scratch, "Terrain", counts) {
            assert_near(&finding["lon"], 11.0 + 4.5 * CELL, 0.51 * CELL);
            assert_near(&finding["lat"], 4.5 * CELL, 0.51 * CELL);
        }
    }
}

#[test]
fn a_triangle_is_empty_if_two_corners_coincide_but_not_if_rounding_lines_up_three() {
    for (middle, counts) in [([0.0; 3], json!({ "empty": 1 })), ([1.0; 3], json!({}))] {
        let scratch = scenery();
        alter(&scratch, AIRPORT_FILE, |model| {
            let mut triangle = model.surfaces[0].triangles[0];
            for (corner, offset) in triangle.iter_mut().zip([[0.0; 3], middle, [2.0; 3]]) {
                corner.vertex = model.vertices.len() as u32;
                model.vertices.push(offset);
            }
            model.surfaces.push(Surface { material: "lf_sng_solid_yellow".into(), triangles: vec![triangle] });
        });
        findings(&scratch, AIRPORT_FILE, counts);
    }
}

#[test]
fn a_flood_of_one_fault_is_counted_in_full_but_listed_in_part() {
    let scratch = scenery();
    alter(&scratch, &east(), |model| model.tex_coords.clear());
    let found = findings(&scratch, "Terrain", json!({ "index": 120 }));
    assert_eq!((found.len(), &found[9]["count"]), (10, &json!(111)));
}

#[test]
fn an_object_list_brings_its_tile_and_its_airports() {
    let scratch = scenery();
    alter(&scratch, AIRPORT_FILE, |model| model.lights[0].points[0].vertex = 9999);
    findings(&scratch, &file(tiles()[0], "stg"), json!({ "index": 1 }));
}

fn retexture(model: &mut Model, u: f32) {
    model.surfaces[0].triangles[INNER][0].tex_coord = Some(model.tex_coords.len() as u32);
    model.tex_coords.push([u, 0.0]);
}

#[test]
fn a_sliver_is_flipped_only_when_it_is_wider_than_rounding() {
    for (metres_south, counts) in [(0.0, json!({})), (0.002, json!({})), (0.05, json!({ "flipped": 1 }))] {
        let scratch = scenery();
        // Cuts the triangle in three, at a point just outside its south side.
        alter(&scratch, &east(), |model| {
            let [a, b, c] = model.surfaces[0].triangles.remove(INNER);
            let [from, to] = [a, b].map(|corner| model.vertices[corner.vertex as usize]);
            let hub = tg_mesh::btg::Corner { vertex: model.vertices.len() as u32, ..a };
            model.vertices.push([(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0, from[2] - metres_south]);
            model.surfaces[0].triangles.extend([[a, b, hub], [b, c, hub], [c, a, hub]]);
        });
        findings(&scratch, "Terrain", counts);
    }
}

#[test]
fn local_objects_must_exist_and_meshes_must_be_listed() {
    let scratch = scenery();
    let list = file(tiles()[1], "stg");
    scratch.write(&list, "\u{FEFF}# by hand\r\nOBJECT_BASE 1.btg\r\n\r\nOBJECT_STATIC\ttower.ac 11.1 0.1 5 0 # tall\r\nOBJECT_SIGN {@L}A 11 0 0 0 3");
    let found = findings(&scratch, "Terrain", json!({ "missing": 2, "unlisted": 1 }));
    assert_eq!(
        (&found[0]["lon"], &found[1]["lon"], &found[2]["file"]),
        (&json!(11.0625), &json!(11.1), &json!(east()))
    );
    scratch.write(&list, format!("OBJECT_BASE {}.btg\nOBJECT_STATIC tower.ac 11.1 0.1 5 0", tiles()[1]));
    scratch.write("Terrain/e010n00/e011n00/tower.ac", "");
    findings(&scratch, "Terrain", json!({}));
}

#[test]
fn a_lost_or_damaged_airport_is_named_and_its_hole_shows() {
    let scratch = scenery();
    scratch.write(AIRPORT_FILE, "rubbish");
    let found = findings(&scratch, "Terrain", json!({ "damaged": 1, "crack": 12 }));
    assert_eq!((&found[0]["file"], &found[0]["lon"]), (&json!(AIRPORT_FILE), &json!(10.9375)));
    std::fs::remove_file(scratch.path(AIRPORT_FILE)).unwrap();
    findings(&scratch, "Terrain", json!({ "missing": 1, "crack": 12 }));
}

#[test]
fn materials_are_checked_against_a_list_in_meshes_lights_and_polygons() {
    let scratch = scenery();
    write_polygon(&scratch, "work", "Bamboo", 0.01, 0.04);
    write_polygon(&scratch, "work", "Hole", 0.01, 0.04);
    scratch.write("names", "\u{FEFF}MixedForest\r# Town\r\rpa_tiedown");
    let found = findings(&scratch, ". --materials names", json!({ "material": 3 }));
    for (finding, name) in found.iter().zip(["RWY_RED_LIGHTS", "Town", "Bamboo"]) {
        assert!(finding["message"].as_str().unwrap().contains(name), "{finding}");
    }
    scratch.write("names", "\n<PropertyList>");
    scratch.line("tg-inspect check . --materials names").fails(1, &["names: line 2"]);
}

#[test]
fn findings_are_lines_of_text_and_points_that_ogr_reads() {
    let scratch = scenery();
    alter(&scratch, &east(), |model| retexture(model, f32::INFINITY));
    let run = scratch.line("tg-inspect check Terrain --geojson found.geojson").fails(1, &["texture 1"]);
    assert!(
        run.stdout.starts_with(&format!("{}: texture at 11.0729", east())) && run.stdout.lines().count() == 1,
        "{run:?}"
    );
    let listing = scratch.line("ogrinfo -al found.geojson").succeeds().stdout;
    assert!(listing.contains("kind (String) = texture") && listing.contains("POINT (11.0729"), "{listing}");
}

#[test]
fn random_faults_count_as_the_independent_reader_counts_them() {
    let Some(_) = shared("tools/measure.py") else { return };
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..3 {
        let scratch = scenery();
        for name in [&file(tiles()[0], "btg.gz"), &east(), AIRPORT_FILE] {
            alter(&scratch, name, |model| {
                let triangles = &mut model.surfaces[0].triangles;
                random.shuffle(triangles);
                triangles[0].swap(0, 1);
                triangles.truncate(triangles.len() - 3);
                for _ in 0..5 {
                    random.choice(&mut model.vertices).unwrap()[0] += 0.5;
                }
            });
        }
        let measured = scratch.measure("scenery", "Terrain");
        findings(&scratch, "Terrain", json!({ "crack": measured["cracks"], "flipped": measured["flipped"] }));
    }
}

#[test]
fn tiles_need_lists_even_where_none_is_left() {
    let scratch = scenery();
    tiles().iter().for_each(|&tile| std::fs::remove_file(scratch.path(file(tile, "stg"))).unwrap());
    findings(&scratch, "Terrain/e010n00/e010n00", json!({ "unlisted": 2 }));
}

#[test]
fn a_tile_must_hold_its_own_bucket_and_lie_in_its_own_folder() {
    let [home, next] = [bucket(11.0, 0.0), bucket(11.2, 0.0)];
    for (model, counts) in
        [(tile(next), json!({ "misplaced": 1 })), (mesh(home, home.bounds(), |_| None), json!({ "empty": 1 }))]
    {
        let scratch = Scratch::new();
        write_tile(&scratch, home, &model, "");
        findings(&scratch, "Terrain", counts);
    }
    let scratch = Scratch::new();
    write_tile(&scratch, home, &tile(home), "");
    scratch.line("cp -r Terrain/e010n00/e011n00 gathered").succeeds();
    findings(&scratch, "gathered", json!({}));
    scratch.line("mv gathered Terrain/e010n00/e012n00").succeeds();
    findings(&scratch, "Terrain", json!({ "misplaced": 1 }));
}

#[test]
fn a_stray_ground_triangle_with_its_corners_in_a_line_is_empty() {
    let scratch = scenery();
    alter(&scratch, AIRPORT_FILE, |model| {
        let mut triangle = model.surfaces[0].triangles[0];
        // Far outside the airport, where no edge counts as a crack.
        for (corner, east) in triangle.iter_mut().zip([-9000.0, -9001.0, -9002.0]) {
            corner.vertex = model.vertices.len() as u32;
            model.vertices.push([0.0, east, 0.0]);
        }
        model.surfaces[0].triangles.push(triangle);
    });
    findings(&scratch, AIRPORT_FILE, json!({ "empty": 1 }));
}
