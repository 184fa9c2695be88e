//! Runways, helipads, pavements, the base and the clearing.

use tg_core::bucket::Bucket;

use super::built::Built;
use super::field::{FIELD, PLAIN_END, Work};
use crate::support::assert_near;

const FOOT: f64 = 0.3048;

/// Expects sections of these textures and lengths, one after the other, eastwards from `start` on a 40 m runway.
#[track_caller]
fn assert_sections(built: &Built, mut start: f64, sections: &[(&str, f64)]) {
    for &(material, length) in sections {
        for share in [0.01, 0.99] {
            built.assert_ground([start + length * share, 10.0], material, [0.25, share]);
        }
        start += length;
    }
}

fn runway(common: &str, half_length: f64, [near, far]: [(&str, &str); 2]) -> Built {
    FIELD.build(&[
        FIELD.runway_with(common, [(near.0, [-half_length, 0.0], near.1), (far.0, [half_length, 0.0], far.1)])
    ])
}

#[test]
fn a_precision_runway_has_its_sections_in_order() {
    let built = runway("40 1 1 0.25 0 0", 1500.0, [("09L", "174 50 3 0 0 0"), ("27R", PLAIN_END)]);
    assert_sections(&built, -1550.0, &[("pa_stopway", 25.0), ("pa_stopway", 25.0)]);
    built.assert_ground([-1485.0, 10.0], "pa_dspl_thresh", [0.25, 0.75]);
    let displaced = [("pa_dspl_thresh", 60.0), ("pa_dspl_thresh", 60.0), ("pa_dspl_arrows", 24.0)];
    assert_sections(&built, -1470.0, &displaced);
    assert_sections(&built, -1326.0, &[("pa_threshold", 202.0 * FOOT), ("pa_L", 90.0 * FOOT)]);
    let digits = -1326.0 + 292.0 * FOOT;
    built.assert_ground([digits + 20.0 * FOOT, 15.0], "pa_0l", [0.25, 0.25]);
    built.assert_ground([digits + 20.0 * FOOT, -15.0], "pa_9r", [0.75, 0.25]);
    let names = ["tz_three", "rest", "aim", "tz_two_a", "rest", "tz_two_b", "rest", "tz_one_a", "rest", "tz_one_b"];
    let names = names.map(|name| format!("pa_{name}"));
    let feet = [380.0, 200.0, 400.0, 400.0, 200.0, 200.0, 200.0, 400.0, 200.0, 200.0];
    let marked: Vec<_> = names.iter().zip(feet).map(|(name, feet)| (&**name, feet * FOOT)).collect();
    assert_sections(&built, digits + 80.0 * FOOT, &marked);
    let rest = 1326.0 - (372.0 + 2780.0) * FOOT;
    assert_sections(&built, -rest, &[("pa_rest", rest / 6.0); 6]);

    // The other end is laid from the east, so its left is the south.
    built.assert_ground([1500.0 - 101.0 * FOOT, -10.0], "pa_threshold", [0.25, 0.5]);
    built.assert_ground([1500.0 - 332.0 * FOOT, -10.0], "pa_2l", [0.5, 0.5]);
    built.assert_ground([-1316.0, 22.5], "pa_shoulder", [0.25, 0.25]);
    built.assert_ground([-1316.0, -27.5], "pa_shoulder", [0.75, 0.25]);
    assert_near(built.area("pa_shoulder"), 3050.0 * 20.0, 5.0);
}

#[test]
fn markings_depend_on_the_code_and_the_length() {
    for (half, marking, aim) in [(400, 2, "pc_aim"), (400, 4, "pc_aim_uk"), (400, 6, "pc_aim"), (1000, 5, "pc_aim_uk")]
    {
        let built =
            runway("40 2 0 0.25 0 0", half.into(), [("9", &format!("0 0 {marking} 0 0 0")), ("0", "0 0 0 0 0 0")]);
        assert_near(built.area(aim), 400.0 * FOOT * 40.0, 1.0);
        assert_near(built.area("pc_9c"), 80.0 * FOOT * 40.0, 1.0);
        assert_near(built.area("pc_3l") + built.area("pc_6r"), 80.0 * FOOT * 40.0, 1.0);
        assert_near(built.area("pc_no_threshold"), 400.0, 1.0);
    }
    let short = runway("40 2 0 0.25 0 0", 900.0, [("09", "0 0 3 0 0 0"), ("27", "0 0 7 0 0 0")]);
    assert_eq!(short.area("pc_aim"), 0.0);
}

#[test]
fn odd_numbers_and_displacements_leave_no_grass_on_the_runway() {
    for [near, far] in [
        [("03T", PLAIN_END), ("xxx", PLAIN_END)],
        [("XX", "700 0 3 0 0 0"), ("45", "100 0 2 0 0 0")],
        [("09", "900 0 1 0 0 0"), ("27", "900 0 1 0 0 0")],
        [("09", "5000 0 1 0 0 0"), ("27", PLAIN_END)],
    ] {
        let built = runway("40 1 0 0.25 0 0", 500.0, [near, far]);
        assert_near(built.area("Grass"), 1040.0 * 84.0 - 1000.0 * 42.0, 5.0);
        assert_near(built.area("pa_shoulder_f"), 2000.0, 2.0);
    }
    let long = runway("40 1 0 0.25 0 0", 500.0, [("09", "700 0 1 0 0 0"), ("27", PLAIN_END)]);
    long.assert_ground([200.0 + 101.0 * FOOT, 10.0], "pa_threshold", [0.25, 0.5]);
}

#[test]
fn an_unpaved_runway_has_one_section_a_half() {
    let built = runway("40 3 1 0.25 0 0", 900.0, [("09", "100 60 3 0 0 0"), ("27", PLAIN_END)]);
    built.assert_ground([-850.0, 10.0], "grass_rwy", [0.25, 0.5]);
    built.assert_ground([-200.0, 10.0], "grass_rwy", [0.07, 0.75]);
    assert_near(built.area("grass_rwy"), 1800.0 * 40.0, 2.0);
    assert_near(built.area("Grass"), 1900.0 * 80.0 - 1800.0 * 40.0, 5.0);
}

#[test]
fn version_1200_gives_shades_and_shoulder_widths() {
    let built = runway("40 27 753 0.25 0 0", 500.0, [("09", PLAIN_END), ("27", PLAIN_END)]);
    assert_eq!(built.ground([0.1, 0.0]).0, "pa_rest");
    assert_near(built.area("pc_shoulder"), 2.0 * 7.0 * 1000.0, 2.0);
}

#[test]
fn a_helipad_is_a_marked_square_with_shoulders() {
    let built = FIELD.build(&[format!("102 H1 {} 90 30 20 1 0 2 0.25 0\n", FIELD.at([0.0, 0.0]))]);
    built.assert_ground([6.0, -5.0], "pa_heli", [0.25, 0.2]);
    assert_near(built.area("pa_heli"), 400.0, 0.1);
    assert_near(built.area("pa_tiedown"), 200.0, 0.1);
    assert_near(built.area("pc_shoulder"), 42.0 * 32.0 - 600.0, 0.2);
    assert_near(built.ground([0.0, 11.5]).1.uv[0], 0.25, 0.001);
    assert_near(built.area("Grass"), (30.0 + 21.0) * (20.0 + 16.0) - 42.0 * 32.0, 0.5);
}

#[test]
fn unpaved_ground_has_its_own_material_at_the_scale_of_terrain() {
    for (surface, of_pad, of_pavement) in
        [(3, "grass_rwy", "Grass"), (4, "Dirt", "Dirt"), (5, "Gravel", "Gravel"), (14, "SnowCover", "SnowCover")]
    {
        let pad = format!("102 H1 {} 0 30 20 {surface} 0 0 0.25 0\n", FIELD.at([0.0, 0.0]));
        let built = FIELD.build(&[pad, FIELD.pavement(surface, [100.0, 0.0, 400.0, 200.0])]);
        built.assert_ground([9.0, 14.0], of_pad, [-0.009, -0.014]);
        built.assert_ground([350.0, 100.0], of_pavement, [-0.25, -0.1]);
        assert!(built.triangles.iter().all(|triangle| !triangle.material.starts_with('p')));
    }
    let clear = FIELD.build(&[format!("102 H1 {} 0 20 20 15 0 0 0.25 2\n", FIELD.at([0.0, 0.0]))]);
    assert!(clear.triangles.iter().all(|triangle| triangle.material == "Grass"));
    assert!(clear.lights("YELLOW").is_empty() && !clear.lights("WHITE").is_empty());
    runway("40 14 0 0.25 0 0", 500.0, [("09", PLAIN_END), ("27", PLAIN_END)]).assert_ground(
        [100.0, 10.0],
        "SnowCover",
        [0.01, -0.6],
    );
}

#[test]
fn skid_marks_and_threshold_lights_of_version_1200_are_known() {
    let work = Work::new();
    let ends = [("09", [-500.0, 0.0], "0 0 1 0 0 3"), ("27", [500.0, 0.0], PLAIN_END)];
    let rows = [FIELD.runway_with("30 1 0 0.25 0 0", ends), "105 0 1 0.0 0.50 0.50 0.50 0.50\n".to_owned()];
    let said = work.genapts(&[FIELD.rows(&rows)], "").succeeds().stderr;
    assert!(!said.contains(": line "), "{said}");
    let built = work.model(FIELD);
    assert_eq!((built.lights("GREEN").len(), built.lights("REIL").len()), (8, 0));
    built.lights("GREEN").iter().for_each(|light| assert_near(light.at[0], -500.0, 0.01));
}

#[test]
fn earlier_shapes_cut_later_ones_and_holes_stay_open() {
    let holed = FIELD.pavement(2, [-100.0, -50.0, 100.0, 150.0]) + &FIELD.ring([-10.0, 60.0, 10.0, 80.0], "");
    let old = format!("10 {} xxx 0 1000 0.0 0.0 100 161161 1 0 0 0.25 0\n", FIELD.at([100.0, 150.0]));
    let built = FIELD.build(&[old, holed, FIELD.pavement(5, [-150.0, 100.0, -50.0, 200.0]), FIELD.runway()]);
    assert_near(built.area("pc_tiedown"), 200.0 * 200.0 - 400.0 - 200.0 * 30.0, 1.0);
    assert_near(built.area("Gravel"), 100.0 * 100.0 - 50.0 * 50.0, 1.0);
    assert_eq!(built.ground([0.0, 70.0]).0, "Grass");
    built.assert_ground([-90.0, -30.0], "pc_tiedown", [-2.0, -4.0]);
    built.assert_ground([100.0 + 25.0 * FOOT, 150.0], "pa_taxiway", [-0.75, -20.0]);
}

#[test]
fn curves_follow_their_control_points() {
    // A cubic curve whose controls stand 80 m off the ends of a 100 m chord encloses 0.6 × 100 × 80 m².
    let node = |row: u32, at, control| format!("{row} {} {}\n", FIELD.at(at), FIELD.at(control));
    let dome = [node(112, [50.0, 50.0], [50.0, 130.0]), node(112, [-50.0, 50.0], [-50.0, -30.0])].concat();
    let corners = FIELD.chain(&[[-50.0, 50.0], [50.0, 50.0]], "", 113);
    let built = FIELD.build(&[FIELD.runway(), format!("110 2 0.25 0 Dome\n{dome}{corners}")]);
    let point = |share: f64| [50.0 - 100.0 * share * share * (3.0 - 2.0 * share), 240.0 * share * (1.0 - share)];
    let eight_pieces: Vec<_> = (0..=8).map(|piece| point(f64::from(piece) / 8.0)).collect();
    assert_near(built.area("pc_tiedown"), super::field::area(&eight_pieces), 0.5);
    assert_near(built.area("pc_tiedown"), 4800.0, 150.0);
}

#[test]
fn the_hole_and_the_clearing_have_their_margins() {
    let work = Work::new();
    work.build(FIELD, &[FIELD.runway()], "");
    assert_near(work.area("Hole", FIELD), 1040.0 * 74.0, 5.0);
    assert_near(work.area("Airport", FIELD), 1360.0 * 134.0, 5.0);
    assert!(work.polygons("Hole")[0].1.keeps_heights && !work.polygons("Airport")[0].1.keeps_heights);
}

#[test]
fn bases_that_coincide_or_overlap_at_their_edge_do_not_cancel() {
    assert_near(FIELD.build(&[FIELD.helipad(), FIELD.helipad()]).area("pa_heli"), 400.0, 0.1);
    let further = [("09", [0.0, 0.0], PLAIN_END), ("27", [1000.0, 0.0], PLAIN_END)];
    let work = Work::new();
    work.build(FIELD, &[FIELD.runway(), FIELD.runway_with("30 1 0 0.25 0 0", further)], "");
    assert_near(work.area("Hole", FIELD), 1540.0 * 74.0, 5.0);
}

#[test]
fn a_pavement_has_the_same_margin_all_round_in_the_far_north() {
    let north = super::field::Field::new("XAAA", 20.1, 75.06);
    let built = north.build(&[north.pavement(1, [-50.0, -50.0, 50.0, 50.0])]);
    for [east, north] in [[1.0, 0.0], [0.0, 1.0]] {
        assert!(built.has_ground([69.9 * east, 69.9 * north]) && !built.has_ground([70.1 * east, 70.1 * north]));
    }
}

#[test]
fn a_boundary_sets_the_base_but_what_sticks_out_has_a_hole_too() {
    let work = Work::new();
    let boundary = format!("130 Fence\n{}", FIELD.ring([-300.0, -100.0, 300.0, 200.0], "1"));
    let built = work.build(FIELD, &[FIELD.runway(), FIELD.apron(), boundary], "");
    let expected = 604.0 * 304.0 + 2.0 * 200.0 * 36.0;
    assert_near(work.area("Hole", FIELD), expected, 10.0);
    assert_near(built.triangles.iter().map(|triangle| triangle.area()).sum(), expected, 10.0);
    assert_near(work.area("Airport", FIELD), 610.0 * 310.0 + 2.0 * 200.0 * 42.0, 40.0);
}

#[test]
fn version_810_rectangles_are_runways_and_helipads_too() {
    let work = Work::new();
    let runway =
        format!("10 {} 09L 90 5000 0200.0000 0000.0300 100 351121 02 0 2 0.25 0 0300.0300\n", FIELD.at([0.0; 2]));
    let helipad = format!("10 {} H1x 0 50 0000.0000 0000.0000 50 111111 06 0 0 0.25 0\n", FIELD.at([0.0, 200.0]));
    work.write("old.dat", format!("I\n810 Version\n{}99\n", FIELD.rows(&[runway, helipad])));
    work.line("genapts850 --input=old.dat --work=work").succeeds();
    let built = work.model(FIELD);
    built.assert_ground([(-2300.0 + 101.0) * FOOT, 0.0], "pc_threshold", [0.5, 0.5]);
    built.assert_ground([(2500.0 - 247.0) * FOOT, 0.0], "pc_R", [0.5, 0.5]);
    assert_near(built.area("pc_stopway"), 300.0 * 100.0 * FOOT * FOOT, 1.0);
    assert_near(built.area("pc_2l"), 80.0 * 50.0 * FOOT * FOOT, 1.0);
    assert_near(built.area("pa_heli"), 2500.0 * FOOT * FOOT, 0.1);
    assert_eq!((built.lights("VASI").len(), built.lights("REIL").len(), built.lights("WHITE").len()), (4, 2, 25 * 6));
}

#[test]
fn objects_are_listed_and_a_seaplane_base_gets_its_buoys() {
    let work = Work::new();
    let rows = [
        format!("101 120 1 09 {} 27 {}\n", FIELD.at([-525.0, 0.0]), FIELD.at([525.0, 0.0])),
        "20 12.061 10.062 30 0 3 {@L}A1\n18 12.063 10.064 1 Beacon\n18 12.0 10.0 0 None\n".to_owned(),
        "14 12.065 10.066 80 1 Tower\n14 12.0 10.0 80 0 View\n19 12.067 10.068 0 Sock\n".to_owned(),
    ];
    assert!(work.build(FIELD, &rows, "").triangles.is_empty() && work.polygons("Hole").is_empty());
    let objects = work.objects();
    let listed = [
        "OBJECT XAAA.btg",
        "OBJECT_SHARED Models/Airport/windsock.xml 10.068000 12.067000 0.0 0.00",
        "OBJECT_SHARED Models/Airport/beacon.xml 10.064000 12.063000 0.0 0.00",
        "OBJECT_SHARED Models/Airport/tower.xml 10.066000 12.065000 0.0 0.00",
        "OBJECT_SIGN {@L}A1 10.062000 12.061000 0.0 330.00 3",
    ];
    assert_eq!(objects[..5], listed);
    assert_eq!(objects[5..].iter().filter(|line| line.contains("Maritime/Misc/MarkerBuoy.ac")).count(), 2 * 10 + 2);

    // The buoys of an earlier release are replaced too.
    let list = Bucket::containing(FIELD.centre).file("work/AirportObj".as_ref(), "ind");
    work.write(list, objects.join("\n").replace("Maritime/Misc/MarkerBuoy.ac", "Airport/water_rw_buoy.xml"));
    work.build(FIELD, &rows, "");
    assert_eq!(work.objects(), objects);
}
