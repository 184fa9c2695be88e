//! The project file.

use super::project::{Project, SCRIPT};
use crate::support::{Scratch, in_checkout};

#[test]
fn a_project_gives_the_tiles_of_the_separate_tools() {
    let project = Project::new();
    project.build("").succeeds().stderr.lines().find(|line| line.contains("4 tiles and 2 airports built")).unwrap();
    for line in SCRIPT {
        project.line(line).succeeds();
    }
    project.assert_same("scenery/Terrain", "scripted");
}

#[test]
fn a_wrong_key_or_value_is_named_with_its_line() {
    for (right, wrong, words) in [
        ("max-error", "max-eror", "scenery.toml: line 10: unknown key `max-eror`; the nearest is `max-error`"),
        ("[airports]", "[airport]", "line 12: unknown key `airport`; the nearest is `airports`"),
        ("area-type", "areatyp", "line 20: unknown key `areatyp`; the nearest is `area-type`"),
        ("max-error = 10", "max-error = -1", "line 10: -1 is not a number of 0 or more"),
        ("north = 12.125", "north = 11", "line 2: longitudes 10 to 10.5 and latitudes 12 to 11 make no box"),
        ("dem/*.hgt", "dem/*.tif", "dem/*.tif: there is no such elevation file"),
        ("land.geojson", "lands.geojson", "lands.geojson"),
    ] {
        let project = Project::new();
        project.edit("scenery.toml", right, wrong);
        project.build("").fails(1, &[words]);
        assert!(project.tree("scenery").is_empty());
    }
}

#[test]
fn a_project_file_reads_the_same_however_it_was_saved() {
    let project = Project::built();
    let text = String::from_utf8(project.read("scenery.toml")).unwrap();
    project.write(
        "scenery.toml",
        format!("\u{FEFF}{}", text.trim().replace("max-error", "Max_Error\t").replace('\n', "\r\n")),
    );
    assert_eq!(project.build("--dry-run").succeeds().stdout, "nothing to do\n");
}

#[test]
fn a_first_dry_run_makes_no_folder() {
    let project = Project::new();
    assert!(project.build("--dry-run").succeeds().stdout.contains("would build tile 3119491"));
    assert!(!project.path("work").exists() && !project.path("scenery").exists());
}

#[test]
fn init_writes_a_project_that_builds_and_replaces_none() {
    let project = Project::new();
    project.line("tg-build init").fails(1, &["scenery.toml: it exists already"]);
    std::fs::remove_file(project.path("scenery.toml")).unwrap();
    project.write("things.geojson", project.read("lakes.geojson"));
    assert!(project.line("tg-build init").succeeds().stderr.contains("things.geojson: commented out; its name tells"));
    let text = String::from_utf8(project.read("scenery.toml")).unwrap();
    for part in [
        "west = 10.0\nsouth = 12.0\neast = 10.5\nnorth = 12.125",
        "dem/N12E010.hgt",
        "\"Lake\"",
        "\"Road\", line-width",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(project.build("").succeeds().stderr.contains("4 tiles and 2 airports built"));
    Scratch::new().line("tg-build init").fails(1, &["no elevation, vector or apt.dat file"]);
}

#[test]
fn the_sample_builds_without_a_warning_or_a_finding() {
    let scratch = Scratch::new();
    let sample = in_checkout("data/sample/scenery.toml");
    let said =
        scratch.run("tg-build", &[sample.to_str().unwrap(), "--work-dir=work", "--output-dir=out"]).succeeds().stderr;
    assert!(!said.contains("warning") && said.contains("1 airports built"), "{said}");
    scratch.line("tg-inspect check out").succeeds();
}
