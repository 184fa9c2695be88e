//! Which material lies where.

use super::work::{TILE, TWO_TILES, Work, grown, hills, rectangle};
use crate::support::assert_near;

/// Square metres in a square of 0.01 degree at latitude 12.06: 1088.78 m by 1106.23 m.
const CELL: f64 = 1_204_440.0;

#[test]
fn the_higher_priority_takes_the_overlap_whatever_the_order_of_the_files() {
    let work = Work::with_land(TILE, hills);
    work.area("Town", &rectangle([10.03, 12.05, 10.05, 12.07]));
    work.area("Scrub", &rectangle([10.04, 12.05, 10.07, 12.07]));
    work.area("Urban", &rectangle([10.02, 12.055, 10.04, 12.065]));
    let scenery = work.build(TILE, "");
    for (material, cells) in [("Urban", 2.0), ("Town", 3.0), ("Scrub", 4.0), ("Default", 147.25)] {
        assert_near(scenery.area(material) / CELL, cells, 0.001 * cells);
    }
    assert_eq!(work.read("out/e010n10/e010n12/3119488.stg"), b"OBJECT_BASE 3119488.btg\n");
}

#[test]
fn a_lake_shows_only_on_land_and_never_on_an_island() {
    let work = Work::new();
    work.area("Default", &rectangle([10.02, 12.04, 10.06, 12.08]));
    work.area("Lake", &rectangle([10.03, 12.05, 10.08, 12.07]));
    work.area("Island", &rectangle([10.04, 12.055, 10.05, 12.065]));
    let masked = work.build(TILE, "");
    assert_near(masked.area("Lake") / CELL, 5.0, 0.01);
    assert_near(masked.area("Island") / CELL, 1.0, 0.01);
    assert_near(work.build(TILE, "--ignore-landmass").area("Lake") / CELL, 9.0, 0.01);
}

#[test]
fn a_thin_gap_is_land_even_across_tiles_and_open_to_the_sea_but_a_channel_is_water() {
    let work = Work::new();
    work.ground(TWO_TILES, |_, _| 500.0);
    // The gap widens from 0.1 m to 2 m and its sides have their vertices in different places. The channel is 11 m.
    work.area(
        "Grassland",
        &[(10.01, 12.02), (10.24, 12.02), (10.24, 12.05), (10.2, 12.05), (10.07, 12.05), (10.01, 12.05)],
    );
    work.area(
        "DryCrop",
        &[(10.01, 12.050_001), (10.1, 12.050_008), (10.24, 12.050_018), (10.24, 12.08), (10.01, 12.08)],
    );
    work.area("Scrub", &rectangle([10.01, 12.0801, 10.24, 12.1]));
    let scenery = work.build(TWO_TILES, "");
    let sea_along = |lat: f64| {
        let is_there = |corner: &super::scenery::Corner| (corner.position.place.lat - lat).abs() < 2e-4;
        scenery.triangles("Ocean").filter(|corners| corners.iter().all(is_there)).count()
    };
    assert_eq!(sea_along(12.05), 0);
    assert!(sea_along(12.08) >= 4);
}

#[test]
fn a_roads_texture_runs_along_it() {
    let work = Work::with_land(TILE, hills);
    work.road("Road", 10.0, &[(10.05, 12.02), (10.05, 12.03)]);
    let scenery = work.build(TILE, "");
    assert_near(scenery.area("Road"), 11_064.0, 20.0);
    for [a, b, c] in scenery.triangles("Road") {
        for (from, to) in [(a, b), (b, c)] {
            let (start, end) = (from.position.place, to.position.place);
            let [across, along] = [0, 1].map(|axis| f64::from(to.tex_coord[axis] - from.tex_coord[axis]));
            assert_near(across, (start.lon - end.lon) * 108_890.0 / 10.0, 0.01);
            assert_near(along, (start.lat - end.lat) * 110_623.0 / 20.0, 0.01);
        }
    }
}

#[test]
fn priorities_read_the_same_however_they_were_saved() {
    let work = Work::with_land(TILE, hills);
    work.area("Lake", &rectangle(grown(TILE, -0.05)));
    work.write("plain.txt", "Default\nOcean\nLake lake\nOcean ocean\nDefault landmass\n");
    work.construct(TILE, "plain", "--priorities=plain.txt").succeeds();
    for (name, text) in [
        (
            "windows",
            &b"\xEF\xBB\xBFDefault\r\nOcean\r\n\r\nLake\tLAKE # \xE9tang\r\nOcean ocean\r\nDefault Landmass"[..],
        ),
        ("classic", b"# order\rDefault Ocean\rLake\rlake\rOcean ocean Default landmass\r"),
    ] {
        work.write("other.txt", text);
        work.construct(TILE, name, "--priorities=other.txt").succeeds();
        work.assert_same(name, "plain");
    }
}

#[test]
fn exactly_the_tiles_of_the_box_that_have_polygons_are_written() {
    let work = Work::new();
    work.ground([10.0, 12.0, 10.5, 12.125], hills);
    work.area("Default", &rectangle([9.9, 11.9, 10.2, 12.2]));
    work.construct([10.06, 12.0, 10.5, 12.125], "out", "--nudge=1 --debug-areas=1:all --debug-areas=2:all --threads")
        .succeeds();
    let names: Vec<_> = work.tree("out").into_keys().map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, ["3119488.btg.gz", "3119488.stg", "3119489.btg.gz", "3119489.stg"]);
}

#[test]
fn the_sea_does_not_run_up_a_gap_along_a_tile_border() {
    let work = Work::new();
    work.ground(TWO_TILES, |_, _| 500.0);
    work.area("Grassland", &rectangle([9.9, 11.9, 10.124_998, 12.1]));
    work.area("DryCrop", &rectangle([10.125, 11.9, 10.3, 12.1]));
    let scenery = work.build(TWO_TILES, "");
    assert!(scenery.triangles("Ocean").flatten().all(|corner| corner.position.place.lat > 12.0999));
}

#[test]
fn a_misspelt_class_and_the_sea_that_it_leaves_are_warned_of() {
    let work = Work::with_land(TILE, hills);
    work.write("order.txt", "Default\nOcean\nOcean ocean\nDefault landmas\n");
    let said = work.construct(TILE, "out", "--priorities=order.txt").succeeds().stderr;
    assert!(said.contains("order.txt: line 4: landmas is no class") && said.contains("3119488 is all sea"), "{said}");
}
