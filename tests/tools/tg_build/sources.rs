//! A source that cannot be used loses no scenery, and a change to one is always seen.

use tg_core::geodesy::LonLat;
use tg_core::polygon::{self, Polygon, Ring, Texture};

use super::project::Project;
use crate::gdalchop::fixtures::zipped;
use crate::ogr_decode::fixtures::{convert, rectangle, write_table};

/// The source is on line 19 of the project file, and its rule on line 20.
fn with_lakes_in(source: &str) -> Project {
    let project = Project::new();
    write_table(&project, "table", &[(rectangle(10.1, 12.03, 10.3, 12.04), "Lake", "")]);
    convert(&project, &format!("{source} table.csv"));
    project.edit("scenery.toml", "lakes.geojson", source);
    project.edit("scenery.toml", "area-type = \"Lake\"", "area-type-column = \"kind\"");
    project.build("").succeeds();
    project
}

/// Spoils one file, expects two runs to stop with `words`, and mends it.
#[track_caller]
fn assert_stops(project: &Project, name: &str, spoil: impl Fn(&str), words: &[&str]) {
    let (scenery, sound) = (project.tree("scenery"), project.read(name));
    spoil(name);
    for _ in 0..2 {
        project.build("").fails(1, words);
        assert!(project.tree("scenery") == scenery);
    }
    project.write(name, sound);
}

#[test]
fn a_layer_that_cannot_be_used_stops_the_build_with_its_line() {
    let project = &with_lakes_in("lakes.shp");
    let remove = |name: &str| std::fs::remove_file(project.path(name)).unwrap();
    let line = "scenery.toml: line 19: lakes.shp: ";
    assert_stops(project, "lakes.prj", remove, &[line, "no spatial reference"]);
    assert_stops(project, "lakes.dbf", remove, &[line, "no column kind"]);
    assert_stops(project, "lakes.shp", remove, &[line, "cannot read"]);

    let replace = |shape: &str| {
        write_table(project, "table", &[(shape, "Lake", "")]);
        convert(project, "-overwrite lakes.shp table.csv");
    };
    let in_metres = rectangle(6e5, 1.3e6, 7e5, 1.4e6);
    assert_stops(
        project,
        "lakes.shp",
        |_| replace(&in_metres),
        &[line, "in degrees, but it lies from latitude 1300000"],
    );
    let too_wide = rectangle(10.0, 12.0, 900.0, 12.1);
    assert_stops(project, "lakes.shp", |_| replace(&too_wide), &[line, "no feature of it can be used"]);
}

#[test]
fn a_rule_that_cannot_be_used_stops_the_build_with_its_line() {
    let project = &with_lakes_in("lakes.gpkg");
    for (wrong, cause) in [
        ("area-type-column = 'knid'", "no column knid"),
        ("match = { knid = 1 }", "no column knid"),
        ("where = 'knid = 1'", "the query \"knid = 1\" is wrong"),
        ("layer = 'ponds'", "no layer ponds"),
        ("area-type = 'Laek'", "the area type \"Laek\", which is not in the priorities"),
    ] {
        let spoil = |name: &str| project.edit(name, "area-type-column = \"kind\"", wrong);
        assert_stops(project, "scenery.toml", spoil, &["the rule on line 20 of scenery.toml", cause]);
    }
    let add_rule = |name: &str| project.edit(name, "true\n", "TRUE\r\n\r\n[[rule]]\r\nline-width-column = 'w'");
    assert_stops(project, "roads.toml", add_rule, &["line 23: roads.geojson", "the rule on line 6 of roads.toml"]);

    project.write("priorities.txt", "Default Ocean\nHole hole\nRoad road\nDefault landmass\nOcean ocean\n");
    let other_priorities =
        |name: &str| project.edit(name, "[airports]", "[tiles]\npriorities = 'priorities.txt'\n[airports]");
    assert_stops(project, "scenery.toml", other_priorities, &["\"Lake\", which is not in the priorities"]);
    assert!(project.build("").succeeds().stderr.contains("0 tiles and 0 airports built"));
}

#[test]
fn warnings_come_again_until_their_cause_is_mended() {
    let project = Project::new();
    let road = "LINESTRING(10.4 12.05,10.45 12.05)";
    write_table(&project, "roads", &[(road, "", "narrow"), ("LINESTRING(10.4 12.05,10.4 120)", "", "4")]);
    project.edit("scenery.toml", "roads.geojson", "roads.csv");
    project.edit("roads.toml", "line-width = 8", "line-width-column = 'width'");
    project.edit("apt.dat", "99\n", "777 1 2\n99\n");
    project.edit("lakes.geojson", "[10.", "[50.");
    let warnings = || {
        let said = project.line("tg-build").succeeds().stderr;
        let mut lines = Vec::from_iter(said.lines().filter(|line| line.contains("warning: ")).map(str::to_owned));
        lines.sort();
        lines
    };
    let first = warnings();
    for words in ["\"narrow\"", "skipped", "apt.dat: line 7", "lakes.geojson: its rules take nothing"] {
        assert_eq!(first.iter().filter(|line| line.contains(words)).count(), 1, "{words}: {first:?}");
    }
    assert_eq!(warnings(), first);
    write_table(&project, "roads", &[(road, "", "4")]);
    assert_eq!(warnings().len(), first.len() - 2);
}

#[test]
fn a_change_is_seen_behind_nested_virtual_sources_and_archives() {
    let project = Project::new();
    let vrt = |name: &str, source: &str| {
        let source = format!("<SrcDataSource relativeToVRT='1'>{source}</SrcDataSource>");
        project.write(
            name,
            format!("<OGRVRTDataSource><OGRVRTLayer name='lakes'>{source}</OGRVRTLayer></OGRVRTDataSource>"),
        );
    };
    let pack = |height: u8| {
        let tile = vec![height; 2 * 1201 * 1201];
        project.write("dem.zip", zipped(&[("N12E010.hgt", &tile)]));
    };
    pack(1);
    project
        .line(&format!("gdalbuildvrt -q mosaic.vrt /vsizip/{}/N12E010.hgt", project.path("dem.zip").display()))
        .succeeds();
    project.line("gdalwarp -q -of VRT mosaic.vrt warped.vrt").succeeds();
    project.edit("scenery.toml", "dem/*.hgt", "warped.vrt");
    vrt("inner.vrt", "lakes.geojson");
    vrt("layers/outer.vrt", "../inner.vrt");
    project.edit("scenery.toml", "lakes.geojson", "layers/outer.vrt");
    project.build("").succeeds();

    pack(2);
    project.edit("lakes.geojson", "12.04", "12.05");
    project.build("").fails(0, &["its rasters changed", "outer.vrt: its content changed"]);
    project.assert_clean();
}

#[test]
fn a_tile_with_too_many_points_is_refused_by_its_limit_in_little_memory() {
    let project = Project::built();
    let scenery = project.tree("scenery");
    // 39 km of shore in one tile, in steps of a centimetre.
    write_table(&project, "pond", &[(rectangle(10.01, 12.02, 10.11, 12.098), "", "")]);
    project.edit("scenery.toml", "lakes.geojson", "pond.csv");
    project.edit("scenery.toml", "area-type = \"Lake\"", "max-segment = 0.01");
    let capped = |line: &str| project.run("bash", &["-c", &format!("ulimit -v 2000000; {line}")]);
    let limit = "more than the limit of 3000000 points";
    capped("tg-build -j2").fails(1, &["line 19: pond.csv: tile 3119488", limit]);
    assert!(project.tree("scenery") == scenery);

    let places =
        (0..800_000).map(|step| LonLat::new(10.01 + f64::from(step) * 1e-7, 12.01 + f64::from(step % 2) * 1e-3));
    let zigzag = Polygon::new("Default".into(), vec![Ring::through(places)], Texture::GEOGRAPHIC);
    polygon::write(&project.path("zigzag"), &[zigzag]).unwrap();
    for number in 1..=50 {
        let name = format!("steps/Default/e010n10/e010n12/3119488.{number}");
        std::fs::create_dir_all(project.path(&name).parent().unwrap()).unwrap();
        std::fs::hard_link(project.path("zigzag"), project.path(name)).unwrap();
    }
    capped("tg-construct --threads=2 --work-dir=steps --output-dir=out --tile-id=3119488 Default").fails(1, &[limit]);
}
