//! The level of the sea, and land over its bed.

use super::work::{TILE, TWO_TILES, Work, rectangle};
use crate::support::assert_near;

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
fn a_lagoon_is_at_sea_level() {
    let work = Work::new();
    work.ground(TILE, |_, _| 4.0);
    work.area("Default", &rectangle([10.02, 12.02, 10.1, 12.1]));
    work.area("Lake", &rectangle([10.05, 12.05, 10.11, 12.06]));
    assert_near(work.build(TILE, "").heights("Lake").1, 0.0, 0.002);
}

#[test]
fn a_cove_on_a_steep_shore_is_at_sea_level() {
    let work = Work::new();
    work.ground(TILE, |_, _| 40.0);
    work.area("Default", &rectangle([10.02, 12.02, 10.1, 12.1]));
    work.area("Lake", &rectangle([10.0995, 12.05, 10.11, 12.0505]));
    assert_near(work.build(TILE, "").heights("Lake").1, 0.0, 0.002);
}

/// Land at 10 m east of `coast`, and a sea bed at about -60 m west of it.
fn shelf(coast: f64) -> impl Fn(f64, f64) -> f64 {
    move |lon, lat| if lon > coast { 10.0 } else { -60.0 + 5.0 * (lat * 500.0).sin() }
}

#[test]
fn land_over_the_sea_bed_makes_no_trench_even_where_the_sea_is_in_the_next_tile() {
    for shore in [10.058, 10.124] {
        let work = Work::new();
        work.ground(TWO_TILES, shelf(shore + 0.004));
        work.area("Default", &rectangle([shore, 11.99, 10.26, 12.135]));
        work.road("Road", 10.0, &[(shore + 0.002, 12.01), (shore + 0.002, 12.1)]);
        let scenery = work.build(TWO_TILES, "");
        for material in ["Default", "Road", "Ocean"] {
            assert_near(scenery.heights(material).0, 0.0, 0.003);
        }
        work.assert_same_alone(TWO_TILES);
    }
}

#[test]
fn an_inlet_and_a_river_mouth_over_the_sea_bed_lie_at_sea_level() {
    let work = Work::new();
    work.ground(TILE, shelf(10.1));
    work.area("Default", &rectangle([10.09, 11.99, 10.135, 12.135]));
    work.area("Default", &rectangle([10.03, 12.045, 10.09, 12.065]));
    work.area("Lake", &rectangle([10.02, 12.05, 10.095, 12.06]));
    work.area("Watercourse", &rectangle([10.08, 12.09, 10.098, 12.092]));
    let scenery = work.build(TILE, "");
    for (low, high) in ["Lake", "Watercourse"].map(|material| scenery.heights(material)) {
        assert!(low > -0.003 && high < 0.003, "{low} {high}");
    }
}

#[test]
fn a_polder_stays_below_the_sea() {
    let work = Work::new();
    work.ground(TILE, |lon, _| if lon > 10.062 { -6.0 } else { 0.0 });
    work.area("Default", &rectangle([10.06, 11.99, 10.135, 12.135]));
    work.area("Town", &rectangle([10.064, 12.05, 10.07, 12.06]));
    let scenery = work.build(TILE, "");
    assert_near(scenery.heights("Town").1, -6.0, 0.003);
    assert_near(scenery.heights("Ocean").0, 0.0, 0.003);
}

#[test]
fn a_sea_that_the_data_shows_below_zero_lies_below_its_shore() {
    let work = Work::new();
    work.ground(TWO_TILES, |_, lat| if lat > 12.06 { -70.0 } else { -72.0 });
    work.area("Default", &rectangle([9.99, 12.061, 10.26, 12.135]));
    work.area("Lake", &rectangle([10.1, 12.05, 10.15, 12.08]));
    let scenery = work.build(TWO_TILES, "");
    for (low, high) in ["Ocean", "Lake"].map(|material| scenery.heights(material)) {
        assert!(low > -72.003 && high < -71.997, "{low} {high}");
    }
    assert_near(scenery.heights("Default").1, -70.0, 0.003);
}

#[test]
fn the_caspian_has_its_level_over_its_bed_and_in_tiles_without_land() {
    let (sides, work) = ([50.0, 40.0, 50.5, 40.125], Work::new());
    work.ground(sides, |lon, _| -28.0 - (lon - 50.1) * 1000.0);
    work.area("Default", &rectangle([49.99, 39.99, 50.1, 40.135]));
    let (low, high) = work.build(sides, "").heights("Ocean");
    assert!(low > -28.003 && high < -27.997, "{low} {high}");
}
