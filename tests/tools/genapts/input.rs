//! Files as people save them, and files that are wrong.

use tg_core::bucket::Bucket;

use super::built::{Built, assert_no_crack};
use super::field::{FIELD, Field, Work, apt_dat};
use crate::support::assert_near;

fn rich() -> String {
    let line = FIELD.line(&[[-50.0, 90.0], [50.0, 90.0]], "1 101");
    apt_dat(&[FIELD.rows(&[FIELD.runway().replace(" 09 ", " 09L "), FIELD.apron(), line, FIELD.windsock([0.0, 25.0])])])
}

#[test]
fn any_editors_file_gives_the_same_airport() {
    let work = Work::new();
    let text = rich();
    let named = text.replace("Test field", "São João");
    let variants: [Vec<u8>; 11] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n# A comment\n  ").replace("100 30", "100\t \t30").into(),
        format!("\u{FEFF}{named}").into(),
        named.chars().map(|letter| letter as u8).collect(),
        format!("\u{FEFF}{named}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("99\n", "99\n\x1A").replace("\n\n99\n", "\n").into(),
        text.replace("\n\n99\n", "").into(),
        text.replace("I\n1200 Version\n", "").into(),
        text.to_lowercase().replace("xaaa", "XAAA").into(),
        text.replace("\n110 ", "\n1302 city Town\n50 12345 ATIS\n110 ").into(),
    ];
    work.write("apt.dat", &text);
    work.line("genapts --input=apt.dat --work=plain").succeeds();
    let check = |index: usize| {
        let folder = format!("wörk {index}");
        let said = work.run("genapts850", &["--input=my apt.dat", "--work", &folder]).succeeds().stderr;
        assert!(said.contains(", 1 warning\n"), "only the missing elevation: {said}");
        work.assert_same(&folder, "plain");
    };
    for (index, variant) in variants.iter().enumerate() {
        work.write("my apt.dat", variant);
        check(index);
    }
    tg_core::gzip::write(&work.path("my apt.dat"), text.as_bytes()).unwrap();
    check(variants.len());
}

#[test]
fn unknown_codes_are_named_with_their_lines_and_the_rest_is_built() {
    let work = Work::new();
    let parts = [
        FIELD.runway().replace("100 30 1 0", "100 30 77 0").replacen("0 0 1 0 0 0", "-20 0 9 13 0 0", 1),
        FIELD.line(&[[0.0, 20.0], [9.0, 20.0]], "47 187"),
        "777 A new row\n19 12.06 north\n102 H1 12.06 10.06 0 0 0 1 0 0 0.25 0\n".to_owned(),
    ];
    let said = work.genapts(&[FIELD.rows(&parts)], "").succeeds().stderr;
    for (line, cause) in [
        (5, "unknown surface code 77"),
        (5, "the displaced threshold of -20 m is taken as 0"),
        (5, "unknown marking code 9"),
        (5, "unknown approach lights code 13"),
        (7, "unknown line code \"47\""),
        (7, "unknown line code \"187\""),
        (9, "unknown row code \"777\""),
        (10, "left out, since the longitude is \"north\", not a number"),
        (11, "left out, since it measures 0.00 by 0.00 m"),
    ] {
        assert!(said.contains(&format!("warning: apt.dat: line {line}: airport XAAA: {cause}\n")), "{cause}: {said}");
    }
    assert_eq!(work.model(FIELD).ground([0.1, 0.0]).0, "pa_rest");
}

#[test]
fn a_broken_airport_is_named_keeps_its_old_files_and_stops_no_other() {
    let work = Work::new();
    let (good, runway) = (FIELD.neighbour("XBBB", [0.0, 2000.0]).usual(), FIELD.runway());
    work.genapts(&[FIELD.usual(), good.clone()], "--work=whole").succeeds();
    work.genapts(&[FIELD.usual()], "").succeeds();
    let zigzag: Vec<_> = (0..2000).map(|index| [f64::from(index % 2) * 8000.0 - 4000.0, 0.0]).collect();
    for (rows, message) in [
        (runway[..40].to_owned() + "\n", "line 5: airport XAAA: the row ends before the"),
        (runway.replace("100 30", "100 30,5"), "line 5: airport XAAA: the width is \"30,5\", not a number"),
        (runway.replace("100 30", "100 nan"), "the width is \"nan\", not a number"),
        (runway.replace("100 30", "100 -30"), "the width is -30.0, not from 0 to 20000"),
        (runway.clone() + "120 Line\n111 91.5 10\n", "line 7: airport XAAA: the latitude is 91.5, not from -90 to 90"),
        (runway.clone() + "111 12 10\n", "line 6: airport XAAA: a node comes before any"),
        (runway.clone() + "130 Fence\n111 12 10\n113 -12 -170\n", "km from its centre, and the limit is 50 km"),
        (runway.clone() + &FIELD.line(&zigzag, "103"), "more than the limit of 10000 km"),
        (FIELD.windsock([0.0; 2]), "line 4: airport XAAA: it has no runway"),
    ] {
        work.genapts(&[FIELD.rows(&[rows]), good.clone()], "").fails(1, &[message]);
        work.assert_same("work", "whole");
    }
}

#[test]
fn an_id_neither_leaves_the_folder_nor_takes_a_tiles_name() {
    let work = Work::new();
    for id in ["../../../up", "/tmp/root", "..", "a\\b", "q\"uote", "form\u{B}feed", "3119488"] {
        work.genapts(&[Field { id, ..FIELD }.usual()], "").fails(1, &["line 4: airport"]);
    }
    work.genapts(&[Field { id: "X".repeat(300).leak(), ..FIELD }.usual()], "").fails(1, &["up to 64"]);
    assert_eq!(work.tree("").len(), 1);
}

#[test]
fn the_first_airport_with_an_id_is_the_one_that_is_built() {
    let work = Work::new();
    let said = work.genapts(&[FIELD.usual(), FIELD.rows(&[FIELD.helipad()])], "").succeeds().stderr;
    assert!(said.contains("line 13: airport XAAA: left out, since the airport on line 4 has the same id"), "{said}");
    assert_near(work.model(FIELD).area("pc_tiedown"), 20_000.0, 1.0);
}

#[test]
fn every_input_is_built_and_a_later_file_replaces_an_airport() {
    let work = Work::new();
    let [second, third] = [("XBBB", 2000.0), ("XCCC", 4000.0)].map(|(id, north)| FIELD.neighbour(id, [0.0, north]));
    work.write("one.dat", apt_dat(&[FIELD.usual(), second.usual()]));
    work.write("two.dat", apt_dat(&[third.usual(), FIELD.rows(&[FIELD.helipad()])]));
    work.line("genapts --input=one.dat --input=two.dat --work=work").succeeds();
    assert_eq!(work.ids("work"), ["XAAA", "XBBB", "XCCC"]);
    assert_near(work.model(FIELD).area("pa_heli"), 400.0, 0.1);
    work.line("genapts --input=one.dat --input=two.dat --work=rest --restart-id=XBBB").succeeds();
    assert_eq!(work.ids("rest"), ["XAAA", "XCCC"]);
    work.line("genapts --input=two.dat --input=one.dat --work=work --airport=xaaa").succeeds();
    assert_near(work.model(FIELD).area("pc_tiedown"), 20_000.0, 1.0);
}

#[test]
fn perimeter_is_the_margin_in_metres() {
    let work = Work::new();
    for metres in [0.5, 25.0, 150.0] {
        work.build(FIELD, &[FIELD.runway()], &format!("--perimeter={metres}"));
        // The runway has a fringe of 1 m on each side.
        let right = (1000.0 + 2.0 * metres) * (32.0 + 2.0 * metres);
        assert_near(work.area("Hole", FIELD), right, 0.001 * right);
    }
    work.genapts(&[FIELD.usual()], "--perimeter=900").fails(2, &["from 0 to 200 m"]);
}

#[test]
fn an_unreadable_file_or_folder_gets_one_line() {
    let work = Work::new();
    tg_core::gzip::write(&work.path("whole.gz"), rich().as_bytes()).unwrap();
    work.write("short.gz", &std::fs::read(work.path("whole.gz")).unwrap()[..100]);
    work.write("new.dat", rich().replace("1200 Version", "1300 Version"));
    work.write("page.html", "<html>Not found</html>");
    for (input, cause) in [
        ("none.dat", "cannot read"),
        ("short.gz", "cut short"),
        ("new.dat", "version 1300"),
        ("page.html", "not an apt.dat"),
    ] {
        let run = work.line(&format!("genapts --input={input} --work=work")).fails(1, &[input, cause]);
        assert_eq!(run.stderr.lines().count(), 1);
    }
    assert!(!work.path("work").exists());
    work.line("genapts --input=whole.gz --work=page.html").fails(1, &["page.html/AirportObj: cannot write"]);
    work.write("joined.dat", rich() + &rich());
    assert!(work.line("genapts --input=joined.dat --work=work").succeeds().stderr.contains("after row 99"));
}

/// `AIRPORT_MUTANTS` asks for a longer run.
#[test]
fn mutated_airports_are_built_soundly_or_refused() {
    let count = std::env::var("AIRPORT_MUTANTS").map_or(150, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(5);
    let odd = [
        "0", "1", "2", "-1", "0.5", "0.001", "3", "12", "13", "90", "110", "113", "114", "130", "360", "900", "1e9",
        "x", "", "\n",
    ];
    let mut fields = Vec::new();
    let mutant = |index: u32| {
        let field =
            Field::new(format!("M{index}").leak(), f64::from(index % 700) / 2.0 - 170.0, f64::from(index / 700) / 2.0);
        fields.push(field);
        let ends = [("09L", [-400.0, 0.0], "90 30 2 5 1 1"), ("27", [400.0, 60.0], "0 0 1 0 0 0")];
        let parts = [
            field.runway_with("30 1 1 0.25 1 2", ends),
            field.helipad(),
            format!(
                "110 1 0.25 0\n112 {} {} 1 102\n{}",
                field.at([0.0, -50.0]),
                field.at([30.0, -90.0]),
                field.ring([20.0, 10.0, 90.0, 70.0], "3")
            ),
            field.line(&[[0.0, 0.0], [40.0, 30.0], [0.0, 1.0]], "4 104"),
            format!(
                "10 {} xxx 30 500 0.0 0.0 50 161161 1 0 0 0.25 0\n21 {0} 2 90 3\n20 {0} 5 0 1 A\n",
                field.at([-90.0, 9.0])
            ),
        ]
        .concat();
        let mut words: Vec<String> = parts.split_inclusive([' ', '\n']).map(str::to_owned).collect();
        for _ in 0..random.u8(1..6) {
            let (index, other) = (random.usize(..words.len()), random.usize(..words.len()));
            let (word, end) = words[index].split_at(words[index].len() - 1);
            words[index] = match (random.u8(..8), word.parse::<f64>()) {
                (0, _) => words[other].clone(),
                (_, Ok(degrees)) if word.len() > 9 => format!("{:.10}{end}", degrees + (random.f64() - 0.5) * 0.004),
                _ => format!("{}{end}", odd[random.usize(..odd.len())]),
            };
        }
        field.rows(&[words.concat()])
    };
    let airports: Vec<_> = (0..count).map(mutant).collect();
    let work = Work::new();
    let said = work.genapts(&airports, "").fails(1, &[]).stderr;
    let mut built = 0;
    for field in fields {
        let path = work.path("work/AirportObj");
        let around = Bucket::containing(field.centre).neighbours();
        let mut models = around.iter().map(|bucket| path.join(bucket.folder()).join(format!("{}.btg.gz", field.id)));
        match models.find(|path| path.exists()) {
            Some(path) => {
                assert_no_crack(std::slice::from_ref(&path));
                built += usize::from(!Built::read(&path, field).triangles.is_empty());
            }
            None => assert!(said.contains(&format!("airport {}: ", field.id)), "{} is missing", field.id),
        }
    }
    assert!(built > airports.len() / 3 && !said.contains("triangulated"), "{built} were built: {said}");
}
