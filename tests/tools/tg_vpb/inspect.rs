//! `tg-inspect` on cells.

use std::fs;

use tg_core::geodesy::metres_per_degree;

use super::cells::{SUBFOLDER, build, run};
use crate::support::assert_near;
use crate::tg_construct::work::{TILE, Work, hills, rectangle};

fn island() -> Work {
    let work = Work::new();
    work.ground(TILE, |_, _| 200.0);
    work.area("Sand", &rectangle(TILE));
    work.area("Lake", &rectangle([10.02, 12.08, 10.05, 12.11]));
    work.road("Freeway", 30.0, &[(10.09, 12.02), (10.09, 12.06)]);
    build(&work, "");
    work
}

#[test]
fn info_gives_levels_heights_and_areas_loose_or_zipped() {
    let work = island();
    let info = || serde_json::from_str::<serde_json::Value>(&work.line("tg-inspect info --json out").succeeds().stdout);
    let (loose, [east, north]) = (info().unwrap(), metres_per_degree(12.095));
    let cells = &loose["cells"];
    assert_eq!((&cells["by_type"]["tiles of level 6"], &cells["heights"]["max"]), (&16.into(), &200.0.into()));
    assert_near(cells["km2"]["41 Lake"].as_f64().unwrap(), 0.03 * east * 0.03 * north / 1e6, 0.15);
    run(&work, TILE, "--zip").succeeds();
    assert_eq!(info().unwrap(), loose);
}

#[test]
fn render_draws_land_water_and_lines_where_they_are() {
    let work = island();
    let pixel = |x: usize, y: usize| {
        let mut reader = png::Decoder::new(std::io::Cursor::new(work.read("picture.png"))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let row = reader.next_frame(&mut bytes).unwrap().line_size;
        <[u8; 3]>::try_from(&bytes[y * row + 3 * x..][..3]).unwrap()
    };
    // 8 pixels to a thousandth of a degree.
    work.line("tg-inspect render out -w 1000 -o picture.png").succeeds();
    let [lake, sand, road] = [pixel(280, 240), pixel(280, 760), pixel(720, 690)];
    assert!(lake[2] > lake[0] + 50 && sand[0] > 200 && road[0] < 90, "{lake:?} {sand:?} {road:?}");
    work.line("tg-inspect render out -w 160 --from 10.035,12.09,400 --heading 0 --pitch=-45 -o picture.png").succeeds();
    assert!(pixel(80, 45)[2] > pixel(80, 45)[0] + 50 && pixel(80, 45)[1] > 110, "{:?}", pixel(80, 45));
}

#[test]
fn check_names_a_missing_damaged_or_misnamed_file() {
    let work = island();
    work.line("tg-inspect check out").succeeds();
    let subtile = format!("{SUBFOLDER}/ws_e010n12_L5_X1_Y1_subtile.osgb");
    let (sound, other) = (work.read(&subtile), work.read(subtile.replace("X1_Y1", "X0_Y1")));
    let finds = |name: &str, words: &str| {
        let report = work.line("tg-inspect check out").fails(1, &[]).stdout;
        assert!(report.contains(name) && report.contains(words), "{report}");
    };
    for (content, words) in [(&sound[..sound.len() / 2], "cannot unpack"), (&other, "expected"), (b"text", "not a")] {
        work.write(&subtile, content);
        finds("L5_X1_Y1", words);
    }
    fs::remove_file(work.path(&subtile)).unwrap();
    finds("L5_X1_Y1", "not there");
    work.write(&subtile, sound);
    work.write("out/vpb/e010n10/e010n12/3119488.ws30Freeway.txt.gz", "# one point\n8 0 1 1 1 1 10.1 12.1\n");
    finds("ws30Freeway", "line 2");
}

#[test]
fn check_finds_a_step_between_degrees() {
    let sides = [9.875, 12.0, 10.125, 12.125];
    let work = Work::with_land(sides, hills);
    run(&work, sides, "").succeeds();
    work.line("tg-inspect check out").succeeds();
    work.ground(sides, |lon, lat| hills(lon, lat) + 30.0);
    run(&work, TILE, "").succeeds();
    let report = work.line("tg-inspect check out").fails(1, &["crack"]).stdout;
    assert!(report.contains("ws_e009n12.osgb: crack at 10.0000000") && report.contains("30.0"), "{report}");
}
