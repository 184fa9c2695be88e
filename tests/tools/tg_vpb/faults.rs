//! Reruns, archives and bad input.

use std::fs::{self, File};

use tg_vpb::StoredCell;

use super::cells::{ROOT, SUBFOLDER, build, class, run};
use crate::tg_construct::work::{TILE, Work, hills, rectangle};

#[test]
fn a_rerun_builds_only_what_changed_and_any_number_of_threads_gives_the_same_bytes() {
    let work = Work::with_land(TILE, hills);
    work.road("Road", 8.0, &[(10.02, 12.02), (10.2, 12.1)]);
    let says = |options: &str, words: &str| {
        let log = run(&work, TILE, options).succeeds().stderr;
        assert!(log.contains(words), "{log}");
    };
    says("--threads=3", "1 cells built");
    says("", "0 cells built, 1 up to date");
    work.area("Lake", &rectangle([10.04, 12.04, 10.05, 12.05]));
    says("--threads=3", "1 cells built");
    fs::rename(work.path("out"), work.path("first")).unwrap();
    says("--threads=1 --share-dir=other", "1 cells built");
    work.assert_same("out", "first");
}

#[test]
fn an_archive_holds_the_loose_files_and_takes_their_place() {
    let work = Work::with_land(TILE, hills);
    work.area("Lake", &rectangle([10.04, 12.04, 10.05, 12.05]));
    work.road("Road", 8.0, &[(10.02, 12.02), (10.03, 12.1)]);
    let (loose, count) = (build(&work, ""), work.tree(SUBFOLDER).len());
    work.write("out/vpb/e010n10/e010n12/notes.txt", "mine");
    run(&work, TILE, "--zip").succeeds();
    let path = work.path("out/vpb/e010n10/e010n12.zip");
    let archive = zip::ZipArchive::new(File::open(&path).unwrap()).unwrap();
    assert!(archive.len() == count + 1 && archive.file_names().all(|name| !name.contains('/')));
    assert!(StoredCell::read(&path).unwrap() == loose);
    assert!(!work.path(ROOT).exists() && !work.path(SUBFOLDER).exists());
    assert!(build(&work, "") == loose && !path.exists());
    assert_eq!(work.read("out/vpb/e010n10/e010n12/notes.txt"), b"mine");
}

#[test]
fn a_damaged_input_is_named_and_the_cell_stays() {
    let work = Work::with_land(TILE, hills);
    build(&work, "");
    let before = work.tree("out");
    work.write("work/Cover/e010n10/e010n12/3119488.1", "not polygons");
    run(&work, TILE, "").fails(1, &["cell e010n12 was not built", "3119488.1"]);
    assert!(work.tree("out") == before);
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_a_doubtful_one_warns() {
    let work = Work::with_land(TILE, hills);
    for (table, words) in [
        ("[classes]\nLake = 0", "line 2: 0 is no land class"),
        ("[classes]\n\nLake = 511", "line 3: 511 is no land class"),
        ("[lines]\nRoad = '../a b'", "line 2: \"../a b\" is no material"),
        ("[class]\nLake = 41", "classes"),
    ] {
        work.write("own.toml", table);
        run(&work, TILE, "--classes own.toml").fails(1, &["own.toml", words]);
    }
    assert!(work.tree("out").is_empty());

    work.write("priorities.txt", "Default Ocean\nMoon other\nOcean ocean\nDefault landmass\n");
    work.area("Moon", &rectangle([10.04, 12.04, 10.05, 12.05]));
    work.write("own.toml", "[classes]\nMon = 99\nDefault = 27");
    let options = "--priorities priorities.txt --classes own.toml";
    run(&work, TILE, options).fails(0, &["\"Mon\" is not an area type", "land class 99", "Moon has no land class"]);
    assert_eq!(class(&build(&work, options), 6, 10.045, 12.045), 27);
}
