//! Real airports, judged by the independent reader.

use crate::support::{Scratch, shared};

fn built(input: &str) -> Option<serde_json::Map<String, serde_json::Value>> {
    let scratch = Scratch::new();
    scratch.run("genapts850", &["--work=work", "--input", &shared(input)?]).succeeds();
    let airports = scratch.measure("airports", "work").as_object().unwrap().clone();
    for (id, report) in &airports {
        assert!(report["cracks"] == 0 && report["flipped"] == 0, "{id}: {report}");
    }
    Some(airports)
}

#[test]
fn airports_of_every_version_have_no_crack() {
    for (input, count) in [
        ("data/apt/810_ogr_extract.dat", 6),
        ("data/apt/1100_xplane_airports_multi.dat", 32),
        ("data/elba/1130_LIRJ.dat", 1),
        ("data/apt/1200_ENSA.dat", 1),
    ] {
        assert!(built(input).is_none_or(|airports| airports.len() == count), "{input}");
    }
}

#[test]
fn no_row_of_the_hubs_of_version_1200_is_warned_of() {
    let (scratch, Some(input)) = (Scratch::new(), shared("data/apt/1200_hubs.dat")) else { return };
    let said = scratch.run("genapts", &["--work=work", "--input", &input]).succeeds().stderr;
    assert!(!said.contains(": line "), "{said}");
    scratch.line("tg-inspect check work/AirportObj").succeeds();
}

#[test]
fn hubs_have_terragears_lights_without_its_repeats() {
    let Some(airports) = built("data/apt/hubs.dat") else { return };
    // TerraGear's triangles, and its lights that differ in place, direction or colour.
    for (id, triangles, lights) in [("EDDF", 21_624.0, 20_862.0), ("KSFO", 22_241.0, 15_804.0)] {
        let count = |what: &str| airports[id][what].as_f64().unwrap();
        assert!(count("triangles") < 1.2 * triangles && (count("lights") / lights - 1.0).abs() < 0.02, "{id}");
    }
}
