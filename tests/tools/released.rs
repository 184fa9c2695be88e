//! What users stored with the last release, and every flag that it had, still work.
//!
//! Later versions may correct heights, so these tests expect the same files, land cover and settings, not the same bytes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::support::{Scratch, shared};

/// A folder with what the release wrote from the sample.
fn released() -> Option<Scratch> {
    let (archive, scratch) = (shared("released/1197dba.tar.gz")?, Scratch::new());
    scratch.run("tar", &["-xzf", &archive, "--strip-components=1", "--no-same-owner"]).succeeds();
    Some(scratch)
}

fn text(scratch: &Scratch, path: impl Into<PathBuf>) -> String {
    String::from_utf8(scratch.read(path.into())).unwrap()
}

/// Expects `folder` to be sound, with the release's files and, within 2%, its area of each material.
#[track_caller]
fn assert_like_released_scenery(scratch: &Scratch, folder: &str) {
    scratch.line(&format!("tg-inspect check {folder}")).succeeds();
    assert!(scratch.tree(folder).keys().eq(scratch.tree("Terrain").keys()));
    let [old, new] = ["Terrain", folder].map(|folder| scratch.measure("scenery", folder));
    let areas = old["km2"].as_object().unwrap();
    assert!(areas.len() > 5, "{old}");
    for (material, area) in areas {
        let (old, new) = (area.as_f64().unwrap(), new["km2"][material].as_f64().unwrap_or(0.0));
        assert!((new - old).abs() <= 0.02 * old + 0.01, "{material}: {old} km² became {new}");
    }
}

#[test]
fn its_project_builds_over_its_work_folder_and_removes_tiles_that_it_wrote() {
    let Some(scratch) = released() else { return };
    assert!(!scratch.line("tg-build project").succeeds().stderr.contains("warning"));
    assert_like_released_scenery(&scratch, "project/scenery/Terrain");
    assert_eq!(scratch.line("tg-build project --dry-run").succeeds().stdout, "nothing to do\n");

    let scratch = released().unwrap();
    scratch.write("project/scenery.toml", text(&scratch, "project/scenery.toml").replace("10.25", "10.125"));
    scratch.line("tg-build project").succeeds();
    let names = scratch.tree("project/scenery/Terrain").into_keys();
    let lists: Vec<_> = names.filter(|path| path.extension().unwrap() == "stg").collect();
    assert_eq!(lists, ["645382.stg", "645383.stg"].map(|name| PathBuf::from("w150n10/w141n10").join(name)));
}

#[test]
fn the_separate_tools_read_and_add_to_its_work_folder() {
    let Some(scratch) = released() else { return };
    let construct = "tg-construct --work-dir=work --min-lon=-140.25 --max-lon=-140 --min-lat=10 --max-lat=10.25 \
                     SRTM-1 AirportArea AirportObj Cover Lines";
    scratch.line("tg-inspect check work").succeeds();
    scratch.line("poly2ogr cover work/Cover work/Lines").succeeds();
    scratch.line(&format!("{construct} --output-dir=first")).succeeds();
    assert_like_released_scenery(&scratch, "first");

    scratch.line("terrafit --force -x 20000 -e 2 work/SRTM-1").succeeds();
    scratch.line("genapts --input=project/apt.dat --work=work").succeeds();
    scratch.line("ogr-decode --area-type-column type work/Cover project/landcover.geojson").succeeds();
    scratch.line(&format!("{construct} --output-dir=second")).succeeds();
    assert_like_released_scenery(&scratch, "second");
}

#[test]
fn its_scenery_opens_and_new_tiles_meet_it() {
    let Some(scratch) = released() else { return };
    for command in ["check Terrain", "info Terrain", "render Terrain -w 200 -o a.png", "export Terrain -o a.glb"] {
        scratch.line(&format!("tg-inspect {command}")).succeeds();
    }
    let tile = "--tile-id=645391 SRTM-1 AirportArea AirportObj Cover Lines";
    scratch.line(&format!("tg-construct --work-dir=work --match-dir=Terrain --output-dir=new {tile}")).succeeds();
    let new = scratch.tree("new");
    assert_eq!(new.len(), 2);
    new.iter().for_each(|(path, bytes)| scratch.write(scratch.path("Terrain").join(path), bytes));
    scratch.line("tg-inspect check Terrain").succeeds();
}

#[test]
fn its_rule_tables_select_what_they_did() {
    let Some(scratch) = released() else { return };
    scratch.write(
        "clc.geojson",
        r#"{"type": "Feature", "properties": {"Code_18": "512"},
            "geometry": {"type": "Polygon", "coordinates": [[[10.01, 12.01], [10.02, 12.01], [10.02, 12.02], [10.01, 12.01]]]}}"#,
    );
    scratch.write(
        "map.osm",
        r#"<osm version="0.6">
             <node id="1" lon="10.01" lat="12.01"/><node id="2" lon="10.02" lat="12.01"/><node id="3" lon="10.02" lat="12.02"/>
             <way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/><tag k="natural" v="water"/></way>
             <way id="2"><nd ref="1"/><nd ref="2"/><tag k="railway" v="rail"/></way>
           </osm>"#,
    );
    for (rules, source, right) in
        [("corine", "clc.geojson", &["Default", "Lake"][..]), ("osm", "map.osm", &["Lake", "Railroad"])]
    {
        scratch.line(&format!("ogr-decode --rules {rules}.toml from-{rules} {source}")).succeeds();
        let files = scratch.tree(&format!("from-{rules}"));
        let folders: BTreeSet<_> = files.keys().map(|path| path.iter().next().unwrap().to_str().unwrap()).collect();
        assert_eq!(Vec::from_iter(folders), right);
    }
}

#[test]
fn its_gensurf_settings_are_kept_and_make_as_many_brushes() {
    let Some(scratch) = released() else { return };
    for name in ["formula", "fractal"] {
        scratch.line(&format!("gensurf maps/{name}.srf -o {name}.map --save-settings {name}.srf")).succeeds();
        let (old, new) = (text(&scratch, format!("maps/{name}.srf")), text(&scratch, format!("{name}.srf")));
        let lost: Vec<_> = old.lines().filter(|line| !new.lines().any(|kept| kept == *line)).collect();
        assert!(lost.is_empty(), "{lost:?}");
        let braces = |path: String| text(&scratch, path).matches('{').count();
        assert_eq!(braces(format!("{name}.map")), braces(format!("maps/{name}.map")));
    }
    scratch.line("gensurf maps/fractal.srf --append -o maps/fractal.map").succeeds();
    assert_eq!(text(&scratch, "maps/fractal.map").matches("func_group").count(), 2);
}

/// The values to try for a placeholder of the release's `--help`.
fn values(placeholder: &str) -> Vec<&'static str> {
    let choices = match placeholder {
        "PLANE" => "ground ceiling wall-0 wall-90 wall-180 wall-270 0 5",
        "WAVE" => "hills cylinder-h cylinder-v fractal bitmap formula",
        "GAME" => "quake quake2 quake3 halflife sin heretic2 kingpin",
        "STEP" => "vectors elevation airports tiles",
        "LEVEL" => "bulk debug info warn alert",
        "HMIN,VMIN,HMAX,VMAX" | "LL,UL,LR,UR" | "WEST,SOUTH,EAST,NORTH" => "1,2,3,4",
        "I,J,VALUE[,RANGE[,RATE]]" => "1,2,3 1-2,2,3,4,5",
        "NHxNV" => "4x4",
        "X,Y" => "1,2",
        "I/N" => "1/2",
        "INDEX" => "645383",
        "SLOPE" => "0.02",
        "NAME" => "osm",
        "FILE" | "FILE.png" => "file.png",
        "no" => "no",
        _ => "10",
    };
    choices.split(' ').collect()
}

/// The ways to give an option that is listed as, say, `-j, --threads <N>` or `--detail[=<no>]`.
fn spellings(listed: &str) -> Vec<Vec<String>> {
    let flags = listed.split([' ', ',', '[']).filter(|word| word.starts_with('-'));
    let placeholders: Vec<_> = listed.split('<').skip(1).filter_map(|rest| rest.split('>').next()).collect();
    let mut ways = Vec::new();
    for flag in flags.map(str::to_owned) {
        if placeholders.is_empty() || listed.ends_with(']') {
            ways.push(vec![flag.clone()]);
        }
        match placeholders[..] {
            [] => {}
            [one] if listed.contains("[=") => ways.push(vec![format!("{flag}={}", values(one)[0])]),
            [one] => ways.extend(values(one).into_iter().map(|value| vec![flag.clone(), value.to_owned()])),
            _ => ways.push([flag].into_iter().chain((1..=placeholders.len()).map(|value| value.to_string())).collect()),
        }
    }
    ways
}

#[test]
fn each_flag_of_each_program_is_still_taken() {
    let Some(scratch) = released() else { return };
    let mut tried = 0;
    for (name, help) in scratch.tree("help") {
        // A subcommand's file is named like `tg-inspect_check.txt`.
        let command = name.file_stem().unwrap().to_str().unwrap().replace('_', " ");
        scratch.line(&format!("{command} --no-such-flag --help")).fails(2, &["--no-such-flag"]);
        let help = String::from_utf8(help).unwrap();
        let options = help.split("Example:").next().unwrap().lines();
        for line in options.filter(|line| line.starts_with("  -") || line.starts_with("      --")) {
            for words in spellings(line.trim().split("  ").next().unwrap()) {
                let run = scratch.line(&format!("{command} {} --help", words.join(" ")));
                assert_eq!(run.status, Some(0), "{command} {words:?}: {}", run.stderr);
                tried += 1;
            }
        }
    }
    assert!(tried > 250, "{tried}");
}
