//! Keys on the terrain's entity and on worldspawn, and smooth shading.

use super::{gensurf, map, map_in};
use crate::support::Scratch;

#[test]
fn the_last_key_of_a_name_counts_and_overrides_the_defaults() {
    let map =
        map("--game quake --skybox --key a=1 --key b=x=y --key a=2 --key classname=func_wall --world-key _sunlight=9");
    let keys: Vec<_> = map.entities[1].keys.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert_eq!(keys, ["a 2", "b x=y", "classname func_wall"]);
    assert_eq!(map.keys("worldspawn")["_sunlight"], "9");

    let patches = super::map("--patches --key _lightmapscale=2");
    assert!(patches.entities[1].keys["_lightmapscale"] == "2" && !patches.entities[1].patches.is_empty());
    assert!(super::map("--level cave --key a=1").entities[1..7].iter().all(|surface| surface.keys["a"] == "1"));
}

#[test]
fn appending_edits_worldspawn_and_no_other_byte() {
    let scratch = Scratch::new();
    let world =
        |keys: &str| [b"// H\xF6he\r\n{\r\n\"classname\" \"worldspawn\"\r\n", keys.as_bytes(), b"}\r\n"].concat();
    scratch.write("out.map", world("\"message\" \"old\"\r\n\"wad\" \"a.wad\"\r\n"));
    gensurf(&scratch, "--game quake --append --world-key message=new --world-key fog=1 --wad A.WAD;b.wad").succeeds();
    assert!(
        scratch
            .read("out.map")
            .starts_with(&world("\"message\" \"new\"\r\n\"wad\" \"a.wad;b.wad\"\r\n\"fog\" \"1\"\r\n"))
    );
}

#[test]
fn smooth_shading_is_asked_for_in_each_compilers_way() {
    assert_eq!(map("--game quake --smooth --detail").keys("func_detail")["_phong"], "1");
    assert_eq!(map("--game quake3 --smooth").keys("func_group")["_shadeangle"], "89");
    assert_eq!(map("--game halflife --smooth").keys("info_smoothvalue")["OUT_GRND1"], "89");
    assert_eq!(map("--game quake2 --smooth").surface()[0][4].ending, "0 0 0 1 1 0 0 1");
}

#[test]
fn saved_settings_hold_keys_flags_layers_and_the_room() {
    let scratch = Scratch::new();
    for flags in [
        "--game quake2 --level canyon --wall-height 200 --wall-depth 50 --sky-height 600 --daylight 70 --start 9,8,200 \
         --start-angle 30 --light 1,2,300 --light-value 99 --smooth --contents ladder --surface-flags slick \
         --key a=b;c --key d=#e --world-key message=hi",
        "--layer a --layer b,height=0..,slope=..40 --texture-size 64x128",
    ] {
        let first = map_in(&scratch, &format!("{flags} --save-settings a.srf"));
        assert_eq!(map_in(&scratch, "a.srf"), first);
    }
}
