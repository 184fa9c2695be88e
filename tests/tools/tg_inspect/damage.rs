//! Damaged and foreign files.

use super::fixtures::*;
use crate::support::Scratch;

const TASKS: [&str; 7] = [
    "info {}",
    "check {}",
    "render {} -w 40 --wireframe -o out.png",
    "export {} -o out.glb",
    "export {} -o out.tif",
    "export {} -o out.gpkg",
    "diff sound {}",
];

/// The name and the unpacked bytes of a file of each kind, which are also put in the folder `sound`.
fn samples() -> (Scratch, Vec<(String, Vec<u8>)>) {
    let scratch = scenery();
    scratch.write("a.fit.gz", FIT);
    let paths = [
        write_grid(&scratch, "work", tiles()[1], |column, row| column * row),
        write_polygon(&scratch, "work", "Lake", 0.01, 0.04),
        scratch.path("a.fit.gz"),
        scratch.path(AIRPORT_FILE),
        scratch.path(file(tiles()[0], "stg")),
    ];
    let samples = paths.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), scratch.read(&path)));
    samples.iter().for_each(|(name, bytes)| scratch.write(format!("sound/{name}"), bytes));
    (scratch, samples.into())
}

#[test]
fn a_truncated_or_foreign_file_is_named_by_every_task() {
    let (scratch, samples) = samples();
    let foreign = ("notes.txt".to_owned(), Vec::new());
    for (name, bytes) in samples.iter().chain([&foreign]) {
        for content in [&bytes[..bytes.len() * 3 / 4], b"\x89PNG\r\n\x1A\n\xFF\xFF\xFF\xFF\0", b"\x1F\x8B\x08\0"] {
            scratch.write(name, content);
            for task in TASKS {
                let run = scratch.line(&format!("tg-inspect {}", task.replace("sound", "{}").replace("{}", name)));
                run.fails(1, &[name]);
            }
        }
    }
    assert!(["png", "glb", "tif", "gpkg"].iter().all(|extension| !scratch.path(format!("out.{extension}")).exists()));
}

#[test]
fn one_bad_file_does_not_keep_the_others_from_being_done() {
    let scratch = scenery();
    alter(&scratch, AIRPORT_FILE, |model| model.vertices[3][1] = f32::NAN);
    let words = ["XAAA.btg.gz: vertex 3 is not on the earth"];
    assert_eq!(json_of(&scratch.line("tg-inspect info Terrain --json").fails(1, &words))["tiles"]["files"], 2);
    scratch.line("tg-inspect render Terrain -w 50 -o out.png").fails(1, &words);
    assert!(scratch.read("out.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_folder_with_nothing_to_check_is_not_called_sound() {
    let scratch = Scratch::new();
    scratch.line("tg-inspect check .").fails(1, &["holds no"]);
    scratch.line("tg-inspect check absent").fails(1, &["absent: cannot read"]);
}

/// `FUZZ_ROUNDS` makes the run longer.
#[test]
fn mutated_files_never_cause_a_panic() {
    let (scratch, samples) = samples();
    let mut random = fastrand::Rng::with_seed(7);
    let mut statuses = std::collections::BTreeSet::new();
    for round in 0..std::env::var("FUZZ_ROUNDS").map_or(15, |rounds| rounds.parse().unwrap()) {
        for (name, bytes) in &samples {
            let mut bytes = bytes.clone();
            for _ in 0..random.u8(0..4) {
                // Half of the changes go to the header.
                let reach = if random.bool() { bytes.len().min(60) } else { bytes.len() };
                bytes[random.usize(..reach)] = if random.bool() { random.u8(..) } else { random.u8(b'-'..=b'9') };
            }
            scratch.write(format!("mutant/{name}"), bytes);
        }
        for task in TASKS {
            let run = scratch.line(&format!("tg-inspect {}", task.replace("{}", "mutant")));
            assert!(matches!(run.status, Some(0 | 1)), "round {round}, {task}: {run:?}");
            statuses.extend(run.status);
        }
    }
    assert_eq!(statuses.len(), 2, "some mutants must be read and some refused");
}
