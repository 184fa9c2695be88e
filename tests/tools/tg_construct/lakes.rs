//! The levels of lakes.

use super::work::{TILE, TWO_TILES, Work, rectangle};
use crate::support::assert_near;

/// Rises 1,200 m in a degree to the east, from 500 m.
fn ramp(lon: f64, _lat: f64) -> f64 {
    500.0 + (lon - 10.0) * 1200.0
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
    work.assert_same_alone(sides);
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

fn disc(lon: f64, lat: f64, radius: f64) -> Vec<(f64, f64)> {
    let turns = (0..64).map(|step| (f64::from(step) * std::f64::consts::TAU / 64.0).sin_cos());
    turns.map(|(sin, cos)| (lon + radius * cos, lat + radius * sin)).collect()
}

#[test]
fn a_lake_over_its_bed_stands_at_its_shore_in_every_tile() {
    for depth in [6.0, 200.0] {
        let work = Work::with_land(TWO_TILES, |lon, lat| {
            let radius = (lon - 10.11).hypot(lat - 12.06) / 0.04;
            176.0 + if radius < 1.0 { depth * (radius * radius - 1.0) } else { 20.0 * (radius - 1.0) }
        });
        work.area("Lake", &disc(10.11, 12.06, 0.04));
        // Another map has a part of the same lake.
        work.area("Pond", &disc(10.1, 12.06, 0.01));
        let scenery = work.build(TWO_TILES, "");
        for (low, high) in ["Lake", "Pond"].map(|material| scenery.heights(material)) {
            // The grid rounds off the brink of the deep basin.
            assert_near(low, 176.0, 0.5 + depth / 100.0);
            assert_near(high, low, 0.003);
        }
    }
}

#[test]
fn a_lake_that_the_data_shows_flat_keeps_that_height_between_steep_banks() {
    let work = Work::with_land(TILE, |lon, lat| 300.0 + 30_000.0 * ((lon - 10.06).hypot(lat - 12.06) - 0.02).max(0.0));
    work.area("Lake", &disc(10.06, 12.06, 0.0202));
    assert_near(work.build(TILE, "").heights("Lake").1, 300.0, 0.003);
}

#[test]
fn reservoirs_that_touch_at_a_dam_keep_their_levels_right_up_to_it() {
    // The dam lies within a tile, on a border, and across one. In the last case a second map has both as one water.
    for (dam, lat, has_fringe) in [(10.06, 12.06, false), (10.125, 12.06, false), (10.06, 12.125, true)] {
        let sides = if has_fringe { [10.0, 12.0, 10.125, 12.25] } else { TWO_TILES };
        let work = Work::with_land(sides, |lon, north| {
            (if lon < dam { 400.0 } else { 300.0 }) + if (north - lat).abs() > 0.007 { 60.0 } else { 0.0 }
        });
        work.area("Lake", &rectangle([dam - 0.04, lat - 0.005, dam, lat + 0.005]));
        work.area("Lake", &rectangle([dam, lat - 0.005, dam + 0.03, lat + 0.005]));
        if has_fringe {
            work.area("Reservoir", &rectangle([dam - 0.04, lat - 0.0051, dam + 0.03, lat + 0.0051]));
        }
        let scenery = work.build(sides, "");
        for (east, level) in [(-0.03, 400.0), (-0.0003, 400.0), (0.0003, 300.0), (0.02, 300.0)] {
            assert_near(scenery.height_at(dam + east, lat + 0.001), level, 0.01);
        }
        work.assert_same_alone(sides);
    }
}

#[test]
fn a_lake_stays_level_and_the_river_in_its_polygon_climbs_the_valley() {
    let ground =
        |lon: f64, lat: f64| 200.0 + 2000.0 * (lon - 10.05).max(0.0) + 500.0 * ((lat - 12.06).abs() - 0.02).max(0.0);
    let work = Work::with_land(TILE, ground);
    let bank = |lat: f64| (0..=30).map(move |step| (10.05 + 0.002 * f64::from(step), lat));
    let lake = [(10.05, 12.08), (10.01, 12.08), (10.01, 12.04), (10.05, 12.04)];
    work.area("Lake", &Vec::from_iter(lake.into_iter().chain(bank(12.0595)).chain(bank(12.0605).rev())));
    let scenery = work.build(TILE, "");
    assert_near(scenery.height_at(10.03, 12.07), 200.0, 0.01);
    assert_near(scenery.height_at(10.09, 12.06), 280.0, 2.0);
}

#[test]
fn a_long_narrow_lake_in_noisy_data_is_level() {
    let work = Work::with_land(TWO_TILES, |lon, lat| 500.0 + 4.0 * (lon * 2900.0).sin() + 9000.0 * (lat - 12.06).abs());
    work.area("Lake", &rectangle([10.05, 12.059, 10.2, 12.061]));
    let (low, high) = work.build(TWO_TILES, "").heights("Lake");
    assert_near(high, low, 0.003);
}
