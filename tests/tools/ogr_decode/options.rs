//! TerraGear's command line.

use tg_core::polygon::Texture;

use super::fixtures::*;
use crate::support::Scratch;

/// 1,105.743 m to the north.
const LINE: &str = "LINESTRING(10.05 0.01,10.05 0.02)";

#[test]
fn a_second_call_adds_files_with_the_next_numbers() {
    let scratch = Scratch::new();
    write_table(&scratch, "in", &[(rectangle(10.1, 12.01, 10.2, 12.02), "", "")]);
    let run = scratch.line("ogr-decode work in.csv").succeeds();
    assert!(run.stdout.starts_with("\nElapsed time: "));
    scratch
        .line("ogr-decode --area-type Sand --area-type Lake --seperate-segments --debug --all-threads work in.csv in")
        .succeeds();
    let names: Vec<_> = scratch.tree("work").into_keys().collect();
    let right = ["3119488.1", "3119488.3", "3119489.2", "3119489.4", "chop.idx"];
    assert_eq!(names, right.map(|name| std::path::Path::new("e010n10/e010n12").join(name)));
    assert_eq!(scratch.read("work/e010n10/e010n12/chop.idx"), [4, 0, 0, 0]);
    assert_eq!(area_types(&scratch, "work"), ["Default", "Lake", "Default", "Lake"]);
}

#[test]
fn area_types_come_from_a_column_and_the_sea_is_skipped() {
    let scratch = Scratch::new();
    let rows =
        ["Town", "", "Ocean", "Bay  Estuary or Ocean", "Void Area", "Null", " Lake "].map(|kind| (LINE, kind, ""));
    write_table(&scratch, "in", &rows);
    scratch.line("ogr-decode --area-type Sand --area-type-column KIND work in.csv").succeeds();
    assert_eq!(area_types(&scratch, "work"), ["Town", "Sand", "Lake"]);
}

#[test]
fn widths_come_from_a_column_and_fall_back_to_the_option() {
    let scratch = Scratch::new();
    write_table(&scratch, "lines", &["7.5", "7.5 m", "10 ft", "0", "", "wide"].map(|width| (LINE, "", width)));
    let run = scratch.line("ogr-decode --line-width 4 --line-width-column width lines lines.csv").succeeds();
    assert!(run.stderr.contains("feature 6: \"wide\" is no width; 4 m is used"), "{}", run.stderr);
    assert_near(square_degrees(&scratch, "lines") * SQUARE_DEGREE, (15.0 + 3.048 + 12.0) * 1105.943, 1e-3);

    write_table(&scratch, "points", &[("MULTIPOINT(10 0,11 0)", "", "30"), ("POINT(10.05 0.05)", "", "")]);
    scratch.line("ogr-decode --point-width 100 --point-width-column width points points.csv").succeeds();
    assert_near(square_degrees(&scratch, "points") * SQUARE_DEGREE, 2.0 * 900.0 + 10_000.0, 1e-4);
}

#[test]
fn each_texture_option_gives_its_method() {
    let scratch = Scratch::new();
    write_table(&scratch, "in", &[(LINE, "Road", ""), (LINE, "Cliffs", "")]);
    let textures = |folder: &str, options: &str| {
        scratch
            .line(&format!("ogr-decode --area-type-column kind --line-width 8 {options} {folder} in.csv"))
            .succeeds();
        polygons(&scratch, folder).iter().map(|polygon| polygon.texture).collect::<Vec<_>>()
    };
    assert_eq!(textures("plain", ""), [Texture::Geographic { centre_lat: 0.0625 }; 2]);
    assert!(matches!(textures("lines", "--texture-lines")[..], [Texture::Framed { .. }, Texture::Framed { .. }]));
    let [Texture::Framed { frame, clamp_u, clamp_v }, Texture::Cliff { start_distance: 0.0, .. }] =
        textures("cliffs", "--texture-lines --texture-cliffs")[..]
    else {
        panic!("wrong methods");
    };
    assert_eq!(
        (frame.width, frame.length, frame.u, clamp_u, clamp_v),
        (8.0, 20.0, [0.0, 1.0], Some([-1.0, 1.0]), None)
    );
    assert_near((10.05 - frame.reference.lon) * 111_319.5, 4.0, 1e-4);
    assert!(frame.heading.to_radians().cos() > 0.999_999);
}

#[test]
fn max_segment_divides_straight_edges_into_equal_parts() {
    let scratch = Scratch::new();
    // 1,113 m by 553 m: three parts and two.
    write_table(&scratch, "in", &[(rectangle(10.01, 0.01, 10.02, 0.015), "", "")]);
    scratch.line("ogr-decode --max-segment 500 work in.csv").succeeds();
    let points = &polygons(&scratch, "work")[0].rings[0].points;
    assert_eq!(points.len(), 10);
    assert!(points.iter().any(|point| (point.place.lon, point.place.lat) == (10.013_333_33, 0.01)));
}

#[test]
fn where_spat_and_start_record_select_whole_features() {
    let scratch = Scratch::new();
    write_fields(&scratch, 9);
    convert(&scratch, "-t_srs EPSG:32632 utm.gpkg fields.csv");
    for (number, source) in ["fields.csv", "utm.gpkg"].into_iter().enumerate() {
        let selected = |folder: &str, options: &[&str], right: &[&str]| {
            let folder = &format!("{folder}{number}");
            scratch.run("ogr-decode", &[options, &["--area-type-column", "kind", folder, source]].concat()).succeeds();
            assert_eq!(area_types(&scratch, folder), right);
            assert_near(square_degrees(&scratch, folder), right.len() as f64 * 1e-6, 1e-4);
        };
        selected("where", &["--where", "kind = 'Rock'"], &["Rock"; 3]);
        selected(
            "spat",
            &["--spat", "0", "0", "1", "1", "--spat", "10.0025", "-1", "10.004", "0.0101"],
            &["Rock", "Lake"],
        );
        selected("world", &["--spat", "-180", "-90", "180", "90", "--start-record", "7"], &["Rock", "Lake"]);
    }
}

#[test]
fn bad_usage_exits_2_and_writes_nothing() {
    let scratch = Scratch::new();
    write_fields(&scratch, 1);
    for words in
        ["--texture-line", "--line-width -3 work", "--line-width wide work", "--rules osm --area-type Lake work", ""]
    {
        scratch.line(&format!("ogr-decode {words} fields.csv")).fails(2, &[]);
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let scratch = Scratch::new();
    write_fields(&scratch, 12_000);
    for threads in [1, 5] {
        scratch
            .line(&format!("ogr-decode --threads {threads} --area-type-column kind work{threads} fields.csv"))
            .succeeds();
    }
    scratch.assert_same("work5", "work1");
}
