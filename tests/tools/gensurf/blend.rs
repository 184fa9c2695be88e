//! Quake 3's blended terrain, read as its compilers read it.

use std::collections::BTreeMap;

use png::{BitDepth, ColorType};

use super::bitmaps::png;
use super::reader::Map;
use super::{gensurf, map_in};
use crate::support::Scratch;

const THREE: &str = "--roughness 0 --layer a/grass --layer a/rock --layer a/snow";

/// The layer that the compiler finds at each vertex, by X and Y.
fn layers(scratch: &Scratch, map: &Map) -> BTreeMap<[i64; 2], usize> {
    let (keys, ground) = (&map.entities[1].keys, map.ground());
    let (tga, count) = (scratch.read(&keys["alphamap"]), keys["layers"].parse::<usize>().unwrap());
    assert_eq!([tga[0], tga[2], tga[16], tga[17]], [0, 2, 24, 0], "not plain colours from the bottom row");
    let [width, height] = [12, 14].map(|at| i64::from(u16::from_le_bytes([tga[at], tga[at + 1]])));
    let ([left, bottom], [right, top]) = (*ground.keys().next().unwrap(), *ground.keys().last().unwrap());
    let layer = |[x, y]: [i64; 2]| {
        let column = ((x - left) * width / (right - left)).min(width - 1);
        let from_top = ((top - y) * height / (top - bottom)).min(height - 1);
        usize::from(tga[18 + 3 * ((height - 1 - from_top) * width + column) as usize + 2]) * count / 256
    };
    ground.keys().map(|&place| (place, layer(place))).collect()
}

#[test]
fn each_vertex_gets_the_last_layer_whose_height_and_slope_it_has() {
    let scratch = Scratch::new();
    let rules = "--layer a --layer b,height=100.. --layer c,slope=40..,height=..600";
    let map = map_in(&scratch, &format!("--roughness 0 --formula MAX(0,V)*2+H/4 {rules}"));
    for ([x, y], layer) in layers(&scratch, &map) {
        let height = y.max(0) * 2 + x / 4;
        assert_eq!(layer, if y >= 0 && height <= 600 { 2 } else { usize::from(height >= 100) }, "{x} {y}");
    }
}

#[test]
fn unequal_cells_keep_their_layers() {
    let scratch = Scratch::new();
    let map = map_in(
        &scratch,
        "--extents 0,0,90,110 --divisions 31x23 --formula 0 --roughness 90 --layer a --layer b,height=1..",
    );
    let ground = map.ground();
    assert!(layers(&scratch, &map).iter().all(|(place, &layer)| layer == usize::from(ground[place] > 0)));
}

#[test]
fn a_picture_chooses_layers_by_its_greys_or_its_palette() {
    let scratch = Scratch::new();
    for picture in [
        png(ColorType::Grayscale, BitDepth::Eight, &[], &[128, 255, 0, 200]),
        png(ColorType::Grayscale, BitDepth::Eight, &[], &[1, 2, 0, 2]),
        png(ColorType::Indexed, BitDepth::Two, &[0, 255, 0, 90, 9, 9, 0, 0, 80], &[0b0110_0000, 0b0010_0000]),
    ] {
        scratch.write("a.png", picture);
        let map = map_in(&scratch, &format!("{THREE} --divisions 1x1 --layer-map a.png"));
        assert_eq!(Vec::from_iter(layers(&scratch, &map).into_values()), [0, 1, 2, 2]);
    }
}

#[test]
fn every_shader_that_the_compiler_can_ask_for_is_written_and_listed_once() {
    let scratch = Scratch::new();
    scratch.write("game/scripts/shaderlist.txt", "common\r\nsky");
    for append in ["no", "no", "yes"] {
        scratch
            .line(&format!("gensurf {THREE} --texture-scale 0.5,1 --append={append} -o game/maps/My-Hill.map"))
            .succeeds();
    }
    assert_eq!(
        scratch.read("game/scripts/shaderlist.txt"),
        b"common\r\nsky\r\nmy_hill_terrain\r\nmy_hill_terrain2\r\n"
    );
    let map = Map::parse(&scratch.read("game/maps/My-Hill.map"));
    for (entity, file) in map.entities[1..].iter().zip(["my_hill_terrain", "my_hill_terrain2"]) {
        let text = String::from_utf8(scratch.read(format!("game/scripts/{file}.shader"))).unwrap();
        let body =
            |name: &str| text.split_once(&format!("\ntextures/{name}\n{{")).unwrap().1.split_once("\n}").unwrap().0;
        let top = &entity.brushes[0][4];
        assert!(body(&top.texture).contains("q3map_terrain") && top.ending.ends_with(" 134217728 0 0"));
        assert!(entity.keys["terrain"] == "1" && scratch.path("game").join(&entity.keys["alphamap"]).is_file());
        let pairs = [
            ("0", "grass"),
            ("1", "rock"),
            ("2", "snow"),
            ("0to1", "grass rock"),
            ("0to2", "grass snow"),
            ("1to2", "rock snow"),
        ];
        for (suffix, names) in pairs {
            let body = body(&format!("{}_{suffix}", entity.keys["shader"]));
            let images = names.split(' ').map(|name| format!("textures/a/{name}.tga")).chain(["$lightmap".into()]);
            assert!(body.lines().filter_map(|line| line.trim().strip_prefix("map ")).eq(images), "{body}");
            assert!(
                body.contains("( 128 0 0 ) ( 0 -256 0 )") && body.contains("alphaGen vertex") == suffix.contains("to")
            );
        }
    }
}

#[test]
fn a_mappers_own_shader_file_is_never_replaced() {
    let scratch = Scratch::new();
    scratch.write("mod/scripts/out_terrain.shader", "textures/mine {}");
    let before = scratch.tree("");
    gensurf(&scratch, &format!("{THREE} --game-dir mod")).fails(1, &["out_terrain.shader", "did not write this"]);
    assert!(scratch.tree("") == before);
}
