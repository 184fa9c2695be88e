//! The number, place and direction of lights.

use super::built::{Built, Corner};
use super::field::{FIELD, PLAIN_END, Xy};
use crate::support::assert_near;

/// 2010 by 40 m, with `near` at the western end.
fn runway(surface_to_edge_lights: &str, near: &str) -> Built {
    let ends = [("09", [-1005.0, 0.0], near), ("27", [1005.0, 0.0], PLAIN_END)];
    FIELD.build(&[FIELD.runway_with(&format!("40 {surface_to_edge_lights}"), ends)])
}

#[track_caller]
fn assert_places(lights: &[Corner], places: &[Xy]) {
    let is_at = |(light, at): (&Corner, &Xy)| (light.at[0] - at[0]).hypot(light.at[1] - at[1]) < 0.01;
    let found: Vec<_> = lights.iter().map(|light| light.at).collect();
    assert!(lights.len() == places.len() && lights.iter().zip(places).all(is_at), "{found:?} are not {places:?}");
}

#[track_caller]
fn assert_facing(light: &Corner, direction: [f64; 3]) {
    assert!((0..3).all(|axis| (light.normal[axis] - direction[axis]).abs() < 0.015), "{light:?}");
}

fn facing_west(built: &Built, name: &str) -> Vec<Corner> {
    built.lights(name).into_iter().filter(|light| light.normal[0] < -0.9).collect()
}

#[test]
fn edge_and_centre_lights_change_colour_towards_the_far_end() {
    let built = runway("1 0 0.25 1 1", "0 0 1 0 1 2");
    // 34 steps of 59.1 m: 23 pairs have more than 610 m to go, and the last is left out.
    let (white, yellow) = (facing_west(&built, "WHITE_LOW"), facing_west(&built, "YELLOW_LOW"));
    assert_eq!((white.len(), yellow.len()), (46, 20));
    assert_places(&white[..2], &[[-1005.0 + 2010.0 / 34.0, 22.0], [-1005.0 + 2010.0 / 34.0, -22.0]]);
    assert_facing(&white[0], [-0.9986, 0.0, 0.0523]);
    // 135 steps of 14.9 m: 75 white, 40 that alternate, and 20 red.
    assert_eq!((facing_west(&built, "WHITE_MEDIUM").len(), facing_west(&built, "RED_MEDIUM").len()), (95, 40));
    assert_eq!(built.lights("WHITE").len(), 30 * 6);
    assert_places(&built.lights("REIL"), &[[-1006.0, 32.0], [-1006.0, -32.0]]);
    assert_facing(&built.lights("REIL")[0], [-0.985, 0.0, 0.174]);
    assert_eq!((built.lights("GREEN").len(), built.lights("RED").len()), (16, 16));
}

#[test]
fn a_displaced_threshold_has_red_edges_and_green_wings() {
    let built = runway("1 0 0.25 0 2", "200 0 1 10 0 0");
    assert_eq!(facing_west(&built, "RED_MEDIUM").len(), 2 * 3);
    let green = facing_west(&built, "GREEN");
    assert_eq!(green.len(), 15 + 8);
    assert!(green.iter().all(|light| (light.at[0] + 806.0).abs() < 0.01));
    assert_eq!(built.lights("RED").len(), 15 + 8 + 8);
}

#[test]
fn each_approach_system_has_its_lights() {
    // White, red beyond the 15 of the runway's end, and flashers.
    let systems = [
        (1, 166, 16, 21),
        (2, 174, 54, 21),
        (3, 120, 0, 0),
        (4, 146, 64, 0),
        (5, 45, 0, 8),
        (6, 45, 0, 3),
        (7, 81, 21, 0),
        (8, 45, 0, 5),
        (9, 45, 0, 3),
        (10, 45, 0, 0),
        (12, 0, 0, 5),
    ];
    for (code, white, red, flashers) in systems {
        let built = runway("1 0 0.25 0 0", &format!("0 0 1 {code} 0 0"));
        let sequence = built.lights("SEQUENCED");
        let counts = (built.lights("WHITE").len(), facing_west(&built, "RED").len(), sequence.len());
        assert_eq!(counts, (white, red, flashers), "system {code}");
        assert!(built.groups("SEQUENCED").len() <= 1 && sequence.is_sorted_by(|near, far| near.at[0] > far.at[0]));
    }
    let odals = runway("1 0 0.25 0 0", "0 0 1 11 0 0").lights("ODALS");
    assert_places(&odals[..4], &[[-1005.0, 34.0], [-1005.0, -34.0], [-1095.0, 0.0], [-1185.0, 0.0]]);
    assert_eq!(odals.len(), 7);
}

#[test]
fn snow_and_transparent_runways_are_lit() {
    for (surface, material) in [(14, "SnowCover"), (15, "Grass")] {
        let built = runway(&format!("{surface} 0 0.25 0 3"), PLAIN_END);
        assert_eq!(built.lights("WHITE").len(), 2 * 46);
        assert_eq!(built.ground([0.0, 0.0]).0, material);
    }
}

#[test]
fn each_fixture_is_a_group_in_flightgears_order() {
    let fixture = |kind: u32| format!("21 {} {kind} 90 3.00 09 Lamp\n", FIELD.at([0.0, 50.0]));
    let built = FIELD.build(&[FIELD.runway(), (1..=8).map(fixture).collect()]);
    let groups = built.groups("VASI");
    let (left, right) =
        ([[0.0, 38.0], [0.0, 46.0], [0.0, 54.0], [0.0, 62.0]], [[0.0, 62.0], [0.0, 54.0], [0.0, 46.0], [0.0, 38.0]]);
    let vasi = [[-100.0, 45.0], [-100.0, 50.0], [-100.0, 55.0], [100.0, 45.0], [100.0, 50.0], [100.0, 55.0]];
    assert_eq!(groups.len(), 5);
    groups
        .iter()
        .zip([&vasi[..], &left, &right, &left, &right])
        .for_each(|(group, places)| assert_places(group, places));
    assert_facing(&groups[0][0], [-1.0, 0.0, 0.0]);
    assert_places(&built.lights("GUARD"), &[[0.0, 50.2], [0.0, 49.8]]);
}

#[test]
fn strings_keep_their_spacing_round_corners_and_are_not_repeated() {
    let first = format!("120 Two runs\n{}", FIELD.chain(&[[0.0, 50.0], [15.0, 50.0]], "102", 111));
    let second = FIELD.chain(&[[15.0, 68.0], [50.0, 68.0]], "105", 115);
    let holds = FIELD.line(&[[60.0, 50.0], [65.0, 50.0]], "4 104") + &FIELD.line(&[[0.0, 99.0], [11.0, 99.0]], "107");
    let built = FIELD.build(&[FIELD.runway(), FIELD.apron(), first, second, holds]);
    assert_places(&built.lights("BLUE_TAXIWAY"), &[[0.0, 50.0], [10.0, 50.0], [15.0, 55.0], [15.0, 65.0]]);
    assert_facing(&built.lights("BLUE_TAXIWAY")[0], [0.0, 0.0, 1.0]);
    let green = [[15.0, 68.0], [15.0, 68.0], [35.0, 68.0], [35.0, 68.0], [0.0, 99.0], [10.0, 99.0]];
    assert_places(&built.lights("GREEN_TAXIWAY"), &green);
    assert_places(&built.lights("YELLOW"), &[[25.0, 68.0], [25.0, 68.0], [45.0, 68.0], [45.0, 68.0]]);
    assert_near(built.lights("YELLOW")[0].normal[0] * built.lights("YELLOW")[1].normal[0], -1.0, 0.02);
    assert_places(&built.lights("YELLOW_PULSE"), &[[60.0, 50.0], [62.0, 50.0], [64.0, 50.0]]);
    assert_facing(&built.lights("YELLOW_PULSE")[0], [0.0, -1.0, 0.0]);
}

#[test]
fn helipads_and_old_taxiways_are_lit_along_their_sides() {
    let helipad = format!("102 H1 {} 33 20 30 1 0 0 0.25 1\n", FIELD.at([0.0, 0.0]));
    let taxiway = |feet: u32| format!("10 {} xxx 0 1000 0.0 0.0 {feet} 161161 1 0 0 0.25 0\n", FIELD.at([200.0, 0.0]));
    let built = FIELD.build(&[helipad, taxiway(100), taxiway(200)]);
    assert_eq!((built.lights("YELLOW").len(), built.lights("BLUE_TAXIWAY").len()), (2 * (4 + 6) + 8, 2 * 30));
}
