//! Rivers run downhill.

use super::scenery::Scenery;
use super::work::{TILE, TWO_TILES, Work, rectangle};
use crate::support::assert_near;

/// The latitude of the valley.
const VALLEY: f64 = 12.06;

/// Falls 1% to the east.
fn floor(lon: f64) -> f64 {
    500.0 - (lon - 10.0) * 1090.0
}

/// From 1 at `centre` to 0 at 200 m from it.
fn bump(lon: f64, centre: f64) -> f64 {
    (1.0 - (lon - centre).abs() / 0.0018).max(0.0)
}

/// The valley, with sides of 20% and a hump or a pit of some metres at each of some longitudes.
fn valley(flaws: &[(f64, f64)]) -> impl Fn(f64, f64) -> f64 {
    move |lon, lat| {
        let flaws: f64 = flaws.iter().map(|&(centre, metres)| metres * bump(lon, centre)).sum();
        floor(lon) + flaws + 22_000.0 * (lat - VALLEY).abs()
    }
}

/// A place every 54 m or so.
fn course(west: f64, east: f64, lat: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let steps = ((east - west) / 0.0005).round() as u32;
    (0..=steps)
        .map(|step| west + (east - west) * f64::from(step) / f64::from(steps))
        .map(|lon| (lon, lat(lon)))
        .collect()
}

fn area_around(course: &[(f64, f64)], half_width: f64) -> Vec<(f64, f64)> {
    let bank = |aside: f64| course.iter().map(move |&(lon, lat)| (lon, lat + aside));
    bank(-half_width).chain(bank(half_width).rev()).collect()
}

#[track_caller]
fn assert_downhill(scenery: &Scenery, course: &[(f64, f64)]) {
    let mut lowest = f64::INFINITY;
    for &(lon, lat) in course {
        let height = scenery.height_at(lon, lat);
        assert!(height < lowest + 0.1, "it climbs from {lowest} to {height} at {lon} {lat}");
        lowest = lowest.min(height);
    }
}

#[test]
fn a_river_loses_its_humps_and_pits_also_on_a_border_and_keeps_its_height_elsewhere() {
    let flaws = [(10.05, 20.0), (10.08, -15.0), (10.125, 20.0), (10.2, 12.0), (10.227, -10.0)];
    let course = course(10.02, 10.23, |_| VALLEY);
    for kind in ["line", "line drawn upstream", "area", "plain water"] {
        let work = Work::with_land(TWO_TILES, valley(&flaws));
        match kind {
            "line" => work.road("Stream", 10.0, &course),
            "line drawn upstream" => work.road("Stream", 10.0, &Vec::from_iter(course.iter().copied().rev())),
            "area" => work.area("Watercourse", &area_around(&course, 0.000_05)),
            _ => work.area("Lake", &area_around(&course, 0.000_05)),
        }
        let scenery = work.build(TWO_TILES, "");
        assert_downhill(&scenery, &course);
        for lon in [10.03, 10.065, 10.1, 10.14, 10.21] {
            assert_near(scenery.height_at(lon, VALLEY), floor(lon) + 1.0, 1.0);
        }
        // Least squares leave the water between the foot and the top of a hump, and nearer the foot.
        assert_near(scenery.height_at(10.125, VALLEY), floor(10.125) + 6.0, 4.0);
        work.assert_same_alone(TWO_TILES);
    }
}

#[test]
fn a_river_that_winds_along_a_border_runs_downhill() {
    let (sides, border) = ([10.0, 12.0, 10.125, 12.25], 12.125);
    let work = Work::with_land(sides, |lon, _| floor(lon) + 6.0 * (lon * 1100.0).sin());
    let course = course(10.02, 10.1, |lon| border + 0.001 * (lon * 700.0).sin());
    work.road("Stream", 10.0, &course);
    assert_downhill(&work.build(sides, ""), &course);
}

#[test]
fn a_bridge_does_not_dam_the_river() {
    let work = Work::with_land(TILE, valley(&[(10.06, 15.0)]));
    let course = course(10.02, 10.1, |_| VALLEY);
    work.road("Stream", 8.0, &course);
    work.road("Freeway", 40.0, &[(10.06, 12.05), (10.06, 12.059), (10.06, 12.061), (10.06, 12.07)]);
    assert_downhill(&work.build(TILE, ""), &course);
}

#[test]
fn the_ground_beside_a_lowered_river_goes_down_with_it() {
    let work = Work::with_land(TWO_TILES, valley(&[(10.06, 25.0), (10.125, 25.0)]));
    work.road("Stream", 10.0, &course(10.02, 10.2, |_| VALLEY));
    work.road("Road", 8.0, &course(10.02, 10.2, |_| VALLEY + 0.000_12));
    let scenery = work.build(TWO_TILES, "");
    for (lon, tilt) in [(10.06, 0.5), (10.125, 1.1)] {
        let [water, near, far] = [0.0, 0.000_09, 0.000_15].map(|north| scenery.height_at(lon, VALLEY + north));
        assert!(water < floor(lon) + 15.0 && near - water < 4.0 && (far - near).abs() < tilt, "{water} {near} {far}");
    }
}

#[test]
fn a_canal_over_a_hill_or_a_long_rise_digs_no_gorge() {
    // A steep hill of 150 m, and a rise of 25 m over 5 km.
    for (metres, half_width) in [(150.0, 0.005), (25.0, 0.045)] {
        let hill = |lon: f64| 100.0 + metres * (1.0 - (lon - 10.06).abs() / half_width).max(0.0);
        let work = Work::with_land(TILE, |lon, _| hill(lon));
        work.road("Canal", 10.0, &course(10.01, 10.11, |_| VALLEY));
        let scenery = work.build(TILE, "");
        for lon in [10.015, 10.04, 10.0575, 10.0625, 10.08, 10.105] {
            assert_near(scenery.height_at(lon, VALLEY), hill(lon), 1.5);
        }
    }
}

#[test]
fn a_river_is_no_lower_than_the_lake_that_it_feeds_and_no_higher_than_the_one_that_it_leaves() {
    let work = Work::with_land(TILE, |lon, _| match lon {
        10.05..10.07 => 300.0,
        _ => 300.0 - (lon - 10.06) * 500.0 - 20.0 * bump(lon, 10.047) + 20.0 * bump(lon, 10.073),
    });
    let course = course(10.02, 10.1, |_| VALLEY);
    work.road("Stream", 10.0, &course);
    work.area("Lake", &rectangle([10.051, 12.05, 10.069, 12.07]));
    let scenery = work.build(TILE, "");
    assert_near(scenery.heights("Lake").0, 300.0, 0.003);
    assert_downhill(&scenery, &course);
}
