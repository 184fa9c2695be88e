//! A setting either changes what is written, or earns a warning.

use png::{BitDepth, ColorType};

use super::bitmaps::png;
use super::warnings;
use crate::support::Scratch;

const SETTINGS: &str = "--valve220|--corners 0,8,0,90|--amplitude 50|--wavelength 900|--wavelength 300|--roughness 90|\
    --roughness -9|--seed 5|--linear-borders=no|--black 9|--white 99|--stretch|--levels 9,99|--encoding big-endian|\
    --raw-size 2|--fix 1,1,77|--snap 1|--snap 16|--decimate 50|--detail|--hints|--ladder|--terrain-key|--smooth|\
    --contents water|--surface-flags slick|--key a=b|--world-key a=b|--wall-height 99|--wall-depth 9|--sky-height 900|\
    --daylight 50|--start 9,9,200|--start-angle 9|--light 0,0,200|--light-value 9|--texture a|--other-texture a|\
    --steep-texture a|--steep-angle 9|--sky-texture a|--texture-offset 1,2|--texture-scale 2,2|--surface-value 3|\
    --wad a|--layer-map a.png|--game-dir b|--texture-size 64|--view 9,9";

#[test]
fn no_setting_is_dropped_in_silence() {
    let mut silent = Vec::new();
    for base in [
        "--patches --wave cylinder-h",
        "--game quake --wave fractal --skybox",
        "--game halflife --formula H/9 --roughness 0",
        "--game sin --bitmap a.png --plane wall-0",
        "--game genesis3d --level cave",
        "--layer a --layer b,height=0.. --skybox",
    ] {
        let run = |flags: &str| {
            let scratch = Scratch::new();
            scratch.write("a.png", png(ColorType::Grayscale, BitDepth::Eight, &[], &[9, 200, 90, 30]));
            (warnings(&scratch, &format!("--divisions 4x4 {base} {flags}")), scratch.tree(""))
        };
        let plain = run("");
        assert_eq!(plain.0, [""; 0], "{base}");
        let is_given = |flags: &str| match flags {
            "--detail" => base.contains("--layer") || base.contains("--level"),
            "--terrain-key" => base.contains("--layer"),
            _ => base.contains(flags.split(' ').next().unwrap()),
        };
        silent.extend(
            SETTINGS.split('|').filter(|flags| !is_given(flags) && run(flags) == plain).map(|flags| (base, flags)),
        );
    }
    assert!(silent.is_empty(), "{silent:#?}");
}

#[test]
fn a_setting_that_another_overrules_or_that_is_incomplete_earns_a_warning() {
    for (flags, right) in [
        ("--decimate 50 --detail=no", "ignoring --detail=no"),
        ("--level cave --skybox=no", "ignoring --skybox=no"),
        ("--divisions 2x2 --amplitude 50", "ignoring --amplitude"),
        ("--layer a --layer b,height=900..", "layer 1, b,height=900.., shows at no vertex"),
        ("--terrain-key --key layers=2", "lacks alphamap, shader"),
        ("--texture common/terrain", "lacks alphamap, layers, shader"),
    ] {
        let found = warnings(&Scratch::new(), flags);
        assert!(found.len() == 1 && found[0].contains(right), "{flags}: {found:?}");
    }
}
