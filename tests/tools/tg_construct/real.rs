//! Whole builds of real islands, judged by the independent reader.

use crate::support::{Run, Scratch, in_checkout, shared};

/// The report on the scenery that a case script builds, which must be sound, and equal that of its project file.
fn built(case: &str) -> Option<(Scratch, serde_json::Value)> {
    let (script, scratch) = (shared(&format!("cases/{case}.sh"))?, Scratch::new());
    // The project files keep to materials that FlightGear has everywhere.
    let kinds = ["Road-Primary", "Road-Secondary", "Road-Tertiary", "Road-Unclassified"];
    let text = kinds.iter().fold(std::fs::read_to_string(&script).unwrap(), |text, kind| text.replace(kind, "Road"));
    Run::of(scratch.command("bash").args(["-c", &text, &script, "."]).env("THREADS", "2")).succeeds();
    let report = scratch.measure("scenery", "Terrain");
    assert_eq!((report["cracks"].as_u64(), report["flipped"].as_u64()), (Some(0), Some(0)), "{report}");
    scratch.line("tg-inspect check Terrain").succeeds();
    let project = in_checkout(&format!("examples/{case}.toml"));
    scratch.run("tg-build", &[project.to_str().unwrap(), "--work-dir=project", "--output-dir=built"]).succeeds();
    scratch.assert_same("built", "Terrain");
    Some((scratch, report))
}

/// The limits are 1.15 times what TerraGear makes.
fn assert_size(report: &serde_json::Value, tiles: u64, triangles: u64, bytes: u64) {
    let count = |name: &str| report[name].as_u64().unwrap();
    assert!(count("tiles") == tiles && count("triangles") <= triangles && count("bytes") <= bytes, "{report}");
}

#[test]
fn elba_is_watertight_and_small() {
    let Some((_, report)) = built("elba") else { return };
    assert_size(&report, 4, 231_071, 4_485_000);
}

#[test]
fn malta_is_watertight() {
    let Some((_, report)) = built("malta") else { return };
    assert_eq!(report["airports"], 1);
}

#[test]
fn oahu_is_watertight_and_small_and_the_same_tile_by_tile() {
    let Some((scratch, report)) = built("oahu") else { return };
    assert_size(&report, 17, 1_235_377, 23_000_000);
    let names = tg_core::files::list(&scratch.path("work")).unwrap();
    let load_dirs: Vec<_> = names.iter().map(|path| path.file_name().unwrap().to_str().unwrap()).collect();
    for list in scratch.tree("Terrain").keys().filter(|path| path.extension().is_some_and(|end| end == "stg")) {
        let options = format!("--ignore-landmass --tile-id={}", list.file_stem().unwrap().display());
        scratch
            .line(&format!("tg-construct --work-dir=work --output-dir=alone {options} {}", load_dirs.join(" ")))
            .succeeds();
    }
    scratch.assert_same("alone", "Terrain");
}
