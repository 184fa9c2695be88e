//! The heights of the sea, lakes, roads and plain ground.

use tg_core::geodesy::{EnuFrame, LonLat};
use tg_core::polygon::{self, Polygon, Ring, Texture};

use super::work::{TILE, TWO_TILES, Work, grown, hills, rectangle, tiles};
use crate::support::assert_near;

/// Rises 1,200 m in a degree to the east, from 500 m.
fn ramp(lon: f64, _lat: f64) -> f64 {
    500.0 + (lon - 10.0) * 1200.0
}

#[test]
fn the_sea_is_at_zero_and_land_may_lie_below_it() {
    let work = Work::new();
    work.ground(TWO_TILES, |_, _| -40.0);
    work.area("Default", &rectangle([10.02, 12.02, 10.125, 12.1]));
    work.area("Default", &rectangle([10.2, 12.02, 10.21, 12.03]));
    let scenery = work.build(TWO_TILES, "");
    let (low, high) = scenery.heights("Ocean");
    assert!(low > -0.002 && high < 0.002, "{low} {high}");
    assert_near(scenery.heights("Default").0, -40.0, 0.002);
}

#[test]
fn a_lake_through_five_tiles_has_one_level_also_when_each_is_built_alone() {
    let sides = [10.0, 12.0, 10.625, 12.125];
    let work = Work::with_land(sides, ramp);
    work.area("Lake", &rectangle([10.05, 12.05, 10.575, 12.06]));
    work.road("Road", 20.0, &[(10.2, 12.01), (10.21, 12.1)]);
    let (low, high) = work.build(sides, "").heights("Lake");
    assert_near(high, low, 0.003);
    assert_near(low, ramp(10.3125, 0.0), 20.0);
    for bucket in tiles(sides) {
        work.line(&format!(
            "tg-construct --work-dir=work --share-dir={bucket} --output-dir=alone --tile-id={bucket} Ground Cover"
        ))
        .succeeds();
    }
    work.assert_same("alone", "out");
}

#[test]
fn separate_lakes_have_their_own_levels() {
    let work = Work::with_land(TILE, ramp);
    work.area("Lake", &rectangle([10.02, 12.05, 10.021, 12.051]));
    work.area("Lake", &rectangle([10.1, 12.05, 10.101, 12.051]));
    let (low, high) = work.build(TILE, "").heights("Lake");
    assert_near(low, 524.6, 1.0);
    assert_near(high, 620.6, 1.0);
}

#[test]
fn a_lagoon_is_at_sea_level() {
    let work = Work::new();
    work.ground(TILE, |_, _| 4.0);
    work.area("Default", &rectangle([10.02, 12.02, 10.1, 12.1]));
    work.area("Lake", &rectangle([10.05, 12.05, 10.11, 12.06]));
    assert_near(work.build(TILE, "").heights("Lake").1, 0.0, 0.002);
}

#[test]
fn roads_and_streams_on_a_steep_hillside_are_level_sideways_also_at_tile_borders() {
    // Rises by half a metre for each metre to the north.
    let hillside = |_lon: f64, lat: f64| 100.0 + (lat - 12.0) * 55_311.0;
    let work = Work::with_land(TWO_TILES, hillside);
    work.road("Road", 12.0, &[(10.1, 12.05), (10.12, 12.05), (10.15, 12.05)]);
    work.road("Stream", 30.0, &[(10.1, 12.07), (10.15, 12.07)]);
    work.area("Town", &[(10.11, 12.04), (10.13, 12.04), (10.123, 12.08)]);
    let scenery = work.build(TWO_TILES, "");
    for (material, lat) in [("Road", 12.05), ("Stream", 12.07)] {
        for [a, b, c] in scenery.triangles(material) {
            let normal = (b.point - a.point).cross(c.point - a.point).unit();
            let tilt = normal.dot(EnuFrame::new(a.position.place).direction(0.0, 1.0, 0.0));
            assert!(tilt.abs() < 0.06, "{material} tilts by {tilt} at {:?}", a.position);
            // A strip's end leans to one bank, whichever the diagonal of its last quadrilateral leads to.
            let is_end = (a.position.place.lon - 10.125).abs() > 0.0249;
            assert_near(a.position.height, hillside(0.0, lat), if is_end { 2.5 } else { 1.2 });
        }
    }
}

#[test]
fn a_long_edge_follows_the_hills() {
    let work = Work::with_land(TILE, hills);
    work.area("Town", &rectangle([9.99, 11.99, 10.135, 12.0501]));
    let scenery = work.build(TILE, "");
    let sides = scenery
        .triangles("Town")
        .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|side| side.map(|corner| corner.position));
    let on_edge: Vec<_> = sides.filter(|side| side.iter().all(|end| (end.place.lat - 12.0501).abs() < 1e-7)).collect();
    assert!(!on_edge.is_empty());
    for [from, to] in on_edge {
        assert_near((from.height + to.height) / 2.0, hills((from.place.lon + to.place.lon) / 2.0, 12.0501), 9.0);
    }
}

#[test]
fn a_cliff_keeps_the_ground_on_each_side_apart() {
    // The step lies between the samples at 10.05 and 10.050833.
    let work = Work::with_land(TILE, |lon, _| if lon < 10.0504 { 100.0 } else { 300.0 });
    work.area("Town", &rectangle([10.0501, 12.05, 10.0503, 12.0503]));
    assert_near(work.build(TILE, "").heights("Town").1, 172.0, 0.1);

    let line =
        Ring { points: [12.01, 12.1].map(|lat| LonLat::new(10.0504, lat).at_height(0.0)).into(), is_hole: false };
    let cliff = Polygon::new("Cliffs".into(), vec![line], Texture::Geographic { centre_lat: 0.0 });
    polygon::write(&tiles(TILE)[0].file(&work.path("work/Ground"), "1.cliffs"), &[cliff]).unwrap();
    assert_near(work.build(TILE, "").heights("Town").1, 100.0, 0.1);
}

#[test]
fn land_without_elevation_is_reported_by_tile_and_open_sea_is_not() {
    let work = Work::new();
    work.ground(TILE, hills);
    work.area("Default", &rectangle(grown(TWO_TILES, -0.01)));
    work.area("Lake", &rectangle([10.3, 12.05, 10.31, 12.06]));
    let said = work.construct([10.0, 12.0, 10.375, 12.125], "out", "").succeeds().stderr;
    let reported: Vec<_> = said.lines().filter(|line| line.contains("no elevation")).collect();
    assert!(matches!(reported[..], [line] if line.contains("3119489")), "{said}");
}

#[test]
fn neither_a_gap_under_a_lake_nor_a_bridge_along_a_tile_border_parts_it() {
    let work = Work::new();
    work.ground(TWO_TILES, ramp);
    work.area("Grassland", &rectangle([9.99, 11.99, 10.1, 12.135]));
    work.area("DryCrop", &rectangle([10.100_002, 11.99, 10.26, 12.135]));
    work.area("Lake", &rectangle([10.05, 12.05, 10.2, 12.06]));
    work.road("Road", 12.0, &[(10.125, 12.01), (10.125, 12.1)]);
    let (low, high) = work.build(TWO_TILES, "").heights("Lake");
    assert_near(high, low, 0.003);
}
