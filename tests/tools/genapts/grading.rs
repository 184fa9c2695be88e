//! The choice of an airport's surface: level, at its stated elevation, or as steep as an altiport.

use super::built::Built;
use super::field::{FIELD, Work, Xy};
use crate::support::assert_near;

/// The heights of the runway's western end, middle and eastern end.
fn profile(built: &Built) -> [f64; 3] {
    [-500.0, 0.0, 500.0].map(|east| built.ground([east, 0.0]).1.height)
}

#[track_caller]
fn assert_profile(work: &Work, right: [f64; 3], tolerance: f64) {
    profile(&work.model(FIELD)).into_iter().zip(right).for_each(|(found, right)| assert_near(found, right, tolerance));
}

#[test]
fn a_row_or_an_option_makes_an_airport_level() {
    let work = Work::new();
    work.terrain_in_metres(FIELD, |[east, _]| 700.0 + 0.015 * east);
    for (row, options, right) in [
        ("1302 flatten 1\n", "", [700.0; 3]),
        ("1302 flatten 0\n", "", [692.5, 700.0, 707.5]),
        ("", "--airport=xaaa --flat", [700.0; 3]),
        ("", "--airport=XAAA --height=710", [702.5, 710.0, 717.5]),
        ("1302 flatten 1\n", "--airport=XAAA --height=650", [650.0; 3]),
    ] {
        work.genapts(&[FIELD.rows(&[row.to_owned(), FIELD.runway()])], options).succeeds();
        assert_profile(&work, right, 0.4);
    }
    work.genapts(&[FIELD.usual()], "--flat").fails(2, &["--airport"]);
}

#[test]
fn the_stated_elevation_stands_in_for_sea_bed_sea_and_voids() {
    for data in [-60.0, 0.0, f64::from(i16::MIN)] {
        let work = Work::new();
        work.terrain_in_metres(FIELD, |[east, _]| if east < 2000.0 { data } else { 400.0 });
        let said = work.genapts(&[FIELD.usual()], "").succeeds().stderr;
        assert!(said.contains("airport XAAA: the elevation data has sea or voids under it"), "{said}");
        assert_profile(&work, [30.48; 3], 0.01);
    }
}

#[test]
fn an_airport_stated_at_0_is_not_sunk_into_a_void_in_high_ground() {
    let work = Work::new();
    work.terrain_in_metres(FIELD, |[east, north]| if east.hypot(north) < 900.0 { i16::MIN.into() } else { 400.0 });
    work.genapts(&[FIELD.usual().replace("1 100 ", "1 0 ")], "").succeeds();
    assert_profile(&work, [400.0; 3], 0.1);
}

#[test]
fn a_runway_that_runs_out_over_the_sea_bed_stays_dry() {
    let work = Work::new();
    work.terrain_in_metres(FIELD, |[east, _]| if east < 0.0 { 3.0 } else { -80.0 });
    work.genapts(&[FIELD.usual().replace("1 100 ", "1 10 ")], "").succeeds();
    assert_profile(&work, [3.0; 3], 0.3);
}

#[test]
fn land_below_sea_level_is_followed_if_the_airport_is_stated_there() {
    let work = Work::new();
    work.terrain_in_metres(FIELD, |[east, _]| -60.0 + 0.01 * east);
    work.genapts(&[FIELD.usual().replace("1 100 ", "1 -190 ")], "").succeeds();
    assert_profile(&work, [-65.0, -60.0, -55.0], 0.5);
}

#[test]
fn an_altiport_keeps_its_slope_on_request_and_is_warned_of_otherwise() {
    let work = Work::new();
    work.terrain_in_metres(FIELD, |[east, north]| 2000.0 + 0.12 * east + 0.1 * north);
    let airports = [FIELD.rows(&[FIELD.runway()])];
    let said = work.genapts(&airports, "").succeeds().stderr;
    assert!(said.contains("airport XAAA: the slope limit of 0.02 puts a runway up to 5"), "{said}");
    assert_profile(&work, [1992.0, 2000.0, 2008.0], 2.0);
    for options in ["--altiports", "--max-slope=0.2"] {
        let said = work.genapts(&airports, options).succeeds().stderr;
        assert!(!said.contains("warning:"), "{said}");
        assert_profile(&work, [1940.0, 2000.0, 2060.0], 1.5);
        let [south, north] = [-15.0, 15.0].map(|north| work.model(FIELD).ground([0.0, north]).1.height);
        assert!((north - south) / 30.0 <= 0.03, "{options} tilts it from {south} to {north} m");
    }
}

#[test]
fn a_cliff_under_a_runway_makes_no_altiport() {
    let work = Work::new();
    work.terrain_in_metres(FIELD, |[east, _]: Xy| if east < 300.0 { 500.0 } else { 400.0 });
    let [west, _, east] = profile(&work.build(FIELD, &[FIELD.runway()], "--altiports"));
    assert!((west - east).abs() <= 20.0, "{west} to {east} m");
}
