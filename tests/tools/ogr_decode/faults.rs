//! Bad input, and runs that are cut short.

use std::fs;
use std::process::Stdio;

use super::fixtures::*;
use super::sources::write_osm;
use crate::support::{Run, Scratch, shared};

#[test]
fn a_faulty_feature_stops_the_run_unless_it_is_to_be_skipped_whole() {
    let scratch = Scratch::new();
    let good = rectangle(10.01, 0.01, 10.02, 0.02);
    for (folder, shape, kind, cause) in [
        ("none", "", "Sand", "no geometry"),
        ("metres", "MULTIPOINT(10 0,450000 3970000)", "Sand", "no longitude and latitude"),
        ("name", &good, "../Sand", "area type"),
    ] {
        write_table(&scratch, "in", &[(good.as_str(), "Rock", ""), (shape, kind, ""), (&good, "Lake", "")]);
        let line = format!("ogr-decode --area-type-column kind {folder} in.csv");
        scratch.line(&line).fails(1, &["in.csv: layer in, feature 2", cause]);
        assert!(!scratch.path(folder).exists());
        assert!(scratch.line(&format!("{line} --continue-on-errors")).succeeds().stderr.contains(cause));
        assert_eq!(area_types(&scratch, folder), ["Rock", "Lake"]);
    }
}

#[test]
fn an_unusable_layer_stops_the_run_unless_it_is_to_be_skipped() {
    let scratch = Scratch::new();
    write_fields(&scratch, 3);
    convert(&scratch, "fields.gpkg fields.csv");
    scratch.write("bare.csv", scratch.read("fields.csv"));
    for (words, cause) in [
        ("--line-width-column breadth work fields.csv", "no column breadth"),
        ("--where colour=1 work fields.csv", "colour"),
        ("--where colour=1 work fields.gpkg", "colour"),
        ("--start-record 4 work fields.csv", "start record 4"),
        ("work bare.csv", "no spatial reference"),
    ] {
        scratch.line(&format!("ogr-decode {words}")).fails(1, &["layer ", cause]);
        assert!(scratch.line(&format!("ogr-decode --continue-on-errors {words}")).succeeds().stderr.contains(cause));
    }
    scratch.line("ogr-decode --continue-on-errors work fields.csv roads").fails(1, &["no layer roads among [fields]"]);
    scratch.line("ogr-decode --continue-on-errors work missing.shp").fails(1, &["missing.shp: cannot read"]);
    assert!(scratch.tree("work").is_empty());
}

#[track_caller]
fn assert_refused_when_halved(scratch: &Scratch, file: &str, source: &str) {
    let whole = fs::read(scratch.path(file)).unwrap();
    scratch.write(file, &whole[..whole.len() / 2]);
    for option in ["", "--continue-on-errors"] {
        let run = scratch.line(&format!("ogr-decode {option} work {source}")).fails(1, &[source]);
        assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
        assert!(scratch.tree("work").is_empty(), "{file}");
    }
    scratch.write(file, whole);
}

#[test]
fn a_source_that_is_cut_short_is_an_error_and_never_a_short_result() {
    let scratch = Scratch::new();
    write_fields(&scratch, 1000);
    for source in ["in.shp", "in.gpkg", "in.geojson", "in.fgb", "in.shp.zip"] {
        convert(&scratch, &format!("{source} fields.csv"));
        assert_refused_when_halved(&scratch, source, source);
    }
    assert_refused_when_halved(&scratch, "in.dbf", "in.shp");
    assert_refused_when_halved(&scratch, "in.shx", "in.shp");
    write_osm(&scratch, &["highway=primary"; 50], &[]);
    assert_refused_when_halved(&scratch, "map.osm", "map.osm");
}

#[test]
fn an_unfinished_download_of_openstreetmap_is_an_error() {
    let Some(malta) = shared("data/malta/malta-2018.osm.pbf") else { return };
    let scratch = Scratch::new();
    scratch.write("malta.osm.pbf", fs::read(malta).unwrap());
    assert_refused_when_halved(&scratch, "malta.osm.pbf", "malta.osm.pbf");
}

#[test]
fn the_sound_layers_beside_a_damaged_one_are_still_done_on_request() {
    let scratch = Scratch::new();
    write_fields(&scratch, 30);
    for name in ["bad", "good"] {
        convert(&scratch, &format!("-append -nln {name} cover fields.csv"));
    }
    scratch.write("cover/bad.shp", &scratch.read("cover/bad.shp")[..2000]);
    scratch.line("ogr-decode --continue-on-errors short cover").fails(1, &["cover: layer bad"]);
    fs::remove_file(scratch.path("cover/bad.shx")).unwrap();
    scratch.line("ogr-decode --continue-on-errors closed cover").fails(1, &["bad.shx"]);
    scratch.line("ogr-decode right cover/good.shp").succeeds();
    scratch.assert_same("short", "right");
    scratch.assert_same("closed", "right");
}

#[test]
fn a_full_disk_or_a_blocked_folder_adds_nothing_and_loses_nothing() {
    let scratch = Scratch::new();
    write_fields(&scratch, 600);
    scratch.line("ogr-decode --spat 10 0 10.5 1 work fields.csv").succeeds();
    let (before, files_before) = (by_tile(&scratch, "work"), scratch.tree("work"));
    let limited = "trap '' XFSZ; ulimit -f 1; exec ogr-decode --max-segment 5 work fields.csv";
    scratch.run("sh", &["-c", limited]).fails(1, &["work/e010n00/", "cannot write"]);
    assert!(scratch.tree("work") == files_before);

    scratch.write("work/e010n00/e011n00", "a file where the second folder belongs");
    scratch.line("ogr-decode work fields.csv").fails(1, &["e011n00", "cannot write"]);
    assert!(by_tile(&scratch, "work") == before);
}

#[test]
fn after_a_kill_the_same_command_gives_each_polygon_once() {
    let scratch = Scratch::new();
    write_table(&scratch, "land", &[(rectangle(10.0, 0.0, 16.0, 6.0), "", "")]);
    // The journal is empty once a run has committed, and then the kill came too late.
    let is_unfinished = |work: &str| {
        let entries = tg_core::files::list(&scratch.path(work)).unwrap();
        entries.iter().any(|path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0))
    };
    let kill_while_publishing = |work: &String| {
        let mut child = scratch.command("ogr-decode").args([work, "land.csv"]).stdout(Stdio::null()).spawn().unwrap();
        while !scratch.path(work).join("e010n00/e010n01").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        is_unfinished(work)
    };
    let work = (0..10).map(|attempt| format!("work{attempt}")).find(kill_while_publishing).unwrap();
    assert!(square_degrees(&scratch, &work) > 0.0);
    scratch.line(&format!("ogr-decode {work} land.csv")).succeeds();
    assert_near(square_degrees(&scratch, &work), 36.0, 1e-9);
    assert_eq!(fs::read_dir(scratch.path(&work)).unwrap().count(), 1);
}

#[test]
fn several_processes_can_add_to_one_folder_at_once() {
    let scratch = Scratch::new();
    write_table(&scratch, "land", &[(rectangle(10.0, 0.0, 11.0, 1.0), "", "")]);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| Run::of(scratch.command("ogr-decode").args(["work", "land.csv"])).succeeds());
        }
    });
    assert_near(square_degrees(&scratch, "work"), 6.0, 1e-9);
    assert_eq!(scratch.read("work/e010n00/e010n00/chop.idx"), (6 * 64_u32).to_le_bytes());
}
