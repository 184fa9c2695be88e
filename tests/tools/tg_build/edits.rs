//! After any edit only the tiles that it touches are built, and the result is that of a clean build.

use std::process::Stdio;
use std::time::Instant;

use super::project::{FIRST_TILE, Project};

/// The places in the row of the tiles that lines such as `built tile 3119488: why` name.
fn tiles_in(said: &str, verb: &str) -> Vec<u32> {
    let indices = said.lines().filter_map(|line| line.split_once(&format!("{verb} tile "))?.1.split(':').next());
    indices.map(|index| index.parse::<u32>().unwrap() - FIRST_TILE).collect()
}

/// Expects the dry run to foretell `tiles` with `words`, and the run to build just those.
#[track_caller]
fn assert_rebuilds(project: &Project, tiles: &[u32], words: &[&str]) {
    let before = project.tree("");
    let plan = project.build("--dry-run").succeeds().stdout;
    assert!(project.tree("") == before, "the dry run changed files");
    assert_eq!(tiles_in(&plan, "would build"), tiles, "{plan}");
    assert!(words.iter().all(|word| plan.contains(word)), "{plan}");
    assert_eq!(tiles_in(&project.build("").succeeds().stderr, "built"), tiles);
    project.assert_clean();
}

#[test]
fn a_file_that_is_saved_again_unchanged_rebuilds_nothing() {
    let project = Project::built();
    project.edit("roads.geojson", "10.4", "10.4");
    assert_rebuilds(&project, &[], &["nothing to do"]);
}

#[test]
fn a_moved_road_and_a_changed_rule_rebuild_the_roads_tile() {
    let project = Project::built();
    project.edit("roads.geojson", "12.06", "12.07");
    assert_rebuilds(&project, &[3], &["roads.geojson: its content changed", "its polygons changed"]);
    project.edit("roads.toml", "= 8", "= 12");
    assert_rebuilds(&project, &[3], &["its rules changed"]);
}

#[test]
fn a_changed_airport_rebuilds_its_tile_and_a_renamed_one_leaves_no_file() {
    let project = Project::built();
    project.edit("apt.dat", "XAAA Field\n100 30", "XAAA Field\n100 45");
    assert_rebuilds(&project, &[0], &["airport XAAA: its rows changed"]);
    project.edit("apt.dat", "XBBB", "XCCC");
    assert_rebuilds(&project, &[3], &["would remove airport XBBB", "XBBB.btg.gz"]);
}

#[test]
fn a_removed_source_rebuilds_the_tiles_that_it_reached() {
    let project = Project::built();
    project.edit("scenery.toml", "[[vectors]]\nsource = \"lakes.geojson\"\nrule = [{ area-type = \"Lake\" }]\n", "");
    assert_rebuilds(&project, &[0, 1, 2], &["no longer names"]);
}

#[test]
fn a_lake_that_grows_in_one_tile_gets_its_new_level_in_all() {
    // Narrow water on these hills would be taken for a river.
    let project = Project::new();
    project.edit("lakes.geojson", "[10.3, 12.04]", "[10.3, 12.04], [10.3, 12.05], [10.1, 12.05]");
    project.build("").succeeds();
    // The new part lies in a hollow.
    project.edit(
        "lakes.geojson",
        "[10.3, 12.03], [10.3, 12.04]",
        "[10.3, 12.03], [10.352, 12.015], [10.352, 12.055], [10.3, 12.04]",
    );
    assert_rebuilds(&project, &[0, 1, 2], &["3119488: a border or lake that it shares changed"]);
}

#[test]
fn other_elevation_options_or_none_at_all_rebuild_everything() {
    let project = Project::built();
    project.edit("scenery.toml", "max-error = 10", "max-error = 30");
    assert_rebuilds(&project, &[0, 1, 2, 3], &["the options of the fit changed"]);
    project.edit("scenery.toml", "files = [\"dem/*.hgt\"]", "");
    assert_rebuilds(&project, &[0, 1, 2, 3], &["would remove grid", "airport XAAA: its elevation changed"]);
}

#[test]
fn a_smaller_area_removes_tiles_but_no_file_of_the_users() {
    let project = Project::built();
    let own = "scenery/Terrain/e010n10/e010n12/tower.btg.gz";
    project.write(own, "mine");
    project.edit("scenery.toml", "east = 10.5", "east = 10.25");
    project.build("--output-dir dem/../scenery/Terrain").succeeds();
    std::fs::remove_file(project.path(own)).unwrap();
    project.assert_clean();
}

#[test]
fn files_that_were_deleted_or_damaged_are_made_again() {
    let project = Project::built();
    std::fs::remove_file(project.path("scenery/Terrain/e010n10/e010n12/3119489.stg")).unwrap();
    assert_rebuilds(&project, &[1], &["3119489.stg is missing"]);
    for (path, bytes) in project.tree("work").into_iter().step_by(3) {
        project.write(project.path("work").join(path), &bytes[..bytes.len() / 2]);
    }
    project.build("").succeeds();
    project.assert_clean();
}

#[test]
fn a_damaged_source_leaves_the_scenery_as_it_was_but_a_broken_airport_stops_nothing() {
    let project = Project::built();
    let (before, roads) = (project.tree("scenery"), project.read("roads.geojson"));
    project.write("roads.geojson", &roads[..roads.len() / 2]);
    project.build("").fails(1, &["roads.geojson"]);
    assert!(project.tree("scenery") == before);

    project.write("roads.geojson", roads);
    project.edit("apt.dat", "27 12.1 10.44", "27 north 10.44");
    for _ in 0..2 {
        project.build("").fails(1, &["XBBB"]);
    }
    project.assert_clean();
}

#[test]
fn a_run_that_is_killed_at_any_moment_is_finished_by_the_next() {
    let project = Project::new();
    let started = Instant::now();
    project.line("tg-build --work-dir=clean-work --output-dir=clean").succeeds();
    let (duration, mut random) = (started.elapsed(), fastrand::Rng::with_seed(10));
    for _ in 0..6 {
        for folder in ["work", "scenery"] {
            let _ = std::fs::remove_dir_all(project.path(folder));
        }
        for _ in 0..2 {
            let mut run = project.command("tg-build").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(random.f64()));
            run.kill().and_then(|()| run.wait()).unwrap();
        }
        project.build("").succeeds();
        project.assert_same("scenery/Terrain", "clean");
    }
}

#[test]
fn a_virtual_raster_is_followed_to_its_parts() {
    let project = Project::new();
    project.line("gdalbuildvrt all.vrt dem/N12E010.hgt").succeeds();
    project.edit("scenery.toml", "dem/*.hgt", "all.vrt");
    project.build("").succeeds();
    project.write("dem/N12E010.hgt", vec![1; 2 * 1201 * 1201]);
    assert_rebuilds(&project, &[0, 1, 2, 3], &["its rasters changed"]);
}

#[test]
fn what_a_mac_leaves_in_folders_changes_nothing() {
    let project = Project::new();
    project.edit("lakes.geojson", "{}", r#"{"kind": "Lake"}"#);
    project.line("ogr2ogr lakes lakes.geojson").succeeds();
    project.line("ogr2ogr land land.geojson").succeeds();
    project.edit("scenery.toml", "land.geojson", "land");
    // A column takes the folder to GDAL.
    project.edit("scenery.toml", "lakes.geojson", "lakes");
    project.edit("scenery.toml", "area-type = \"Lake\"", "area-type-column = \"kind\"");
    project.edit("scenery.toml", "\"dem/*.hgt\"", "\"dem/*.hgt\", \"dem\"");
    project.line("tg-build --work-dir=clean-work --output-dir=clean").succeeds();
    project.build("").succeeds();
    for path in project.tree("").into_keys().filter(|path| !path.starts_with("clean") && !path.starts_with("scenery")) {
        project.write(path.with_file_name(format!("._{}", path.file_name().unwrap().display())), [0, 5, 22, 7]);
        project.write(path.with_file_name(".DS_Store"), [0, 0, 0, 1]);
    }
    assert_eq!(project.build("--dry-run").succeeds().stdout, "nothing to do\n");
    let said = project.build("--work-dir=new-work --output-dir=new").succeeds().stderr;
    assert!(!said.contains("._") && !said.contains("DS_Store"), "{said}");
    project.assert_same("new", "clean");
}
