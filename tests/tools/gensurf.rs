//! `gensurf`. Every map is read back, and its brushes are rebuilt from their planes.

mod append;
mod bitmaps;
mod blend;
mod brushes;
mod dialects;
mod games;
mod heights;
mod keys;
mod levels;
mod manual;
mod reader;
mod room;
mod settings;
mod solids;
mod unused;

use crate::support::{Run, Scratch};
use reader::Map;

/// Runs gensurf with `flags`, which are separated by spaces, to write `out.map`.
fn gensurf(scratch: &Scratch, flags: &str) -> Run {
    scratch.line(&format!("gensurf -o out.map {flags}"))
}

fn map_in(scratch: &Scratch, flags: &str) -> Map {
    gensurf(scratch, flags).succeeds();
    Map::parse(&scratch.read("out.map"))
}

/// The warnings of a run that succeeds.
fn warnings(scratch: &Scratch, flags: &str) -> Vec<String> {
    let stderr = gensurf(scratch, flags).succeeds().stderr;
    stderr.lines().filter_map(|line| Some(line.split_once("warning: ")?.1.to_owned())).collect()
}

fn map(flags: &str) -> Map {
    map_in(&Scratch::new(), flags)
}

#[test]
fn only_an_output_gives_eight_by_eight_hills_in_a_group() {
    let map = map("");
    assert_eq!(map.classes(), ["worldspawn", "func_group"]);
    assert_eq!(map.entities[1].brushes.len(), 128);
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let scratch = Scratch::new();
    for threads in [1, 3] {
        let flags = "--divisions 64x64 --formula RAND()*H/4 --decimate 30 --hints --game quake2 --skybox";
        scratch
            .line(&format!("gensurf {flags} --threads {threads} -o {threads}/a.map --preview {threads}/a.png"))
            .succeeds();
    }
    scratch.assert_same("1", "3");
}

#[test]
fn impossible_settings_are_usage_errors_and_write_nothing() {
    let scratch = Scratch::new();
    for (flags, words) in [
        ("--game doom", "genesis3d"),
        ("--level canyon --extents 0,0,200,900", "need extents of"),
        ("--skybox --sky-height -900", "too low"),
        ("--skybox --amplitude 0 --sky-height 30", "no room to stand"),
        ("--start 9000,0", "no room to stand at 9000,0"),
        ("--key a", "NAME=VALUE"),
        ("--world-key a=\"b", "without quotes"),
        ("--world-key classname=a", "cannot be set"),
        ("--game quake2 --contents wet", "the choices are solid"),
        ("--layer a,slope=9", "is no layer"),
        ("--levels 5,5", "must be below"),
        ("--save-heightmap a.gif", "must end in"),
        ("--view 0,91", "from -90 to 90"),
        ("--formula MMULT({1,2},{3;4})", "MMULT is not available"),
        ("--formula SUMPRODUCT({1,2},{3,4})", "SUMPRODUCT is not available for arrays"),
        ("--plane 6", "wall-270"),
        ("--extents 0,0,-8,8", "minimum must be below"),
        ("--extents 0,0,1e9,8", "1000000"),
        ("--divisions 0x4", "from 1 to 2048"),
        ("--divisions 600x4", "a cell needs at least 2"),
        ("--divisions 2048x2048", "the limit is 1048576"),
        ("--decimate 101", "from 0 to 100"),
        ("--wavelength 0", "must not be 0"),
        ("--wave bitmap", "no bitmap"),
        ("--formula 1+sine(H)", "column 3"),
        ("--formula H --bitmap a.bmp", "choose between"),
        ("--fix 9,0,1", "outside the grid"),
        ("--fix 1,1,70000", "65536"),
        ("--divisions 256x256 --fix 0-256,0-256,1,9999", "the limit is 1000000000"),
        ("--patches --divisions 3x4", "even divisions"),
        ("--patches --game quake", "needs --game quake3"),
        ("--texture a\"b", "cannot hold"),
        ("--sky-texture //a", "cannot hold"),
        ("--wad a\"b", "cannot hold"),
    ] {
        gensurf(&scratch, flags).fails(2, &[words]);
    }
    scratch.line("gensurf").fails(2, &["-o"]);
    assert!(scratch.tree("").is_empty());
}
