//! Tiles meet each other, airports and existing scenery.

use tg_core::geodesy::EnuFrame;

use super::scenery::Scenery;
use super::work::{Sides, TILE, TWO_TILES, Work, grown, hills, rectangle, scatter, tiles};
use crate::support::assert_near;

fn assert_pure(sides: Sides, seed: u64) {
    let work = Work::with_land(sides, hills);
    scatter(&work, sides, seed);
    let scenery = work.build(sides, "--threads=3");
    assert!(scenery.joints().count() > 10);
    for [one, other] in scenery.joints().filter(|[one, _]| one.position.place.lat.abs() < 89.999) {
        assert!(one.normal.dot(other.normal) > 0.9999, "normals differ at {:?}", one.position);
    }
    work.assert_same_alone(sides);
}

#[test]
fn tiles_built_alone_equal_those_built_together_and_meet() {
    for seed in 0..4 {
        assert_pure([10.0, -0.125, 10.25, 0.125], seed);
    }
}

#[test]
fn tiles_meet_where_their_width_changes() {
    assert_pure([10.0, 21.875, 10.5, 22.125], 4);
    assert_pure([-70.5, -62.125, -70.0, -61.875], 5);
}

#[test]
fn tiles_meet_across_longitude_180() {
    assert_pure([179.875, -17.0, 180.125, -16.75], 6);
}

#[test]
fn tiles_meet_at_the_pole() {
    assert_pure([0.0, -90.0, 24.0, -89.75], 7);
}

#[test]
fn a_box_may_run_from_the_far_east_to_the_far_west() {
    let work = Work::with_land([179.875, -17.0, 180.125, -16.875], hills);
    work.construct([179.875, -17.0, -179.875, -16.875], "out", "").succeeds();
    assert_eq!(Scenery::read(&work.path("out")).tiles.len(), 2);
}

#[test]
fn normals_on_a_border_lean_as_the_ground_does() {
    let work = Work::with_land(grown(TWO_TILES, 0.125), |lon, _| 3000.0 + (lon - 10.0) * 10_888.0);
    for [corner, _] in work.build(TWO_TILES, "").joints() {
        assert_near(corner.normal.dot(EnuFrame::new(corner.position.place).direction(1.0, 0.0, 0.0)), -0.0995, 0.015);
    }
}

#[test]
fn a_share_directory_changes_nothing_even_when_it_is_stale_or_damaged() {
    let work = Work::with_land(TWO_TILES, hills);
    work.build(TWO_TILES, "");
    work.area("Lake", &rectangle([10.125, 12.05, 10.2, 12.06]));
    work.construct(TWO_TILES, "clean", "").succeeds();
    work.build(TWO_TILES, "");
    work.assert_same("out", "clean");
    for (path, mut bytes) in work.tree("share-out") {
        bytes[40] ^= 0x55;
        work.write(work.path("share-out").join(path), bytes);
    }
    work.build(TWO_TILES, "");
    work.assert_same("out", "clean");
}

#[test]
fn new_tiles_meet_scenery_that_was_made_from_other_data() {
    let all = [10.0, 12.0, 10.25, 12.25];
    let old = Work::with_land(all, |lon, lat| hills(lat, lon) + 70.0);
    scatter(&old, all, 8);
    old.build(TILE, "");

    let work = Work::with_land(all, hills);
    scatter(&work, all, 9);
    let matching = format!("--match-dir={}", old.path("out").display());
    for sides in [[10.125, 12.0, 10.25, 12.25], [10.0, 12.125, 10.125, 12.25]] {
        work.construct(sides, "out", &matching).succeeds();
    }
    for (path, bytes) in old.tree("out") {
        work.write(work.path("out").join(path), bytes);
    }
    let scenery = Scenery::read(&work.path("out"));
    assert_eq!(scenery.tiles, tiles(all));
    scenery.assert_watertight();
}

#[test]
fn a_tile_built_again_meets_a_neighbour_with_vertices_millimetres_from_the_border() {
    let work = Work::with_land(TWO_TILES, hills);
    for steps in [1.0, 2.0, 3.0] {
        let (inside, lat) = (10.125 + steps * 1e-8, 12.0 + steps * 0.03);
        work.area("Lake", &rectangle([inside, lat, 10.14, lat + 0.01]));
        work.area("Town", &rectangle([10.11, lat + 0.01 + steps * 1e-8, 10.14, lat + 0.02]));
    }
    work.area("Lake", &rectangle([10.125, 12.000_000_02, 10.14, 12.01]));
    work.build(TWO_TILES, "");
    for (path, bytes) in work.tree("out") {
        work.write(work.path("new").join(path), bytes);
    }
    work.construct(TILE, "new", "--match-dir=out").succeeds();
    Scenery::read(&work.path("new")).assert_watertight();
    work.line("tg-inspect check new").succeeds();
}

#[test]
fn a_new_lake_takes_the_level_of_its_existing_half() {
    let lake = rectangle([10.1, 12.05, 10.15, 12.06]);
    let (old, work) = (Work::with_land(TWO_TILES, |_, _| 200.0), Work::with_land(TWO_TILES, |_, _| 230.0));
    old.area("Lake", &lake);
    work.area("Lake", &lake);
    old.build(TILE, "");
    let scenery = work.build([10.125, 12.0, 10.25, 12.125], &format!("--match-dir={}", old.path("out").display()));
    assert_near(scenery.heights("Lake").1, 200.0, 0.003);
}

#[test]
fn an_airport_across_a_border_fills_its_hole_though_roads_run_into_it() {
    let work = Work::with_land(TWO_TILES, hills);
    let runway = "100 30 1 0 0.25 0 2 0 09 12.058 10.12 0 0 1 0 0 0 27 12.062 10.133 0 0 1 0 0 0";
    work.write("apt.dat", format!("I\n1100\n1 0 0 0 XAAA Field\n{runway}\n19 12.0601 10.1251 1 Sock\n99\n"));
    work.line("genapts --input=apt.dat --work=work --dem-path=Ground").succeeds();
    for lon in [10.121, 10.1212, 10.125, 10.13] {
        work.road("Road", 10.0, &[(lon, 12.05), (lon, 12.07)]);
    }
    work.road("Road", 8.0, &[(10.11, 12.0555), (10.14, 12.0635)]);
    let scenery = work.build(TWO_TILES, "");
    assert!(scenery.area("Grass") > 50_000.0 && scenery.area("Airport") > 50_000.0);
    let list = String::from_utf8(work.read("out/e010n10/e010n12/3119489.stg")).unwrap();
    assert!(
        list.starts_with("OBJECT_BASE 3119489.btg\nOBJECT XAAA.btg\nOBJECT_SHARED Models/Airport/windsock_lit.xml"),
        "{list}"
    );
}
