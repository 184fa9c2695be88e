//! Whole canyons and caves, and pictures of whole maps.

use super::brushes::assert_playable;
use super::manual::pixels;
use super::reader::numbers;
use super::solids::{bounds, first_hit};
use super::{gensurf, map, warnings};
use crate::support::Scratch;

#[test]
fn from_the_start_and_each_light_every_ray_meets_a_front_face_or_the_sky_above_the_cliffs() {
    let mut random = fastrand::Rng::with_seed(3);
    let grounds = ["--wave hills", "--wave fractal --roughness 90 --decimate 40", "--formula H/2+V/3"];
    for case in 0..12 {
        let (level, [right, top]) = (["canyon", "cave"][case % 2], [(); 2].map(|()| 2 * random.i64(200..900)));
        let flags = format!(
            "--game quake2 --level {level} --extents 0,0,{right},{top} --divisions {}x{} --seed {case} \
             --other-texture hidden --texture ground --steep-texture rock {}",
            random.u8(1..7),
            random.u8(1..7),
            grounds[case % 3]
        );
        let map = map(&flags);
        assert_playable(&map, map.sky_box());
        let rim = bounds(&map.entities[2].brushes)[1][2];
        for origin in map.entities.iter().filter_map(|entity| entity.keys.get("origin")) {
            let from: [i64; 3] = numbers(origin).try_into().unwrap();
            for _ in 0..100 {
                let to = from.map(|at| at + random.i64(-99_999..99_999));
                let (share, face) = first_hit(map.brushes(), from, to).unwrap();
                let is_over_rim = from[2] as f64 + share * (to[2] - from[2]) as f64 >= rim as f64;
                let is_front = ["ground", "rock"].contains(&face.texture.as_str()) && !map.sky_box()[0].contains(face);
                assert!(is_front || (level == "canyon" && is_over_rim), "{flags}: {face:?} from {from:?}");
            }
        }
    }
}

#[test]
fn a_level_keeps_its_ground_and_has_walls_of_the_given_size() {
    let map = map("--level canyon --wall-height 300 --wall-depth 100");
    assert_eq!(map.surface(), super::map("--detail").surface());
    assert_eq!(super::map("--level canyon --detail=no").surface(), super::map("").surface());
    let [min, max] = bounds(&map.entities[2].brushes);
    assert_eq!((min[0], max[0], max[2]), (-512, -512 + 32 + 100, map.heights().iter().max().unwrap() + 300));
}

#[test]
fn the_tops_of_cliffs_are_drawn() {
    let map = map("--level canyon --steep-texture rock --divisions 4x4");
    let walls = || map.entities[2..6].iter().flat_map(|wall| &wall.brushes);
    let rim = bounds(walls())[1][2];
    let (tops, others): (Vec<_>, Vec<_>) =
        walls().flat_map(|brush| &brush[..4]).partition(|face| face.points.iter().all(|point| point[2] == rim));
    assert_eq!(Vec::from_iter(tops.iter().map(|face| &face.texture)), ["rock"; 4 * 4]);
    assert!(others.iter().all(|face| face.texture == "common/caulk"));
}

#[test]
fn every_game_makes_both_levels_without_a_warning() {
    let scratch = Scratch::new();
    for game in ["quake", "quake2", "quake3", "halflife", "sin", "heretic2", "kingpin", "genesis3d"] {
        for level in ["canyon", "cave"] {
            assert_eq!(warnings(&scratch, &format!("--game {game} --level {level} --divisions 4x4")), [""; 0]);
        }
    }
}

#[test]
fn the_picture_of_a_map_is_taken_from_where_the_new_surface_shows() {
    let scratch = Scratch::new();
    for plane in 1..6 {
        gensurf(&scratch, "--divisions 1x1").succeeds();
        let surface = format!("--plane {plane} --formula 400 --roughness 0 --divisions 1x1 --extents -99,-99,99,99");
        gensurf(&scratch, &format!("{surface} --append --preview-map a.png")).succeeds();
        // Seen from the same side, the ground and the player alone would look the same whatever the surface's size.
        let first = scratch.read("a.png");
        gensurf(&scratch, "--divisions 1x1").succeeds();
        gensurf(&scratch, &format!("{} --append --preview-map a.png", surface.replace(",99,99", ",50,99"))).succeeds();
        assert!(scratch.read("a.png") != first, "{plane}");
    }
}

#[test]
fn the_picture_of_a_map_shows_its_older_surfaces_and_a_player_to_scale() {
    let scratch = Scratch::new();
    gensurf(&scratch, "--formula 0 --roughness 0 --extents -616,-64,0,64").succeeds();
    gensurf(&scratch, "--formula 0 --roughness 0 --extents 0,-64,616,64 --append --preview-map a.png --view 270,0")
        .succeeds();
    let picture = pixels(&scratch.read("a.png"));
    // 1232 units fill 616 pixels, so a player of 56 units is 28 high.
    let rows = picture.as_chunks::<3>().0.chunks(640);
    let is_red = |&[red, green, _]: &[u8; 3]| red / 3 > green;
    assert!((27..=29).contains(&rows.filter(|row| row.iter().any(is_red)).count()));
}
