//! Waves, fractals, fixed points and formulas, against values worked out from their definitions.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use super::{gensurf, map};
use crate::support::Scratch;

/// Expects each vertex at the even number nearest to `height` of its X and Y.
#[track_caller]
fn assert_follows(flags: &str, height: impl Fn(f64, f64) -> f64) {
    for ([x, y], found) in map(&format!("--roughness 0 {flags}")).ground() {
        let right = height(x as f64, y as f64);
        assert!((found as f64 - right).abs() <= 1.0 + 1e-9, "{found} at {x},{y}, not {right}");
    }
}

#[test]
fn waves_lie_on_the_blend_of_the_corners() {
    let flags = "--extents -100,0,700,400 --corners 0,40,-80,200 --amplitude -90 --wavelength 700";
    let base = |x: f64, y: f64| y / 10.0 + (x + 100.0) / 800.0 * (0.6 * y - 80.0);
    let sine = |distance: f64, wavelength: f64| (TAU * distance / wavelength).sin();
    assert_follows(&format!("{flags} --wave cylinder-h"), |x, y| base(x, y) - 90.0 * sine(x + 100.0, 700.0));
    assert_follows(&format!("{flags} --wave cylinder-v"), |x, y| base(x, y) - 90.0 * sine(y, 700.0));
    for (borders, length) in [("yes", 800.0), ("no", 700.0)] {
        let hills = |x, y| base(x, y) - 90.0 * sine(x + 100.0, length) * sine(y, length);
        assert_follows(&format!("{flags} --linear-borders={borders}"), hills);
    }
}

#[test]
fn a_surface_shorter_than_half_a_wave_still_has_one_hill() {
    assert_eq!(map("--divisions 2x2 --wavelength 9000 --roughness 0").heights()[4], 128);
}

#[test]
fn the_formulas_of_gensurfs_manual_work_as_typed() {
    let ripple = |x: f64, y: f64| 256.0 - x.hypot(y) / 4.0 + 128.0 * (x.hypot(y) / 128.0).sin();
    assert_follows("--formula value=256-radius/4+128*sin(radius/128)", ripple);
    for formula in ["IF(H^2+V^2<1048576,0.5*sqrt(1048576-H^2-V^2),0)", "IF(radius<1024,0.5*sqrt(1048576-radius^2),0)"] {
        let dome = |x: f64, y: f64| 0.5 * (1_048_576.0 - x * x - y * y).max(0.0).sqrt();
        assert_follows(&format!("--extents -1024,-1024,1024,1024 --formula value={formula}"), dome);
    }
    assert_follows("--extents 0,0,64,32 --formula -H/4+V*radius", |x, y| -x / 4.0 + y * (x - 32.0).hypot(y - 16.0));
}

#[test]
fn a_value_that_is_no_number_or_out_of_reach_is_named_with_its_place() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--formula 1/(H+2*V-128)").fails(1, &["H=-384, V=256", "division by zero"]);
    gensurf(&scratch, "--formula SQRT(-V)").fails(1, &["H=-512, V=128", "SQRT(-128"]);
    gensurf(&scratch, "--formula 10^(H/32)").fails(1, &["H=256, V=-512", "limit is 1000000"]);
}

// The first draws of seed 1 are 41, 18467, 6334, 26500, 19169, 15724, 11478, 29358 and 26962, of 32767.

#[test]
fn roughness_spares_corners_and_fixed_points_without_shifting_the_draws() {
    let flags = "--divisions 2x2 --formula 0 --roughness 1000";
    assert_eq!(map(flags).heights(), [0, 64, 0, 308, 86, -20, 0, 396, 0]);
    assert_eq!(map(&format!("{flags} --fix 1,0,6")).heights(), [0, 64, 0, 6, 86, -20, 0, 396, 0]);
}

#[test]
fn a_fractal_draws_for_the_edges_and_then_the_middle() {
    let flags = "--divisions 2x2 --wave fractal --roughness 1000";
    assert_eq!(map(&format!("{flags} --linear-borders=no")).heights(), [0, -306, 0, -498, -24, 64, 0, 308, 0]);
    assert_eq!(map(flags).heights(), [0, 0, 0, 0, 86, 0, 0, 0, 0]);
    assert_eq!(map(&format!("{flags} --fix 0,1,400")).heights(), [0, 400, 0, 0, 186, 0, 0, 0, 0]);
}

#[test]
fn a_smooth_fractal_of_any_size_fills_in_between_its_corners() {
    assert_follows("--wave fractal --extents 0,0,140,60 --divisions 7x3 --corners 0,60,280,340", |x, y| 2.0 * x + y);
}

#[test]
fn seeds_past_65536_give_their_own_surfaces() {
    let seeds = [0, 1, 2, 32_769, 65_535, 65_536, 65_537, 2_147_483_647];
    let surfaces = BTreeSet::from(seeds.map(|seed| map(&format!("--wave fractal --seed {seed}")).heights()));
    assert_eq!(surfaces.len(), seeds.len());
}

#[test]
fn a_fixed_point_pulls_by_its_range_and_rate() {
    let flat = "--formula 100 --linear-borders=no --fix 4,4,900";
    let within = |x: f64, y: f64| (x.hypot(y) / 600.0).min(1.0);
    assert_follows(flat, |x, y| if (x, y) == (0.0, 0.0) { 900.0 } else { 100.0 });
    assert_follows(&format!("{flat},600"), |x, y| 500.0 + 400.0 * (TAU / 2.0 * within(x, y)).cos());
    assert_follows(&format!("{flat},600,-2"), |x, y| 100.0 + 800.0 * (1.0 - within(x, y)).powi(3));
    assert_follows(&format!("{flat},600,99"), |x, y| 900.0 - 800.0 * within(x, y).powi(31));
}

#[test]
fn fixed_rectangles_hold_against_later_points_and_borders_stay_straight() {
    let ground = map("--formula 0 --roughness 0 --fix 1-2,2..3,-64 --fix 3,3,512,2000").ground();
    assert_eq!([[-384, -256], [-256, -128], [-128, -128], [-512, 0]].map(|place| ground[&place]), [-64, -64, 512, 0]);
}

#[test]
fn ties_round_upward_and_snap_reaches_every_vertex() {
    let row = |flags: &str| map(&format!("--extents -4,0,4,2 --divisions 4x1 --roughness 0 {flags}")).heights();
    assert_eq!(row("--formula H+V/2"), [-4, -2, -2, 0, 0, 2, 2, 4, 4, 6]);
    assert_eq!(row("--formula 10*H+V --snap 16"), [-32, -32, -16, -16, 0, 0, 16, 16, 48, 48]);
    assert_eq!(row("--formula H --snap 1"), row("--formula H"));
}
