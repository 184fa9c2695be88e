//! Appending to maps in each syntax that editors save.

use super::{gensurf, warnings};
use crate::support::Scratch;

const POINTS: [&str; 6] = [
    "( -64 -64 -16.5 ) ( -64 -63 -16.5 ) ( -64 -64 -15 )",
    "( -64 -64 -16 ) ( -64 -64 -15 ) ( -63 -64 -16 )",
    "( -64 -64 -16 ) ( -63 -64 -16 ) ( -64 -63 -16 )",
    "( 64 64 16 ) ( 64 65 16 ) ( 65 64 16 )",
    "( 64 64 16 ) ( 65 64 16 ) ( 64 64 17 )",
    "( 64 64 1.6e1 ) ( 64 64 17 ) ( 64 65 16 )",
];

const MATRIX: &str = "( ( 0.03125 0 0 ) ( 0 0.03125 0 ) ) a/b 0 0 0";

/// A world with a box whose faces end in `face`, or with no brush if that is empty.
fn saved(header: &str, keys: &str, face: &str) -> String {
    let faces = POINTS.map(|points| format!("{points} {face}\n")).concat();
    let brush = match face {
        "" => String::new(),
        MATRIX => format!("// brush 0\n{{\nbrushDef\n{{\n{faces}}}\n}}\n"),
        _ => format!("// brush 0\n{{\n{faces}}}\n"),
    };
    format!("{header}// entity 0\n{{\n\"classname\" \"worldspawn\"\n{keys}{brush}}}\n")
}

/// The text that a run adds after `old`.
fn appended(old: &str, flags: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("out.map", old);
    gensurf(&scratch, &format!("--append --texture t --roughness 0 {flags}")).succeeds();
    String::from_utf8(scratch.read("out.map")).unwrap().strip_prefix(old).unwrap().into()
}

#[test]
fn new_faces_follow_the_brushes_then_the_header_then_the_key() {
    let (plain, valve) = ("t 0 0 0 1 1", "t [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1");
    let version = "\"mapversion\" \"220\"\n";
    for (header, keys, face, game, right) in [
        ("// Game: Quake\n// Format: Valve\n", version, "rock 0 0 0 1 1", "quake", plain.to_owned()),
        ("\u{FEFF}", "", "{fence [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1", "halflife", valve.into()),
        ("// Game: Quake\n// Format: Standard\n", version, "", "quake", plain.into()),
        ("", version, "", "quake", valve.into()),
        (
            "// Format: Quake2 (Valve)\n",
            version,
            "\"my rock\" [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1",
            "quake2",
            format!("{valve} 0 0 0"),
        ),
        ("// Format: Quake3 (legacy)\n", "", "__TB_empty 0 0 0 1 1", "quake3", format!("{plain} 0 0 0")),
        ("// Game: Quake 3\n// Format: Quake3\n", "", "", "quake3", format!("{plain} 0 0 0")),
        ("", "", "rock 0 0 0 1 1", "quake2", format!("{plain} 0 0 0")),
        ("// Game: Generic\n// Format: Standard\n", "", "a/b 0 0 0 1 1", "quake3", plain.into()),
        ("// Format: Hexen2\n", "", "rock 0 0 0 1 1 -1", "quake", format!("{plain} 0")),
        ("", "", "a/b 0 0 0 1 1 +detail lightvalue 5", "sin", plain.into()),
    ] {
        let added = appended(&saved(header, keys, face), &format!("--game {game} --formula 0"));
        assert!(added.contains(&format!(") {right}\n}}")), "{header}{face}: {}", &added[..400]);
    }
}

#[test]
fn a_header_that_names_another_game_earns_a_warning() {
    let scratch = Scratch::new();
    let old = saved("// Game: Quake 2\n// Format: Quake2\n", "", "a/b 0 0 0 1 1");
    scratch.write("out.map", &old);
    gensurf(&scratch, "--append").fails(0, &["it is for Quake 2, but the surface is for Quake 3"]);
    scratch.write("out.map", &old);
    assert_eq!(warnings(&scratch, "--append --game quake2"), [""; 0]);
}

#[test]
fn a_map_without_brushes_or_without_a_world_gets_what_it_lacks() {
    let scratch = Scratch::new();
    for old in [&*saved("", "", ""), "// entity 0\n{\n\"classname\" \"info_null\"\n}\n"] {
        scratch.write("out.map", old);
        let map = super::map_in(&scratch, "--game quake --valve220 --append");
        assert_eq!([&map.entities[0].keys["classname"], &map.entities[0].keys["mapversion"]], ["worldspawn", "220"]);
    }
}

#[test]
fn brush_primitives_put_each_texel_where_the_standard_syntax_would() {
    let flags = "--skybox --amplitude 300 --texture-scale 0.5,2 --texture-offset 8,16 --texture-size 64x128";
    let added = appended(&saved("", "", MATRIX), flags);
    assert_eq!(added.matches("{\nbrushDef\n{\n").count(), 128 + 6);
    let faces: Vec<_> =
        added.lines().skip_while(|line| !line.contains("caulk")).filter(|line| line.starts_with('(')).collect();
    assert_eq!(faces.len(), 5 * 128);
    for face in faces {
        let numbers: Vec<f64> = face.split(' ').filter_map(|word| word.parse().ok()).collect();
        let &[a, b, c, s, t, _] = numbers.as_chunks::<3>().0 else { panic!("{face}") };
        let [x, y, z] =
            [(1, 2), (2, 0), (0, 1)].map(|(p, q)| (a[p] - b[p]) * (c[q] - b[q]) - (a[q] - b[q]) * (c[p] - b[p]));
        // Radiant turns +Y and -Z by the normal's heading and pitch.
        let (heading, pitch) = ((y + 0.0).atan2(x + 0.0), z.atan2(x.hypot(y)));
        for point in [a, b, c] {
            let right = point[1] * heading.cos() - point[0] * heading.sin();
            let down = (point[0] * heading.cos() + point[1] * heading.sin()) * pitch.sin() - point[2] * pitch.cos();
            let [u, v] = match [x, y, z].map(f64::abs) {
                [x, y, z] if z >= x.max(y) => [point[0], -point[1]],
                [x, y, _] => [point[usize::from(x >= y)], -point[2]],
            };
            for (row, texel, size) in [(s, u / 0.5 + 8.0, 64.0), (t, v / 2.0 + 16.0, 128.0)] {
                let apart = row[0] * right + row[1] * down + row[2] - texel / size;
                assert!((apart - apart.round()).abs() < 1e-4, "{face}");
            }
        }
    }
}
