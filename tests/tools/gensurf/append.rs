//! Adding to a map that exists.

use super::brushes::assert_playable;
use super::reader::Map;
use super::{gensurf, map_in};
use crate::support::Scratch;

const CLIFF: &str = "--append --game quake2 --plane wall-0 --extents -512,-256,512,256 --corners -500,-500,-500,-500";

#[test]
fn every_old_byte_stays_and_line_ends_match() {
    let scratch = Scratch::new();
    let old = b"// H\xF6he }\r\n{\r\n\"classname\" \"worldspawn\"\r\n\"message\" \"{\"\r\n}\r\n// no last newline";
    scratch.write("out.map", old);
    let map = map_in(&scratch, CLIFF);
    assert_eq!((map.classes(), map.surface().len()), (vec!["worldspawn", "func_group"], 128));
    let added = String::from_utf8(scratch.read("out.map").strip_prefix(old).unwrap().to_vec()).unwrap();
    assert_eq!(added.matches('\n').count(), added.matches("\r\n").count());
}

#[test]
fn a_sky_box_added_last_encloses_everything_and_starts_the_player_above_the_ground() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--game quake2 --wave fractal --roughness 60 --extents -600,-900,900,900").succeeds();
    let map = map_in(&scratch, &format!("{CLIFF} --skybox"));
    assert_playable(&map, &map.entities[2].brushes);
}

#[test]
fn the_player_starts_on_a_ground_that_lies_above_the_foot_of_the_wall() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--game quake2 --formula 10 --roughness 0").succeeds();
    assert_eq!(map_in(&scratch, &format!("{CLIFF} --skybox")).origin("info_player_start")[2], 10 + 8 + 24);
}

#[test]
fn a_map_never_gets_a_second_world_sky_or_start() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--game quake2 --skybox --append").fails(0, &["starting a new map"]);
    let map = map_in(&scratch, &format!("{CLIFF} --skybox"));
    assert_eq!(map.classes(), ["worldspawn", "func_group", "info_player_start", "light", "func_group"]);
}

#[test]
fn the_syntax_follows_the_map() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--game quake2 --valve220").succeeds();
    assert!(map_in(&scratch, CLIFF).entities[2].brushes.iter().flatten().all(|face| face.ending.starts_with('[')));
    gensurf(&scratch, "--game quake2").succeeds();
    gensurf(&scratch, &format!("{CLIFF} --valve220")).fails(1, &["standard syntax"]);
}

#[test]
fn the_old_file_survives_any_failure() {
    let scratch = Scratch::new();
    let world = "{\n\"classname\" \"worldspawn\"\n";
    for (old, flags, cause) in [
        (format!("{world}{{\n"), "", "line 3: this { is never closed"),
        ("Dear diary\n".into(), "", "is this a map?"),
        (format!("{world}{{\nbrushDef3\n{{\n}}\n}}\n}}"), "", "line 4: cannot append to a map for Doom 3"),
        ("{ \"a\": 1 }".into(), "", "no classname"),
        (format!("{world}}}"), "--formula 1/H", "division by zero"),
        (format!("{world}}}"), "--preview out.map/a.png", "cannot write"),
    ] {
        scratch.write("out.map", &old);
        gensurf(&scratch, &format!("--append {flags}")).fails(1, &[cause]);
        assert_eq!(scratch.tree(""), [("out.map".into(), old.into_bytes())].into());
    }
}

#[test]
fn runs_that_append_at_once_lose_nothing() {
    let scratch = Scratch::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| gensurf(&scratch, "--append --divisions 32x32").succeeds());
        }
    });
    assert_eq!(Map::parse(&scratch.read("out.map")).entities.len(), 7);
}

#[test]
fn faces_with_flags_go_only_into_a_map_whose_compilers_read_them() {
    let scratch = Scratch::new();
    for first in ["--game halflife --skybox", "--game halflife --valve220", "--game quake"] {
        gensurf(&scratch, first).succeeds();
        let old = scratch.read("out.map");
        gensurf(&scratch, "--append").fails(1, &["cannot append Quake 3 faces"]);
        assert!(scratch.read("out.map") == old);
    }
    // Editors leave out flags that are all 0.
    gensurf(&scratch, "--game quake --texture e1u1/grass1_4").succeeds();
    gensurf(&scratch, CLIFF).succeeds();
    gensurf(&scratch, "--game quake2 --texture bare").succeeds();
    gensurf(&scratch, CLIFF).succeeds();
}
