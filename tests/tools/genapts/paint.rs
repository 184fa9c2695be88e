//! Painted lines.

use super::field::FIELD;
use crate::support::assert_near;

#[test]
fn every_line_has_its_material_and_width() {
    let kinds = [
        (1, "sng_solid_yellow", 0.25),
        (19, "sng_solid_yellow", 1.0),
        (53, "dbl_solid_yellow_border", 0.5),
        (12, "runway_hold", 2.0),
        (57, "safetyzone_centerline_border", 0.75),
        (71, "broken_white_border", 0.5),
        (82, "solid_red_border", 0.5),
        (42, "sng_solid_green", 0.25),
    ];
    let north = |index: usize| 50.0 + 10.0 * index as f64;
    let line = |(index, kind): (usize, &(u32, _, _))| {
        FIELD.line(&[[-50.0, north(index)], [50.0, north(index)]], &kind.0.to_string())
    };
    let built = FIELD.build(&[FIELD.runway(), FIELD.apron(), kinds.iter().enumerate().map(line).collect()]);
    for (index, (_, name, width)) in kinds.into_iter().enumerate() {
        let (material, corner) = built.paint([-47.5, north(index) + width / 4.0]).unwrap();
        assert_eq!(material, format!("lf_{name}"));
        assert_near(corner.uv[0], -0.25, 0.01);
        assert_near(corner.uv[1], -2.5, 0.01);
        assert!(built.paint([0.0, north(index) + width / 2.0 + 0.01]).is_none());
    }
}

#[test]
fn the_texture_runs_on_round_corners_without_a_jump() {
    let nodes = [[0.0, 50.0], [10.3, 50.0], [10.3, 60.4], [40.3, 100.4], [70.3, 100.4]];
    let built = FIELD.build(&[FIELD.runway(), FIELD.apron(), FIELD.line(&nodes, "4")]);
    assert_near(built.area("lf_runway_hold"), 10.3 + 10.4 + 50.0 + 30.0, 0.6);
    let off_whole = |value: f64| (value - value.round()).abs();
    for (at, metres) in [([5.2, 50.0], 5.2), ([10.3, 55.0], 15.3), ([25.3, 80.4], 45.7), ([60.6, 100.4], 91.0)] {
        assert!(off_whole(built.paint(at).unwrap().1.uv[1] + metres) < 0.3, "{at:?}");
    }
    let corners: Vec<_> = built.of("lf_runway_hold").flat_map(|triangle| triangle.corners).collect();
    let shared = corners.iter().flat_map(|one| corners.iter().map(move |other| (one, other)));
    let joints: Vec<_> = shared.filter(|(one, other)| one.at == other.at && one.uv != other.uv).collect();
    assert!(!joints.is_empty() && joints.iter().all(|(one, other)| off_whole(one.uv[1] - other.uv[1]) < 0.001));
}

#[test]
fn a_pavements_edge_line_lies_a_metre_inside_and_loses_to_other_lines() {
    let edged = format!("110 1 0.25 0 Apron\n{}", FIELD.ring([-50.0, 50.0, 50.0, 100.0], "3"));
    let built = FIELD.build(&[FIELD.runway(), edged, FIELD.line(&[[0.0, 45.0], [0.0, 60.0]], "12")]);
    assert_near(built.area("lf_dbl_solid_yellow"), (2.0 * (98.0 + 48.0) - 2.0) * 0.5, 0.2);
    assert_eq!(built.paint([-49.2, 50.85]).unwrap().0, "lf_dbl_solid_yellow");
    assert_eq!(built.paint([0.0, 51.0]).unwrap().0, "lf_runway_hold");
}

#[test]
fn tangled_lines_never_cover_a_place_twice() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut place = || [random.f64() * 20.0, 60.0 + random.f64() * 20.0];
    let lines: String = (0..12).map(|_| FIELD.line(&[place(), place(), place(), place()], "12")).collect();
    let built = FIELD.build(&[FIELD.runway(), FIELD.apron(), lines.clone(), lines]);
    let layers = |at| built.of("lf_runway_hold").filter(|triangle| triangle.sample(at).is_some()).count();
    let counts: Vec<_> = (0..2000).map(|_| layers(place())).collect();
    assert!(counts.iter().filter(|&&count| count == 1).count() > 1000);
    // Rounding to a millimetre may catch a sample on an edge.
    assert!(counts.iter().filter(|&&count| count > 1).count() <= 2);
}

#[test]
fn the_base_grows_under_a_line_that_would_leave_it() {
    let built = FIELD.build(&[FIELD.runway(), FIELD.line(&[[0.0, 0.0], [0.0, 500.0]], "19")]);
    assert_near(built.area("lf_sng_solid_yellow"), 500.0, 0.2);
    assert!(built.has_ground([19.0, 400.0]) && !built.has_ground([22.0, 400.0]));
}

#[test]
fn a_transparent_pavement_has_its_lines() {
    let clear = format!("110 15 0.25 0 Clear\n{}", FIELD.ring([-50.0, 200.0, 50.0, 300.0], "19"));
    assert_near(FIELD.build(&[FIELD.runway(), clear]).area("lf_sng_solid_yellow"), 4.0 * 98.0, 0.2);
}

#[test]
fn paint_within_the_base_leaves_it_as_it_is() {
    let built = FIELD.build(&[FIELD.runway(), FIELD.line(&[[-90.0, 36.0], [90.0, 36.0]], "19")]);
    assert_near(built.area("Grass"), FIELD.build(&[FIELD.runway()]).area("Grass"), 1e-6);
}

#[test]
fn code_0_on_a_repeated_node_ends_the_line() {
    for (code, metres) in [("0", 50.0), ("", 120.0)] {
        let start = FIELD.chain(&[[0.0, 0.0], [50.0, 0.0]], "19", 111);
        let rest = FIELD.chain(&[[50.0, 0.0], [120.0, 0.0]], code, 115);
        let built = FIELD.build(&[FIELD.runway(), format!("120 Line\n{start}{rest}")]);
        assert_near(built.area("lf_sng_solid_yellow"), metres, 0.2);
    }
}

#[test]
fn a_node_with_two_paints_or_two_lights_gets_both() {
    let line = |codes| FIELD.build(&[FIELD.runway(), FIELD.line(&[[0.0, 0.0], [95.0, 0.0]], codes)]);
    for (codes, upper, lower) in [
        ("51 59", "lf_sng_solid_yellow_border", "lf_dbl_lane_queue_border"),
        ("59 51", "lf_sng_solid_yellow_border", "lf_dbl_lane_queue_border"),
        ("1 20", "lf_sng_solid_yellow", "lf_sng_solid_white"),
    ] {
        let built = line(codes);
        assert_eq!([0.0, 0.2, -0.2].map(|north| built.paint([40.0, north]).unwrap().0), [upper, lower, lower]);
        assert_near(built.area(upper) + built.area(lower), 95.0 * 0.5, 0.3);
    }
    assert_near(line("1 1").area("lf_sng_solid_yellow"), 95.0 * 0.25, 0.2);
    let lit = line("1 102 106");
    assert_eq!((lit.lights("BLUE_TAXIWAY").len(), lit.lights("RED").len()), (10, 10));
}
