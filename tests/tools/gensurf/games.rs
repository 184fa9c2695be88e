//! Each game's syntax, textures and limits.

use std::collections::BTreeSet;

use super::reader::Face;
use super::{gensurf, map, map_in};
use crate::support::Scratch;

fn text(face: &Face) -> String {
    format!("{} {}", face.texture, face.ending)
}

/// The texture and ending of the upward faces of the surface.
fn tops(flags: &str) -> Vec<String> {
    let map = map(flags);
    let tops: BTreeSet<_> = map.surface().iter().flatten().filter(|face| face.outward()[2] > 0).map(text).collect();
    tops.into_iter().collect()
}

#[test]
fn each_game_has_its_own_texture_and_its_own_way_to_mark_detail() {
    for (game, class, top) in [
        ("quake", "func_detail", "ground1_6 0 0 0 1 1"),
        ("halflife", "func_detail", "OUT_GRND1 0 0 0 1 1"),
        ("quake2", "func_group", "e1u1/grass1_4 0 0 0 1 1 134217728 0 0"),
        ("quake3", "func_group", "organics/grass3 0 0 0 1 1 134217728 0 0"),
        ("heretic2", "func_group", "canyon/canyon05 0 0 0 1 1 134217728 0 0"),
        ("kingpin", "func_group", "bricks/s_sr_m3 0 0 0 1 1 134217728 0 0"),
        ("sin", "func_group", "generic/floor_organic/fl_grass 0 0 0 1 1 +detail"),
    ] {
        let flags = format!("--game {game} --detail");
        assert_eq!((map(&flags).classes()[1], tops(&flags)), (class, vec![top.to_owned()]));
    }
    let half_life = map("--game halflife --decimate 50");
    assert_eq!(half_life.entities[0].keys["wad"], "halflife.wad");
    assert_eq!(half_life.entities[1].keys["zhlt_detaillevel"], "1");
    assert_eq!(map("--terrain-key").entities[1].keys["terrain"], "1");
}

#[test]
fn offset_scale_and_contents_go_on_every_face_but_the_value_on_the_surface_alone() {
    let flags = "--game quake2 --ladder --texture textures\\a\\b.WAL --other-texture c --surface-value 7";
    let map = map(&format!("{flags} --texture-offset -8,4 --texture-scale 0.5,0"));
    let faces: BTreeSet<_> = map.surface().iter().flatten().map(|face| (face.outward()[2] > 0, text(face))).collect();
    assert_eq!(
        faces,
        [(true, "a/b -8 4 0 0.5 1 536870912 0 7".into()), (false, "c -8 4 0 0.5 1 536870912 0 0".into())].into()
    );
}

#[test]
fn valve_220_axes_never_lie_along_a_faces_normal() {
    let map = map("--game halflife --valve220 --amplitude 900 --texture-offset 3,4");
    assert_eq!(map.entities[0].keys["mapversion"], "220");
    for face in map.surface().iter().flatten() {
        let [x, y, z] = face.outward().map(i128::abs);
        let axes = match face.ending.as_str() {
            "[ 1 0 0 3 ] [ 0 -1 0 4 ] 0 1 1" => z,
            "[ 0 1 0 3 ] [ 0 0 -1 4 ] 0 1 1" => x,
            "[ 1 0 0 3 ] [ 0 0 -1 4 ] 0 1 1" => y,
            other => panic!("{other}"),
        };
        assert_eq!(axes, x.max(y).max(z));
    }
}

#[test]
fn only_slopes_past_the_angle_are_steep_on_every_plane() {
    for plane in 0..6 {
        for (angle, steep) in [(44, 128), (45, 0), (0, 0)] {
            let map =
                map(&format!("--plane {plane} --formula V --roughness 0 --steep-texture rock --steep-angle {angle}"));
            assert_eq!(map.surface().iter().flatten().filter(|face| face.texture == "rock").count(), steep);
        }
    }
}

#[test]
fn the_sky_is_flagged_and_stands_on_a_structural_floor() {
    let map = map("--game quake2 --skybox --detail");
    let slabs: Vec<_> = map.entities[0].brushes.iter().map(|slab| text(&slab[0])).collect();
    assert_eq!(slabs[0], "e1u1/grass1_4 0 0 0 1 1 0 0 0");
    assert_eq!(slabs[1..], ["e1u1/sky1 0 0 0 1 1 0 5 300"; 5]);
    assert_eq!(super::map("--skybox").classes(), ["worldspawn", "func_group", "info_player_deathmatch", "light"]);
}

#[test]
fn genesis3d_gets_solid_brushes_in_worldspawn_also_when_appended() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--game genesis3d --divisions 2x2 --skybox --texture-offset 1.6,0").fails(0, &["fraction"]);
    let map = map_in(&scratch, "--game genesis3d --divisions 1x1 --plane ceiling --formula 400 --detail --append");
    assert_eq!(map.classes(), ["worldspawn", "info_player_start", "light"]);
    let firsts: Vec<_> = map.entities[0].brushes.iter().map(|brush| text(&brush[0])).collect();
    let runs = [(1, "rock13 0 0 0 1 1 1 0 0"), (5, "sky 0 0 0 1 1 1 5 300"), (8, "rock13 2 0 0 1 1 1 0 0")];
    let right =
        runs.into_iter().chain([(2, "rock13 0 0 0 1 1 134217729 0 0")]).flat_map(|(count, face)| vec![face; count]);
    assert_eq!(firsts, Vec::from_iter(right));
}

#[test]
fn sin_gets_words_in_place_of_numbers() {
    let flags =
        "--game sin --hints --ladder --skybox --contents fence --surface-flags wavy,-masked,friction=0.5 --texture a";
    let map = map(flags);
    let faces = map.brushes().flatten();
    let right = [
        "a 0 0 0 1 1",
        "a 0 0 0 1 1 +detail +ladder +fence",
        "a 0 0 0 1 1 +detail +ladder +fence +wavy -masked friction 0.5",
        "generic/misc/hint 0 0 0 1 1 +detail +hint",
        "generic/misc/skip 0 0 0 1 1 +detail +skip",
        "generic/misc/sky1 0 0 0 1 1 +light +sky lightvalue 300",
    ];
    assert_eq!(faces.map(text).collect::<BTreeSet<_>>(), right.map(String::from).into());
}

#[test]
fn contents_and_flags_are_given_by_name_or_by_number() {
    let flags = "--game quake2 --texture a --contents Water,translucent --surface-flags warp --surface-flags 0x10,64";
    assert_eq!(tops(flags), ["a 0 0 0 1 1 268435488 88 0"]);
    assert_eq!(text(&map("--game genesis3d --contents water").entities[0].brushes[0][0]), "rock13 0 0 0 1 1 32 0 0");
    assert_eq!(map("--game quake --contents detail").classes()[1], "func_detail");
}

#[test]
fn passing_a_limit_or_asking_for_what_a_game_lacks_earns_a_warning() {
    let scratch = Scratch::new();
    for (flags, warning) in [
        ("--game quake2 --divisions 64x64", "limit is 8192"),
        ("--game quake2 --divisions 60x60", "brush sides"),
        ("--game quake2 --divisions 46x49", "4508 brushes may compile to 81144 planes"),
        ("--wave hills --formula H", "ignoring --formula"),
        ("--wave hills --bitmap a.bmp", "ignoring --bitmap"),
        ("--game halflife --divisions 64x64", "clipnodes"),
        ("--game quake --extents 0,0,4096,64 --skybox", "reaches 4112"),
        ("--game quake --plane 4 --corners -5000,0,0,0", "limit is 4096"),
        ("--game halflife --texture sixteen_letters_", "limit is 15"),
        ("--game quake3 --hints", "ignoring hints"),
        ("--wave fractal --fix 1,1,8,64", "ignoring the range"),
    ] {
        let stderr = gensurf(&scratch, flags).succeeds().stderr;
        assert!(stderr.contains("warning: ") && stderr.contains(warning), "{flags}: {stderr}");
    }
    let quiet = gensurf(&scratch, "--divisions 64x64 --extents 0,0,8192,8192 --skybox").succeeds().stderr;
    assert!(!quiet.contains("warning"), "{quiet}");
}
