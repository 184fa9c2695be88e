//! `--rules`, and the tables that are shipped.

use std::collections::BTreeSet;
use std::fs;

use super::fixtures::*;
use super::sources::write_osm;
use crate::support::{Scratch, shared};

/// A folder, an area type, a layer, a query, and further options with their values.
type Call<'a> = (&'a str, &'a str, &'a str, &'a str, &'a [(&'a str, &'a str)]);

#[track_caller]
fn assert_table_equals_calls(scratch: &Scratch, source: &str, calls: &[Call]) {
    let mut table = String::new();
    for (folder, area_type, layer, query, options) in calls {
        table += &format!(
            "[[rule]]\nfolder = '{folder}'\narea-type = '{area_type}'\nlayer = '{layer}'\nwhere = \"{query}\"\n"
        );
        let mut command = ["--area-type", area_type, "--where", query].map(str::to_owned).to_vec();
        for (option, value) in *options {
            table += &format!("{option} = {value}\n");
            command.push(format!("--{option}"));
            command.extend((*value != "true").then(|| value.to_string()));
        }
        command.extend([format!("calls/{folder}"), source.into(), layer.to_string()]);
        scratch.run("ogr-decode", &command).succeeds();
    }
    scratch.write("rules.toml", table);
    scratch.run("ogr-decode", &["--rules", "rules.toml", "table", source]).succeeds();
    let right = by_tile(scratch, "calls");
    let found_types = BTreeSet::from_iter(area_types(scratch, "calls"));
    assert!(calls.iter().all(|call| found_types.contains(call.1)), "a call took nothing: {found_types:?}");
    assert!(by_tile(scratch, "table") == right, "{source}");
    ["calls", "table"].iter().for_each(|folder| fs::remove_dir_all(scratch.path(folder)).unwrap());
}

#[test]
fn a_table_gives_the_polygons_of_separate_calls_in_their_order() {
    let scratch = Scratch::new();
    write_fields(&scratch, 90);
    for source in ["fields.shp", "fields.gpkg"] {
        convert(&scratch, &format!("{source} fields.csv"));
        let calls: [Call; 5] = [
            ("Cover", "Rock", "fields", "kind = 'Rock' or kind = 'LAKE'", &[("max-segment", "50")]),
            ("Cover", "Rock", "fields", "kind like 'S%'", &[]),
            ("Cover", "Dirt", "fields", "FID > 80", &[]),
            ("Water/Still", "Lake", "FIELDS", "Kind in ('Lake') and kind is not null", &[]),
            ("Default", "Default", "fields", "", &[]),
        ];
        assert_table_equals_calls(&scratch, source, &calls);
    }
}

#[test]
fn a_table_equals_separate_calls_on_real_openstreetmap_data() {
    let Some(malta) = shared("data/malta/malta-2018.osm.pbf") else { return };
    let road = |width| [("line-width", width), ("texture-lines", "true")];
    let calls: [Call; 4] = [
        ("Town", "Town", "multipolygons", "landuse = 'residential'", &[]),
        ("Lake", "Lake", "multipolygons", "natural = 'water'", &[]),
        ("Road", "Road-Primary", "lines", "highway in ('trunk', 'primary')", &road("10")),
        ("Road", "Road-Secondary", "lines", "highway in ('secondary', 'tertiary')", &road("8")),
    ];
    assert_table_equals_calls(&Scratch::new(), &malta, &calls);
}

#[test]
fn the_openstreetmap_table_sorts_tags_and_leaves_out_tunnels() {
    let scratch = Scratch::new();
    let lines = [
        "highway=motorway",
        "highway=primary_link tunnel=no",
        "highway=trunk tunnel=yes",
        "highway=residential tunnel=building_passage",
        "highway=footway",
        "waterway=river",
        "waterway=stream tunnel=culvert",
    ];
    let areas = ["natural=water", "natural=water water=river", "natural=wood leaf_type=needleleaved", "building=yes"];
    write_osm(&scratch, &lines, &areas);
    scratch.line("ogr-decode --rules osm work map.osm").succeeds();
    let right = ["EvergreenForest", "Lake", "Freeway", "Road", "Watercourse", "Watercourse"];
    assert_eq!(area_types(&scratch, "work"), right);
    assert_near(square_degrees(&scratch, "work/Road") * SQUARE_DEGREE, (12.0 + 6.0) * 1105.943, 1e-3);

    scratch.write("mine.toml", scratch.line("ogr-decode --print-rules osm").succeeds().stdout.replace('\n', "\r\n"));
    scratch.line("ogr-decode --rules mine.toml copy map.osm").succeeds();
    scratch.assert_same("copy", "work");
}

#[test]
fn the_corine_table_finds_the_code_of_any_year_as_text_or_number() {
    let scratch = Scratch::new();
    write_table(
        &scratch,
        "clc",
        &["312", "512", "523", "999"].map(|code| (rectangle(10.01, 0.01, 10.02, 0.02), code, "")),
    );
    for (column, kind) in [("Code_18", "character(3)"), ("code_06", "integer"), ("CODE_90", "float")] {
        let sql = format!("SELECT CAST(kind AS {kind}) AS {column} FROM clc");
        scratch.run("ogr2ogr", &["-sql", &sql, &format!("{column}.shp"), "clc.csv"]).succeeds();
        scratch.line(&format!("ogr-decode --rules corine {column} {column}.shp")).succeeds();
        assert_eq!(area_types(&scratch, column), ["Default", "Default", "EvergreenForest", "Lake"]);
    }
    scratch
        .run("ogr2ogr", &["-sql", "SELECT kind AS CODE_12, kind AS CODE_18 FROM clc", "changes.shp", "clc.csv"])
        .succeeds();
    scratch.line("ogr-decode --rules corine latest .").succeeds();
    scratch.assert_same("latest", "Code_18");
    scratch.line("ogr-decode --rules corine work changes.shp").fails(1, &["both CODE_12 and CODE_18"]);
    scratch.line("ogr-decode --rules corine work clc.csv").fails(1, &["no column code_??"]);
}

#[test]
fn shipped_area_types_have_a_priority_and_a_material() {
    let Some(lists) =
        ["data/priorities.txt", "data/materials-everywhere.txt"].map(shared).into_iter().collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let scratch = Scratch::new();
    let tables = ["osm", "corine", "worldcover", "nlcd"]
        .map(|name| scratch.line(&format!("ogr-decode --print-rules {name}")).succeeds().stdout);
    let names: Vec<_> =
        tables.iter().flat_map(|table| table.lines()).filter_map(|line| line.strip_prefix("area-type = ")).collect();
    assert!(names.len() > 80);
    for list in lists.iter().map(|path| fs::read_to_string(path).unwrap()) {
        for name in &names {
            assert!(list.lines().any(|line| line.split_whitespace().next() == Some(name.trim_matches('"'))), "{name}");
        }
    }
}

#[test]
fn a_wrong_table_is_refused_with_its_line() {
    let scratch = Scratch::new();
    write_fields(&scratch, 1);
    for (line, cause) in [
        ("line-widht = 3", "unknown key `line-widht`; the nearest is `line-width`"),
        ("folder = '../outside'", "not inside the work folder"),
        ("folder = '/outside'", "not inside the work folder"),
        ("area-type = '..'", "starts with a dot"),
        ("line-width = -1", "outside the limits"),
        ("match = { kind = [] }", "one or more"),
    ] {
        scratch.write("rules.toml", format!("# Land\n[[rule]]\n{line}\n"));
        scratch.line("ogr-decode --rules rules.toml work fields.csv").fails(1, &["rules.toml: line 3: ", cause]);
    }
    scratch.write("rules.toml", "");
    scratch.line("ogr-decode --rules rules.toml work fields.csv").fails(1, &["no [[rule]]"]);
    assert!(!scratch.path("work").exists());
}
