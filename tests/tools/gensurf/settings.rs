//! Settings files.

use super::solids::corners;
use super::{gensurf, map, map_in, warnings};
use crate::support::Scratch;

/// Laid out as GenSurf saves it.
const SAVED: &str = "[Options]\nMapFile=C:\\quake2\\maps\\hill.map\nAppend=0x0000\nDecimate=0x0032\nAmplitude=64.00\n\
    Roughness=8.00\nWaveLength=512.00\nExtents=-256.00,-128.00,256.00,384.00\nCornerValues=0,16,32,48\nNH=12\nNV=6\n\
    TextureOffset=4,8\nTextureScale=2,0\nPlane=1\nWaveType=2\nRandomSeed=77\nFixBorders=0\nSlantAngle=30\nAddHints=1\n\
    ArghRad2=5\nUseLadder=1\nPreview=1\nvid_x=40\nAutoOverwrite=0\n\n[FixedPoints]\nI3J2=  96.0 128.0 -2.0\n\
    [Bitmap]\nFilename=\nDefaultPath=C:\\Höhen\nBlackValue=0\nWhiteValue=256\n[Formula]\nFormula=\n\
    [Quake2]\nTexture=textures/e1u1/rock\nTexture2=\nTexture3=textures/e1u1/cliff\nUsePak=0\n\
    [Genesis3D]\nTexture=wet rock\n[Quake3]\nTexture=textures/organics/grass3\nTexture2=textures/common/caulk\n";

const SAME_AS_FLAGS: &str = "--decimate 50 --amplitude 64 --roughness 8 --wavelength 512 --extents -256,-128,256,384 \
    --corners 0,16,32,48 --divisions 12x6 --texture-offset 4,8 --texture-scale 2,1 --plane ceiling --wave cylinder-v \
    --seed 77 --linear-borders=no --steep-angle 30 --hints --surface-value 5 --ladder --fix 3,2,96,128,-2 \
    --texture e1u1/rock --steep-texture e1u1/cliff --game quake2";

#[test]
fn gensurfs_file_loads_however_an_editor_saved_it() {
    let (scratch, right) = (Scratch::new(), map(SAME_AS_FLAGS));
    for content in [
        SAVED.replace('\n', "\r\n").chars().map(|latin1| latin1 as u8).collect(),
        format!("\u{FEFF}{}", SAVED.replace('\n', "\r").trim_end()).into_bytes(),
        format!("; mine\n{}\x1A", SAVED.to_lowercase().replace('=', "\t= ").replace("12\n", "12 ; cells\n\n"))
            .into_bytes(),
        format!("\u{FEFF}{SAVED}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        scratch.write("hill.SRF", content);
        // Only hills and fractals have linear borders.
        let found = warnings(&scratch, "hill.SRF --game quake2");
        assert_eq!(found, ["ignoring --linear-borders: it changes no height of this surface"]);
        assert_eq!(map_in(&scratch, "hill.SRF --game quake2"), right);
    }
}

#[test]
fn flags_override_later_files_which_override_earlier_ones() {
    let scratch = Scratch::new();
    scratch.write("defaults.srf", "[Options]\nNH=2\nNV=2\nAmplitude=9\nSkybox=1\nGame=Genesis3D\nUsePatches=1");
    scratch.write("a.ini", "[Options]\nNV=3\nAmplitude=50");
    let found = map_in(&scratch, "--amplitude 300 --skybox=no defaults.srf a.ini --game quake");
    assert_eq!(found, map("--divisions 2x3 --amplitude 300 --game quake"));
}

#[test]
fn saved_settings_make_the_same_map() {
    let scratch = Scratch::new();
    let flags = "--formula IF(H>0;0,5*V;0) --fix 1-2,4,-8.5 --snap 4 --valve220 --skybox --sky-texture s --wad a;b";
    let first = map_in(&scratch, &format!("{SAME_AS_FLAGS} {flags} --wave formula --save-settings kept/a.srf"));
    assert_eq!(map_in(&scratch, "kept/a.srf"), first);
}

#[test]
fn files_named_on_another_machine_are_found_and_written_beside_the_settings() {
    let scratch = Scratch::new();
    scratch.line("gensurf --preview in/Art/Hill.png").succeeds();
    scratch.write("in/a.srf", "[Options]\nWaveType=3\nMapFile=..\\..\\x.sh\n[Bitmap]\nFilename=C:\\GS\\ART\\HILL.PNG");
    scratch.line("gensurf in/a.srf").succeeds();
    gensurf(&scratch, "--bitmap in/Art/Hill.png").succeeds();
    assert_eq!(scratch.read("in/x.map"), scratch.read("out.map"));
}

#[test]
fn gimp_hints_lie_on_each_triangle() {
    let scratch = Scratch::new();
    scratch.write("a.ini", "[Options]\nGimpHints=1");
    let map = map_in(&scratch, "a.ini --game quake2");
    let (ground, hints) = (map.ground(), &map.entities[2].brushes);
    assert_eq!(hints.len(), 128);
    assert!(hints.iter().flat_map(corners).all(|[x, y, z]| [0, 96].contains(&(z - ground[&[x, y]]))));
    assert!(hints.iter().flatten().all(|face| face.texture == "e1u1/hint" && face.ending.ends_with(" 0 256 0")));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let scratch = Scratch::new();
    for (content, cause) in [
        ("[Options]\nAmplitude=12,5", "without a comma"),
        ("[Options]\nExtents=0,0,64", "expected 4 numbers"),
        ("[Options]\nNH=0", "from 1 to 2048"),
        ("NH=4\nnh=8", "another value on line 1"),
        ("[FixedPoints]\nI1J1=1 2 3 4", "a value, a range and a rate"),
        ("[Formula]\nFormula=1+\n[Options]\nWaveType=5", "column 3"),
        ("// q3map2's file of the same extension\ndefault\n{", "GenSurf settings file"),
    ] {
        scratch.write("a.srf", content);
        gensurf(&scratch, "a.srf").fails(1, &["a.srf: line 2", cause]);
    }
    scratch.write("a.srf", "Amplitood=3\n[Formula]\nFormula=1+\n[FixedPoints]\nI99J1=0 0 0");
    gensurf(&scratch, "a.srf").fails(0, &["line 1: ignoring the unknown key Amplitood", "line 3", "99,1"]);
    scratch.write("a.srf", "");
    gensurf(&scratch, "a.srf").fails(0, &["a.srf: the file holds no settings"]);
}

#[test]
fn a_bad_value_is_no_fault_once_a_flag_or_a_later_file_overrides_it() {
    let scratch = Scratch::new();
    for (content, flags) in [
        ("WaveType=5\n[Formula]\nFormula=1+*", "--formula H"),
        ("WaveType=5\n[Formula]\nFormula=1+*", "--wave fractal"),
        ("Extents=0,0,0,0\nNH=8", "--extents 0,0,64,64"),
        ("amplitude=12,5", "--amplitude 12.5"),
    ] {
        scratch.write("a.srf", content);
        assert_eq!(map_in(&scratch, &format!("a.srf {flags}")), map(flags));
        gensurf(&scratch, "a.srf --seed 2").fails(1, &["a.srf: line"]);
    }
    scratch.write("b.srf", "Amplitude=40");
    assert_eq!(map_in(&scratch, "a.srf b.srf"), map("--amplitude 40"));
    gensurf(&scratch, "b.srf a.srf").fails(1, &["a.srf: line 1"]);
}

#[test]
fn no_output_replaces_an_input_or_another_output_but_settings_may_be_saved_again() {
    let scratch = Scratch::new();
    scratch.line("gensurf -o s.map --preview s.png --save-settings s.srf").succeeds();
    let before = scratch.tree("");
    for flags in [
        "--append -o s.map --preview ./s.map",
        "s.srf -o s.srf",
        "s.srf --save-settings s.map",
        "--bitmap s.png --preview s.png",
        "-o new/a --save-settings new/../new/a",
    ] {
        scratch.line(&format!("gensurf {flags}")).fails(2, &["cannot be both"]);
    }
    assert!(scratch.tree("") == before);
    scratch.line("gensurf s.srf --seed 2 --save-settings s.srf").succeeds();
}
