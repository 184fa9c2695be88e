//! The sky box, the player start and the light, whatever the order of the surfaces.

use super::brushes::assert_playable;
use super::reader::Map;
use super::solids::{bounds, first_hit};
use super::{gensurf, map, map_in, warnings};
use crate::support::Scratch;

const FLAT: &str = "--game quake2 --divisions 2x2 --roughness 0";

/// Expects a playable map whose light sees the player. Returns the textures under and over the player.
fn floor_and_roof(map: &Map) -> [&str; 2] {
    assert_playable(map, map.sky_box());
    let start @ [x, y, z] = map.origin("info_player_start");
    assert!(first_hit(map.brushes(), map.origin("light"), start).is_none(), "the light cannot see the player");
    [z - 24 - 112, z + 9999].map(|end| first_hit(map.brushes(), start, [x, y, end]).unwrap().1.texture.as_str())
}

/// Flags for a surface that leaves the middle of the map open, and covers it if it is a ground or a ceiling.
fn surface(plane: usize, random: &mut fastrand::Rng) -> String {
    let (texture, height) = match plane {
        0 => ("ground", random.i64(-300..100)),
        1 => ("ceiling", random.i64(330..1500)),
        2 | 3 => ("wall", random.i64(-700..-250)),
        _ => ("wall", random.i64(250..700)),
    };
    let [left, bottom, right, top] = [-2, -2, 2, 2].map(|sign| sign * random.i64(150..500));
    let (across, up, amplitude) = (random.u8(1..5), random.u8(1..5), [0, 50][random.usize(..2)]);
    format!(
        "--plane {plane} --texture {texture} --other-texture hidden --extents {left},{bottom},{right},{top} \
         --divisions {across}x{up} --corners {height},{height},{height},{height} --amplitude {amplitude} --roughness {}",
        amplitude / 2
    )
}

#[test]
fn in_any_order_the_player_stands_on_the_ground_in_the_light_and_the_sky_encloses_all() {
    let mut random = fastrand::Rng::with_seed(18);
    for case in 0..60 {
        let mut planes: Vec<_> = (0..random.usize(1..6)).map(|_| random.usize(..6)).chain([0]).collect();
        random.shuffle(&mut planes);
        let (scratch, with_sky) = (Scratch::new(), random.usize(..planes.len()));
        let game = ["quake2", "quake", "quake2 --valve220"][case % 3];
        let mut commands = Vec::new();
        for (index, &plane) in planes.iter().enumerate() {
            let skybox = if index == with_sky { "--skybox" } else { "" };
            commands.push(format!("--game {game} --append {} {skybox}", surface(plane, &mut random)));
            gensurf(&scratch, &commands[index]).succeeds();
        }
        let map = Map::parse(&scratch.read("out.map"));
        let [floor, roof] = floor_and_roof(&map);
        let is_roof_right = if planes.contains(&1) { roof == "ceiling" } else { roof.contains("sky") };
        assert!(floor == "ground" && is_roof_right, "{floor} and {roof} from {commands:#?}");
    }
}

#[test]
fn the_start_leaves_the_middle_for_the_only_place_with_room() {
    let scratch = Scratch::new();
    gensurf(&scratch, &format!("{FLAT} --formula 0 --texture ground --skybox")).succeeds();
    let pocket = "--plane ceiling --formula 20 --fix 6-7,1-2,200 --divisions 8x8 --roughness 0 --texture ceiling";
    gensurf(&scratch, &format!("--game quake2 --append {pocket}")).fails(0, &["moved the player start and the light"]);
    assert_eq!(floor_and_roof(&Map::parse(&scratch.read("out.map"))), ["ground", "ceiling"]);
}

#[test]
fn half_lifes_sun_moves_with_the_light() {
    let (scratch, flat) = (Scratch::new(), "--game halflife --divisions 1x1 --roughness 0");
    gensurf(&scratch, &format!("{flat} --formula 0 --skybox")).succeeds();
    assert_eq!(warnings(&scratch, &format!("{flat} --formula 270 --plane ceiling --append")), [""; 0]);
    let map = Map::parse(&scratch.read("out.map"));
    assert!(map.origin("light_environment") == map.origin("light") && map.origin("light")[2] < 270);
}

#[test]
fn the_player_does_not_stand_on_water() {
    for water in ["--game quake2 --contents water", "--game quake --texture *water1", "--game sin --contents water"] {
        let (scratch, game) = (Scratch::new(), water.rsplitn(3, ' ').last().unwrap());
        gensurf(&scratch, &format!("{game} --divisions 2x2 --roughness 0 --formula H/2")).succeeds();
        let map = map_in(&scratch, &format!("{water} --divisions 1x1 --formula 100 --append --skybox"));
        let [x, _, z] = map.origin("info_player_start");
        assert!(z - x / 2 < 64, "{water}: {x} {z}");
    }
}

#[test]
fn patches_count_as_floors_and_ceilings() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--patches --plane ceiling --formula 500 --roughness 0 --skybox").succeeds();
    let map = map_in(&scratch, "--patches --formula 300-radius/8 --roughness 0 --append");
    let ([x, y, z], light) = (map.origin("info_player_deathmatch"), map.origin("light"));
    assert!([x, y] == [0, 0] && z == 300 + 8 + 24 && (z..500).contains(&light[2]), "{x} {y} {z}, {light:?}");
}

#[test]
fn a_flat_cave_is_understood_after_an_editor_has_sorted_its_faces() {
    let scratch = Scratch::new();
    gensurf(&scratch, &format!("{FLAT} --formula 0 --texture ground")).succeeds();
    gensurf(&scratch, &format!("{FLAT} --formula 192 --plane ceiling --texture ceiling --append")).succeeds();
    let text = String::from_utf8(scratch.read("out.map")).unwrap();
    let mut lines: Vec<_> = text.lines().collect();
    lines.chunk_by_mut(|a, b| a.starts_with('(') && b.starts_with('(')).for_each(<[_]>::reverse);
    scratch.write("out.map", lines.join("\r\n"));
    let map = map_in(&scratch, &format!("{FLAT} --plane wall-0 --formula -400 --append --skybox"));
    assert_eq!(floor_and_roof(&map), ["ground", "ceiling"]);
}

#[test]
fn the_room_of_a_map_from_the_first_release_is_refitted_too() {
    let scratch = Scratch::new();
    gensurf(&scratch, &format!("{FLAT} --formula 0 --skybox --light-value 779")).succeeds();
    let text = String::from_utf8(scratch.read("out.map")).unwrap();
    scratch.write("out.map", String::from_iter(text.split_inclusive('\n').filter(|line| !line.contains("_gensurf"))));
    let map = map_in(&scratch, &format!("{FLAT} --formula 900 --texture ground --append"));
    assert_eq!(floor_and_roof(&map), ["ground", "e1u1/sky1"]);
}

#[test]
fn what_is_still_right_is_not_touched() {
    let scratch = Scratch::new();
    gensurf(&scratch, &format!("{FLAT} --formula 0 --skybox")).succeeds();
    let old = scratch.read("out.map");
    assert!(
        warnings(&scratch, &format!("{FLAT} --plane 4 --formula 200 --extents -512,0,512,512 --append")).is_empty()
    );
    assert!(scratch.read("out.map").starts_with(&old));
}

#[test]
fn what_a_mapper_placed_stays_and_earns_a_warning_when_the_surface_spoils_it() {
    let scratch = Scratch::new();
    gensurf(&scratch, &format!("{FLAT} --formula 0 --skybox --light-value 250")).succeeds();
    let ours = String::from_utf8(scratch.read("out.map")).unwrap();
    let moved = ours.replace("\"origin\" \"0 0 ", "\"origin\" \"8 0 ");
    let theirs = String::from_iter(ours.split_inclusive('\n').filter(|line| !line.contains("_gensurf")));
    for (old, flags, right) in [
        (&moved, "--formula 400 --fix 0,0,0", &["buries the player start at 8 0 32", "buries the light"][..]),
        (&moved, "--formula 200", &["start at 8 0 32 lies behind"]),
        (&theirs, "--plane 2 --formula 0 --extents -512,0,512,128", &["buries the player start at 0 0 32"]),
        (&theirs, "--formula 0 --extents 2000,0,3000,500", &["outside the map's sky box"]),
        (&theirs, "--plane 2 --formula -400 --extents -512,0,512,900", &["outside the map's sky box"]),
        (&theirs, "--formula -8 --skybox", &["no second sky box"]),
    ] {
        scratch.write("out.map", old);
        let found = warnings(&scratch, &format!("{FLAT} --append {flags}"));
        assert!(
            found.len() == right.len() && found.iter().zip(right).all(|(a, b)| a.contains(b)),
            "{flags}: {found:?}"
        );
        assert!(scratch.read("out.map").starts_with(old.as_bytes()), "{flags}");
    }
}

#[test]
fn the_sky_the_start_and_the_light_can_be_set_at_once_or_later() {
    let (scratch, ground) = (Scratch::new(), format!("{FLAT} --formula H/4"));
    let given = "--sky-height 300 --start 200,-100 --start-angle 135 --light -50,60,280 --light-value 222";
    let at_once = map_in(&scratch, &format!("{ground} --skybox {given}"));
    gensurf(&scratch, &format!("{ground} --skybox")).succeeds();
    for map in [at_once, map_in(&scratch, &format!("{ground} --append {given}"))] {
        assert_eq!(bounds([&map.sky_box()[1]]).map(|corner| corner[2]), [300, 316]);
        assert_eq!((map.origin("info_player_start"), map.origin("light")), ([200, -100, 54 + 8 + 24], [-50, 60, 280]));
        assert_eq!([&map.keys("info_player_start")["angle"], &map.keys("light")["light"]], ["135", "222"]);
    }
    let far = map(&format!("{ground} --skybox --start 0,0,99 --light 900,0,2000"));
    assert_playable(&far, far.sky_box());
    assert_eq!(far.origin("info_player_start"), [0, 0, 99]);
    let spoilt = format!("{ground} --skybox --start 0,0,0 --light 0,0,-20 --sky-height 100");
    gensurf(&scratch, &spoilt).fails(0, &["--start lies inside", "--light lies inside", "the sky at 100 cuts through"]);
}

#[test]
fn each_games_sky_gives_daylight_whether_it_comes_first_or_last() {
    let scratch = Scratch::new();
    for is_last in [false, true] {
        let sky_for = |game: &str| {
            gensurf(&scratch, &format!("--game {game} --divisions 1x1")).succeeds();
            map_in(&scratch, &format!("--game {game} --divisions 1x1 --skybox --daylight 50 --append={is_last}"))
        };
        assert_eq!(sky_for("quake").keys("worldspawn")["_sunlight"], "75");
        assert_eq!(sky_for("quake2").keys("worldspawn")["sky"], "unit1_");
        assert_eq!(sky_for("halflife").keys("light_environment")["_light"], "255 248 230 100");
        for game in ["quake2", "heretic2", "kingpin"] {
            assert!(sky_for(game).sky_box()[1][0].ending.ends_with(" 0 5 150"));
        }
    }
    scratch.write("out.map", "{\n\"classname\" \"worldspawn\"\n\"_sunlight\" \"90\"\n}\n");
    assert_eq!(map_in(&scratch, "--game quake --skybox --append").keys("worldspawn")["_sunlight"], "90");
}

fn sky_bounds(map: &Map) -> [[i64; 3]; 2] {
    bounds(map.sky_box())
}

/// The values of a key, in the order of the map.
fn values(scratch: &Scratch, key: &str) -> Vec<String> {
    let (text, start) = (String::from_utf8(scratch.read("out.map")).unwrap(), format!("\"{key}\" "));
    text.lines().filter_map(|line| Some(line.trim().strip_prefix(&start)?.trim_matches('"').to_owned())).collect()
}

#[test]
fn a_mappers_room_of_the_same_build_is_not_taken_for_the_sky_box() {
    let scratch = Scratch::new();
    let room = sky_bounds(&map_in(&scratch, &format!("{FLAT} --skybox")));
    let text = String::from_utf8(scratch.read("out.map")).unwrap();
    scratch.write(
        "out.map",
        &text[..text.rfind("classname\" \"info_player_start").and_then(|at| text[..at].rfind('{')).unwrap()],
    );
    map_in(&scratch, &format!("{FLAT} --append --start 0,0"));
    assert_eq!(sky_bounds(&map_in(&scratch, &format!("{FLAT} --append --extents 2000,0,2500,500"))), room);
}

#[test]
fn a_given_sky_height_stays_while_the_ground_fits_under_it() {
    let scratch = Scratch::new();
    let room = sky_bounds(&map_in(&scratch, &format!("{FLAT} --amplitude 0 --skybox --sky-height 400")));
    let hill = format!("{FLAT} --append --amplitude 0 --corners 300,300,300,300 --extents 256,256,512,512");
    assert_eq!(sky_bounds(&map_in(&scratch, &hill)), room);
}

#[test]
fn a_caves_lights_keep_their_strength_and_rise_with_a_later_ground_and_a_later_canyon_has_daylight() {
    let scratch = Scratch::new();
    map_in(&scratch, "--game quake --level cave");
    let (before, plain) = (values(&scratch, "light"), "--game quake --append --amplitude 0 --roughness 0");
    map_in(&scratch, &format!("{plain} --extents 100,100,132,132 --divisions 1x1"));
    assert_eq!(values(&scratch, "light"), before);

    let height = |origin: &String| origin.rsplit(' ').next().unwrap().parse::<i32>().unwrap();
    assert!(values(&scratch, "_gensurf_lamp").iter().any(|lamp| height(lamp) < 150));
    map_in(&scratch, &format!("{plain} --corners 150,150,150,150 --light-value 900"));
    assert!(values(&scratch, "_gensurf_lamp").iter().all(|lamp| height(lamp) > 150));
    assert_eq!(values(&scratch, "light"), vec!["900"; before.len()]);

    map_in(&scratch, "--game quake --append --level canyon --extents 512,-512,1536,512");
    assert!(values(&scratch, "_sunlight")[0].parse::<u32>().unwrap() > 0);
}
