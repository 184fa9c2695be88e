//! `terrafit`.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::gdalchop::fixtures::{CORNER, Place, Samples, VOID, fuzz_rounds, gzipped, mutated};
use crate::support::{Scratch, shared};

/// No plane comes close to many of these samples.
fn rough([x, y]: Place) -> i16 {
    fastrand::Rng::with_seed((x * 1000 + y) as u64).i16(-300..700)
}

fn grid(terrain: impl Fn(Place) -> i16) -> Vec<u8> {
    gzipped(&Samples::of(CORNER, 3, [61, 41], terrain).to_bytes())
}

fn nodes(scratch: &Scratch, name: &str) -> Vec<(Place, i16)> {
    let text = String::from_utf8(scratch.read(name)).unwrap();
    let numbers: Vec<f64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(numbers.len(), 1 + 3 * numbers[0] as usize);
    let node =
        |&[lon, lat, height]: &[f64; 3]| ([lon, lat].map(|degrees| (degrees * 3600.0).round() as i32), height as i16);
    numbers[1..].as_chunks().0.iter().map(node).collect()
}

#[test]
fn a_pyramid_is_its_corners_and_its_top_in_terragears_layout() {
    let scratch = Scratch::new();
    let pyramid = |[x, y]: Place| (5 - 2 * (x + 3600).abs().max(y.abs())) as i16;
    scratch.write("1.arr", Samples::of([-3606, -6], 3, [5, 5], pyramid).to_bytes());
    scratch.line("terrafit -m 4 -e 0 1.arr").succeeds();
    let text = "5\n-1.00166667 -0.00166667 -7.00\n-1.00166667 +0.00166667 -7.00\n-1.00000000 +0.00000000 5.00\n\
                -0.99833333 -0.00166667 -7.00\n-0.99833333 +0.00166667 -7.00\n";
    assert_eq!(String::from_utf8(scratch.read("1.fit.gz")).unwrap(), text);
}

#[test]
fn the_limits_hold_in_every_spelling() {
    let scratch = Scratch::new();
    scratch.write("dem/1.arr.gz", grid(rough));
    for (options, count) in [
        ("dem", 1000),
        ("dem -x 77", 77),
        ("-x77 -m90 dem", 90),
        ("--maxnodes=5 --maxn 60.9 -- dem", 60),
        ("--min 7 --maxerror 2000m dem", 7),
        ("-e 2000 --threads 2 dem", 50),
        ("-m 0 -x 0 dem", 4),
        ("-m 99999 dem", 61 * 41),
    ] {
        scratch.line(&format!("terrafit -f {options}")).succeeds();
        let nodes = nodes(&scratch, "dem/1.fit.gz");
        assert_eq!(nodes.len(), count, "{options}");
        assert!(nodes.is_sorted() && nodes.iter().all(|&(place, height)| height == rough(place)));
    }
    for options in ["--max 5 dem", "--maxerror=-1 dem", "-x many dem", ""] {
        scratch.line(&format!("terrafit {options}")).fails(2, &[]);
    }
    assert!(scratch.line("terrafit -v").succeeds().stdout.starts_with("terrafit "));
}

#[test]
fn a_fit_is_redone_only_when_it_is_stale_or_forced() {
    let scratch = Scratch::new();
    scratch.write("1.arr.gz", grid(rough));
    let age = |name, seconds| {
        let file = File::options().write(true).open(scratch.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
    };
    let count_after = |line| {
        scratch.line(line).succeeds();
        nodes(&scratch, "1.fit.gz").len()
    };
    age("1.arr.gz", 100);
    assert_eq!(["terrafit -x60 .", "terrafit -x70 .", "terrafit -fx80 ."].map(count_after), [60, 60, 80]);
    age("1.fit.gz", 200);
    assert_eq!(count_after("terrafit -x90 ."), 90);
}

#[test]
fn the_rectified_grid_is_preferred_and_other_files_are_ignored() {
    let scratch = Scratch::new();
    scratch.write("a b/é/1.arr.gz", grid(|_| 1));
    scratch.write("a b/é/1.arr.rectified.gz", grid(|_| 2));
    scratch.write("a b/é/._1.arr.gz", "not a grid");
    scratch.write("a b/notes.txt", "nor this");
    let run = scratch.run("terrafit", &["a b", "a b/é/1.arr.gz", "a b/notes.txt"]).succeeds();
    assert!(run.stderr.contains("1 grids fitted with 50 nodes"), "{}", run.stderr);
    assert!(nodes(&scratch, "a b/é/1.fit.gz").iter().all(|&(_, height)| height == 2));
}

#[test]
fn voids_never_become_nodes() {
    let scratch = Scratch::new();
    let shore = |[x, y]: Place| if x - CORNER[0] + y - CORNER[1] < 30 || [x, y] == [36_090, 43_260] { VOID } else { 8 };
    scratch.write("1.arr.gz", grid(shore));
    scratch.write("2.arr.gz", grid(|_| -32767));
    scratch.write("2.fit.gz", "an old fit");
    let run = scratch.line("terrafit -f -m 0 .").succeeds();
    let outline = [[0, 30], [0, 120], [30, 0], [180, 0], [180, 120]].map(|[x, y]| ([CORNER[0] + x, CORNER[1] + y], 8));
    assert_eq!(nodes(&scratch, "1.fit.gz"), outline);
    assert!(run.stderr.contains("2.arr.gz: is void") && !scratch.path("2.fit.gz").exists());
}

#[test]
fn bad_grids_are_named_and_the_rest_is_fitted() {
    let scratch = Scratch::new();
    let good = grid(rough);
    scratch.write("dem/1.arr.gz", &good);
    scratch.write("dem/2.arr.gz", &good[..good.len() / 2]);
    scratch.write("dem/2.fit.gz", "an old fit");
    scratch.write("dem/3.arr", "36000 43200\n2 3 2 3\n1 2\n3 4\n");
    scratch.write("dem/4.arr", Samples { counts: [i32::MAX; 2], ..Samples::of(CORNER, 3, [2, 2], rough) }.to_bytes());
    scratch.write("dem/5.arr", Samples::of(CORNER, 1, [70_000, 2], rough).to_bytes());
    let faults = [
        "absent: cannot read",
        "2.arr.gz: the gzip data",
        "3.arr: at byte 0",
        "4.arr: at byte 28",
        "5.arr: cannot fit",
    ];
    scratch.line("terrafit -f absent dem").fails(1, &faults);
    assert_eq!((nodes(&scratch, "dem/1.fit.gz").len(), scratch.tree("dem").len()), (1000, 7));
    assert_eq!(scratch.read("dem/2.fit.gz"), b"an old fit");
}

#[test]
fn every_damaged_grid_gets_a_fit_or_a_message() {
    let scratch = Scratch::new();
    let plain = Samples::of(CORNER, 3, [9, 7], rough).to_bytes();
    let (forms, mut random) = ([gzipped(&plain), plain.clone(), plain], fastrand::Rng::with_seed(5));
    let rounds = fuzz_rounds(600);
    for round in 0..rounds {
        scratch.write(format!("dem/{round}.arr.gz"), mutated(&forms[round % 3], &mut random));
    }
    let errors = scratch.line("terrafit dem").fails(1, &[]).stderr.matches(": error: dem/").count();
    let fits = scratch.tree("dem").len() - rounds;
    assert!(fits > rounds / 10 && fits + errors == rounds, "{fits} fits and {errors} errors");
}

#[test]
fn elba_is_fitted_closely_with_few_nodes_on_any_number_of_threads() {
    let Some(tile) = shared("data/elba/N42E010.SRTMGL1.hgt.zip") else { return };
    let scratch = Scratch::new();
    for threads in ["1", "3"] {
        scratch.run("gdalchop", &["-j", threads, threads, &tile]).succeeds();
        scratch.line(&format!("terrafit -j {threads} -m 50 -x 20000 -e 5 {threads}")).succeeds();
    }
    scratch.assert_same("3", "1");
    let report = scratch.measure("fit", "1");
    let figure = |name: &str| report[name].as_f64().unwrap();
    assert!(figure("nodes") <= 84_000.0 && figure("rms_m") <= 0.6 && figure("nodes_unlike_grid") == 0.0, "{report}");
}
