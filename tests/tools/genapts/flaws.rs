//! Flaws in the input that must neither pass in silence nor cost more than they have to.

use tg_core::bucket::Bucket;

use super::field::{FIELD, Field, PLAIN_END, Work};
use crate::support::assert_near;

fn unended_apron() -> String {
    format!("110 2 0.25 0 Apron\n{}", FIELD.chain(&[[0.0, 50.0], [100.0, 50.0], [100.0, 150.0]], "", 111))
}

#[test]
fn a_chain_without_a_last_row_is_named_and_closed() {
    for after in [String::new(), FIELD.pavement(1, [-90.0, 50.0, -50.0, 90.0])] {
        let work = Work::new();
        let said = work.genapts(&[FIELD.rows(&[FIELD.runway(), unended_apron(), after])], "").succeeds().stderr;
        assert!(said.contains("line 7: airport XAAA: no row 113 to 116 ends the chain"), "{said}");
        assert_near(work.model(FIELD).area("pc_tiedown"), 5000.0, 1.0);
    }
}

#[test]
fn a_file_that_is_cut_inside_a_chain_fails_that_airport_alone() {
    let work = Work::new();
    let whole = FIELD.neighbour("XBBB", [0.0, 2000.0]).usual();
    work.write("cut.dat", format!("I\n1200 Version\n\n{whole}{}", FIELD.rows(&[FIELD.runway(), unended_apron()])));
    work.line("genapts --input=cut.dat --work=work").fails(1, &["line 16: airport XAAA: the file is cut short"]);
    assert_eq!(work.ids("work"), ["XBBB"]);
}

#[test]
fn a_numbered_row_10_is_a_runway_or_helipad_in_any_version() {
    let (old, new) = ("I\n810 Version\n", "I\n1000 Version\n");
    for (header, number, material) in [
        (old, "09x", "pc_rest"),
        ("", "09x", "pc_rest"),
        (new, "09x", "pc_rest"),
        (new, "H1x", "pc_heli"),
        (new, "xxx", "pc_tiedown"),
        (new, "A1", "pc_tiedown"),
    ] {
        let work = Work::new();
        let rows =
            FIELD.rows(&[format!("10 {} {number} 90 1000 0.0 0.0 100 111111 2 0 1 0.25 0\n", FIELD.at([0.0; 2]))]);
        work.write("apt.dat", format!("{header}{rows}99\n"));
        work.line("genapts --input=apt.dat --work=work").succeeds();
        assert_eq!(work.model(FIELD).ground([0.1, 0.1]).0, material, "{header}{number}");
    }
}

#[test]
fn a_row_that_lacks_its_last_fields_is_named_and_built() {
    let work = Work::new();
    let rows = [
        FIELD.runway().replace(" 1 0 0 0\n", " 1\n"),
        format!("102 H1 {} 0 20 20 1\n", FIELD.at([300.0, 100.0])),
        format!("19 {} Sock\n18 {0}\n", FIELD.at([0.0, 25.0])),
        FIELD.apron().replace("0.25 0 Apron", "0.25 Apron"),
    ];
    let said = work.genapts(&[FIELD.rows(&rows)], "").succeeds().stderr;
    for (line, cause) in [
        (5, "the row ends before the approach lights; the rest is taken as 0"),
        (6, "the row ends before the marking; the rest is taken as 0"),
        (7, "the lighting is \"Sock\", not a number; it is taken as 0"),
        (8, "the row ends before the beacon type; it is taken as 1"),
        (9, "the heading is \"Apron\", not a number; it is taken as 0"),
    ] {
        assert!(said.contains(&format!("line {line}: airport XAAA: {cause}\n")), "{cause}: {said}");
    }
    assert_eq!(said.matches("airport XAAA: ").count(), 5, "{said}");
    let whole = [
        FIELD.runway(),
        format!("102 H1 {} 0 20 20 1 0 0 0.25 0\n", FIELD.at([300.0, 100.0])),
        format!("19 {} 0\n18 {0} 1\n", FIELD.at([0.0, 25.0])),
        FIELD.apron(),
    ];
    work.genapts(&[FIELD.rows(&whole)], "--work=whole").succeeds();
    work.assert_same("work", "whole");
}

#[test]
fn a_row_that_lacks_a_field_before_its_id_or_place_is_not_misread() {
    let work = Work::new();
    work.genapts(&[FIELD.usual().replacen(" 0 0 XAAA", " 0 XAAA", 1)], "")
        .fails(1, &["line 4", "\"XAAA\", not a number; three numbers come before the id"]);
    for lacking in [("30 1 0 0.25", "30 1 0"), (" 09 ", " "), (" 27 ", " ")] {
        work.genapts(&[FIELD.rows(&[FIELD.runway().replace(lacking.0, lacking.1)])], "").fails(1, &["airport XAAA"]);
    }
    for lacking in [(" H1 ", " "), (" 0 20 20 ", " 20 20 ")] {
        work.genapts(&[FIELD.rows(&[FIELD.helipad().replace(lacking.0, lacking.1)])], "").fails(1, &["line 5"]);
    }
    assert!(work.ids("work").is_empty());
}

#[test]
fn fields_that_are_not_used_may_hold_any_word() {
    let taxiway = format!("10 {} xxx 0 100 -1 n/a 100 111111 1 0 0 0.25 0\n", FIELD.at([300.0, 100.0]));
    let built = FIELD.build(&[FIELD.runway(), FIELD.apron().replace(" 0.25 ", " 0,25 "), taxiway]);
    assert_near(built.area("pc_tiedown"), 20_000.0, 1.0);
    assert_near(built.area("pa_tiedown"), 30.48 * 30.48, 0.1);
}

#[test]
fn a_misplaced_line_or_fixture_is_named_and_left_out() {
    let work = Work::new();
    let strays = format!("21 0 0 2 90 3\n120 Line\n111 {} 1 101\n115 0 0\n", FIELD.at([0.0; 2]));
    let said = work.genapts(&[FIELD.rows(&[FIELD.runway(), strays])], "").succeeds().stderr;
    for line in [6, 8] {
        assert!(said.contains(&format!("line {line}: airport XAAA: left out, since it reaches 17")), "{said}");
    }
    work.genapts(&[FIELD.rows(&[FIELD.runway()])], "--work=clean").succeeds();
    work.assert_same("work", "clean");
}

#[test]
fn a_missing_grid_is_named_if_ground_lies_on_it_but_not_for_approach_lights() {
    // The border of two buckets is 544 m east of the centre.
    let field = Field::new("XAAA", 10.12, 12.06);
    let east = Bucket::containing(field.neighbour("", [1000.0, 0.0]).centre);
    for (end, is_named) in [(800.0, true), (400.0, false)] {
        let work = Work::new();
        work.terrain("SRTM-3", field, |_| 300.0);
        std::fs::remove_file(east.file(&work.path("work/SRTM-3"), "arr.gz")).unwrap();
        let ends = [("09", [-end, 0.0], PLAIN_END), ("27", [end, 0.0], "0 0 1 2 0 0")];
        let said = work.genapts(&[field.rows(&[field.runway_with("30 1 0 0.25 0 2", ends)])], "").succeeds().stderr;
        assert_eq!(said.contains("no elevation grid"), is_named, "{said}");
        assert_eq!(said.contains(&format!("airport XAAA: its part in bucket {east} has")), is_named, "{said}");
    }
}
