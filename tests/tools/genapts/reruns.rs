//! Selecting airports, and running again into a work folder that has some.

use std::process::Stdio;

use tg_core::bucket::Bucket;

use super::field::{FIELD, Field, Work, apt_dat};
use crate::support::Run;

const IDS: [&str; 6] = ["XFFF", "XEEE", "XDDD", "XCCC", "XBBB", "XAAA"];

/// In a row to the north, 2 km apart from latitude 12.06. The first four share a bucket.
fn row_of_airports() -> Vec<String> {
    IDS.iter().zip(0..).map(|(id, index)| FIELD.neighbour(id, [0.0, 2000.0 * f64::from(index)]).usual()).collect()
}

#[test]
fn each_selection_flag_picks_its_airports() {
    let work = Work::new();
    let cases: [(&str, &[&str]); 8] = [
        ("--airport=xccc --start-id=XAAA --max-lat=0", &["XCCC"]),
        ("--airport=NONE", &[]),
        ("--start-id=XCCC", &["XAAA", "XBBB", "XCCC"]),
        ("--start-id=NONE --max-lat=12.08", &["XEEE", "XFFF"]),
        ("--min-lat=12.12 --max-lat=12.09", &["XCCC", "XDDD"]),
        ("--min-lon=10.064 --max-lon 11 --min-lat -5 --max-lat=12.07", &["XFFF"]),
        ("--min-lon=10.058 --max-lon=10.062", &[]),
        (
            "--airport=XAAA --threads --nudge=5 --snap=1e-7 --debug-dir=d --debug-runways=X:all -v --log-level=warn",
            &["XAAA"],
        ),
    ];
    for (index, (options, ids)) in cases.into_iter().enumerate() {
        let said = work.genapts(&row_of_airports(), &format!("--work={index} {options}")).succeeds().stderr;
        assert_eq!(work.ids(&index.to_string()), ids, "{options}");
        assert_eq!(said.contains("no airport NONE"), options.contains("NONE"));
    }
    for wrong in ["--max-slop=1", "--max-slope=-1", "--min-lat=91", "--max-lon=east", "stray"] {
        work.genapts(&row_of_airports(), wrong).fails(2, &["error"]);
    }
    assert!(!work.path("work").exists());
}

#[test]
fn files_depend_neither_on_threads_nor_on_what_was_built_before() {
    let work = Work::new();
    work.genapts(&row_of_airports(), "--work=once --threads=1").succeeds();
    for options in ["--start-id=XCCC", "--airport=XEEE", "--threads=4", "", "--airport=XDDD"] {
        work.genapts(&row_of_airports(), options).succeeds();
    }
    work.assert_same("work", "once");
    assert_eq!((work.objects().len(), work.polygons("Hole").len()), (12, 6));
}

#[test]
fn several_processes_share_a_work_folder() {
    let work = Work::new();
    work.genapts(&row_of_airports(), "--work=once").succeeds();
    let start = |id: &str| {
        let arguments = ["--input=apt.dat", "--work=work", "--log-level=alert", "--airport", id];
        work.command("genapts").args(arguments).stdout(Stdio::null()).spawn().unwrap()
    };
    assert!(IDS.map(start).iter_mut().all(|child| child.wait().unwrap().success()));
    work.assert_same("work", "once");
}

#[test]
fn an_airport_that_moved_leaves_nothing_behind() {
    let work = Work::new();
    let mut airports = row_of_airports();
    work.genapts(&airports, "").succeeds();
    for (lon, lat) in [(-70.0, -33.0), (10.125, 12.0), (10.2, 12.06)] {
        airports[1] = Field::new("XEEE", lon, lat).usual();
        work.genapts(&airports, "--airport=XEEE").succeeds();
    }
    work.genapts(&airports, "--work=fresh").succeeds();
    let [mut moved, mut fresh] = ["work", "fresh"].map(|folder| work.tree(folder));
    [&mut moved, &mut fresh].into_iter().for_each(|tree| tree.retain(|path, _| !path.ends_with("chop.idx")));
    assert!(moved == fresh, "{:?}", moved.keys());
}

#[test]
fn the_next_run_mends_one_that_stopped_halfway() {
    let work = Work::new();
    let elsewhere = Field::new("XAAA", 20.06, 12.06);
    // The model and the polygons are written, and then a folder is in the way of the object list.
    let list = Bucket::containing(elsewhere.centre).file(&work.path("work/AirportObj"), "ind");
    std::fs::create_dir_all(&list).unwrap();
    work.genapts(&[elsewhere.usual()], "").fails(1, &["airport XAAA", ".ind"]);
    assert_eq!(work.polygons("Hole").len(), 1);
    std::fs::remove_dir(&list).unwrap();
    work.genapts(&[FIELD.usual()], "").succeeds();
    assert_eq!((work.ids("work").len(), work.polygons("Hole").len()), (1, 1));
    assert_eq!(work.polygons("Hole")[0].0, Bucket::containing(FIELD.centre));
}

#[test]
fn lines_that_others_added_to_a_list_are_kept() {
    let work = Work::new();
    work.genapts(&[FIELD.usual()], "").succeeds();
    let list = Bucket::containing(FIELD.centre).file(&work.path("work/AirportObj"), "ind");
    let hangar = "OBJECT_STATIC hangar.ac 10.06 12.06 0 0";
    work.write(&list, [work.read(&list), format!("{hangar}\r\n").into_bytes()].concat());
    work.genapts(&[FIELD.rows(&[FIELD.runway()])], "").succeeds();
    assert_eq!(work.objects(), [hangar, "OBJECT XAAA.btg"]);
}

#[test]
fn the_library_lists_and_removes_an_airport() {
    let work = Work::new();
    let airports = row_of_airports();
    work.genapts(&airports[1..], "--work=without").succeeds();
    work.genapts(&airports, "").succeeds();
    let file = tg_airport::AptDat::read(&work.path("apt.dat")).unwrap();
    let entry = file.find("XFFF").unwrap();
    assert_eq!((entry.rows(), entry.buckets()), (airports[0].trim_end(), vec![Bucket::containing(FIELD.centre)]));
    assert!(tg_airport::remove(&work.path("work"), "XFFF").unwrap().is_empty());
    work.assert_same("work", "without");
}

#[test]
fn models_carry_the_source_date() {
    let work = Work::new();
    work.write("apt.dat", apt_dat(&[FIELD.usual()]));
    let mut command = work.command("genapts850");
    Run::of(command.args(["--input=apt.dat", "--work=work"]).env("SOURCE_DATE_EPOCH", "258")).succeeds();
    assert_eq!(work.read("work/AirportObj/e010n10/e010n12/XAAA.btg.gz")[..8], *b"\x07\0GS\x02\x01\0\0");
}
