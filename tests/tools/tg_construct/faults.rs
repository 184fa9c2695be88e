//! Bad input is named, and fails only the tiles that need it.

use super::scenery::Scenery;
use super::work::{TILE, Work, hills, rectangle, tiles};

const FOLDER: &str = "e010n10/e010n12";

#[test]
fn a_damaged_file_fails_its_tile_and_the_neighbour_and_no_other() {
    let sides = [10.0, 12.0, 10.5, 12.125];
    let work = Work::with_land(sides, hills);
    let polygons = tg_core::polygon::files_of(&work.path("work/Cover"), tiles(TILE)[0]).unwrap().remove(0);
    let [grid, fit] =
        ["arr.gz", "fit.gz"].map(|extension| work.path(format!("work/Ground/{FOLDER}/3119488.{extension}")));
    for (output, path) in [("a", grid), ("b", fit), ("c", polygons)] {
        let whole = std::fs::read(&path).unwrap();
        work.write(&path, &whole[..whole.len() / 2]);
        work.construct(sides, output, "")
            .fails(1, &[path.file_name().unwrap().to_str().unwrap(), "tile 3119488", "tile 3119489"]);
        assert_eq!(Scenery::read(&work.path(output)).tiles, tiles(sides)[2..]);
        work.write(&path, whole);
    }
}

#[test]
fn an_unknown_area_type_is_named_with_its_file() {
    let work = Work::new();
    work.area("Grasland", &rectangle([10.02, 12.02, 10.03, 12.03]));
    work.construct(TILE, "out", "").fails(1, &["\"Grasland\"", "3119488.1"]);
    assert!(work.tree("out").is_empty());
}

#[test]
fn faults_in_the_priorities_are_named_with_their_line() {
    let work = Work::with_land(TILE, hills);
    for (text, words) in [
        ("Default\nOcean\nLake\nOcean ocean\n", "line 3: the area type Lake has no class"),
        ("Default\nSea\nOcean ocean\n", "line 2: Sea"),
        ("# nothing\n", "must start with two area types"),
    ] {
        work.write("order.txt", text);
        work.construct(TILE, "out", "--priorities=order.txt").fails(1, &["order.txt", words]);
    }
    work.construct(TILE, "out", "--priorities=absent.txt").fails(1, &["absent.txt"]);
}

#[test]
fn an_object_that_is_missing_damaged_or_elsewhere_fails_its_tile() {
    let work = Work::with_land(TILE, hills);
    work.write(format!("work/AirportObj/{FOLDER}/XBAD.btg.gz"), "not a model");
    work.write("work/AirportObj/e010n10/XOUT.btg.gz", "not beside the list");
    for (name, words) in
        [("XAAA.btg", "XAAA.btg.gz is missing"), ("XBAD.btg", "XBAD.btg.gz"), ("../XOUT.btg", "3119488.ind: line 1")]
    {
        work.write(format!("work/AirportObj/{FOLDER}/3119488.ind"), format!("OBJECT {name}\n"));
        work.construct(TILE, "out", "").fails(1, &[words]);
        assert!(work.tree("out").is_empty());
    }
}

#[test]
fn stray_files_in_a_load_directory_are_not_read() {
    let work = Work::with_land(TILE, hills);
    work.construct(TILE, "clean", "").succeeds();
    for name in ["3119488.stg", "3119488.1.bak", ".3119488.7.part", "notes.txt"] {
        work.write(format!("work/Cover/{FOLDER}/{name}"), "stray");
    }
    work.construct(TILE, "out", "").succeeds();
    work.assert_same("out", "clean");
}

#[test]
fn a_run_needs_a_tile_or_a_box_and_an_output_that_can_be_written() {
    let work = Work::with_land(TILE, hills);
    work.line("tg-construct Cover").fails(2, &["--tile-id"]);
    work.line("tg-construct --tile-id=942052 Cover").fails(2, &["942052"]);
    work.construct([11.0, 12.0, 10.0, 13.0], "out", "").fails(2, &["make no box"]);
    work.write("out", "a file, not a folder");
    work.construct(TILE, "out", "").fails(1, &["3119488.btg.gz", "cannot write"]);
}

#[test]
fn the_flags_for_a_land_cover_raster_say_that_they_have_no_effect() {
    let work = Work::with_land(TILE, |_, _| 100.0);
    work.construct(TILE, "plain", "").succeeds();
    for flag in ["--usgs-map", "--cover"] {
        let said = work.construct(TILE, "out", &format!("{flag}=absent")).succeeds().stderr;
        assert!(said.contains(&format!("{flag} has no effect")), "{said}");
        work.assert_same("out", "plain");
    }
}
