//! Pictures, pixel by pixel.

use std::io::Cursor;

use tg_core::geodesy::LonLat;
use tg_mesh::btg::Surface;

use super::fixtures::*;
use crate::support::Scratch;

struct Picture {
    size: [usize; 2],
    samples: Vec<u8>,
}

impl Picture {
    #[track_caller]
    fn of(scratch: &Scratch, arguments: &str) -> Self {
        scratch.line(&format!("tg-inspect render -o out.png {arguments}")).succeeds();
        let mut reader = png::Decoder::new(Cursor::new(scratch.read("out.png"))).read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut samples).unwrap();
        Self { size: [frame.width as usize, frame.height as usize], samples }
    }

    /// The colour at these shares of the width and the height, from the south-west.
    fn at(&self, east: f64, north: f64) -> [u8; 3] {
        let [width, height] = self.size;
        self.pixels()[((1.0 - north) * height as f64) as usize * width + (east * width as f64) as usize]
    }

    fn pixels(&self) -> &[[u8; 3]] {
        self.samples.as_chunks().0
    }
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > red && green > blue + 20
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    blue > green && blue > red + 40
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && green < 100 && blue < 100
}

#[test]
fn scenery_is_drawn_north_up_by_material_and_in_proportion() {
    let picture = Picture::of(&scenery(), "Terrain --width 400");
    assert_eq!(picture.size, [400, 199]);
    let (forest, town, airport) = (picture.at(0.2, 0.7), picture.at(0.8, 0.7), picture.at(0.5, 0.3));
    assert!(
        is_green(forest) && town[0] > town[1] && airport[0].abs_diff(airport[2]) < 8,
        "{forest:?} {town:?} {airport:?}"
    );
    assert!(is_green(picture.at(0.45, 0.7)));
}

#[test]
fn triangles_and_tiles_leave_no_seams_even_across_180() {
    let scratch = Scratch::new();
    for bucket in [bucket(179.9, 0.0), bucket(-180.0, 0.0)] {
        write_tile(&scratch, bucket, &mesh(bucket, bucket.bounds(), |_| Some("Lake")), "");
    }
    for view in ["-w 101", "-w 101 --box 179.9,0.01,-179.9,0.11", "-w 101 --box -180.1,0.01,-179.9,0.11"] {
        let picture = Picture::of(&scratch, &format!("Terrain {view}"));
        assert_eq!(picture.size[1], 50);
        assert!(picture.pixels().iter().all(|&pixel| pixel == [0x3F, 0x7C, 0xA6]), "{view}");
    }
}

#[test]
fn a_box_shows_an_airports_lights_paint_and_markings() {
    let scratch = scenery();
    assert!(is_red(Picture::of(&scratch, "Terrain -w 200 --box 10.984,0.0465,10.98475,0.04725").at(0.5, 0.5)));
    alter(&scratch, AIRPORT_FILE, |model| {
        model.surfaces[0].material = "pa_rest".into();
        let triangles = vec![model.surfaces[0].triangles[0]];
        model.surfaces.insert(0, Surface { material: "lf_sng_solid_red".into(), triangles });
    });
    let picture = Picture::of(&scratch, &format!("{AIRPORT_FILE} -w 800"));
    assert!(is_red(picture.at(0.2, 0.1)));
    assert!(picture.at(0.625, 0.25)[0] > 220 && picture.at(0.65, 0.25)[0] < 80, "the centre line");
}

#[test]
fn slopes_to_the_north_west_are_lit_and_sea_and_voids_stand_out() {
    let scratch = Scratch::new();
    write_grid(&scratch, "work", tiles()[1], |column, row| match row {
        0..3 => 0,
        13.. => i16::MIN,
        _ => 2400 - 300 * (column - 8).abs() + 1,
    });
    let picture = Picture::of(&scratch, "work -w 150");
    assert!(picture.at(6.0 / 15.0, 0.5)[1] > picture.at(10.0 / 15.0, 0.5)[1] + 30);
    assert!(is_blue(picture.at(0.5, 0.05)));
    assert_eq!(picture.at(0.5, 0.95), [0xE6, 0x3C, 0xC8]);
}

#[test]
fn polygons_stack_by_priority_and_keep_their_holes() {
    let scratch = Scratch::new();
    write_polygon(&scratch, "work", "Default", 0.0, 0.1);
    write_polygon(&scratch, "work", "Lake", 0.0, 0.02);
    let picture = Picture::of(&scratch, "work -w 100");
    assert!(is_blue(picture.at(0.02, 0.02)) && is_green(picture.at(0.1, 0.1)));
    assert_eq!(picture.at(0.5, 0.5), [0x1E, 0x22, 0x28]);
}

#[test]
fn a_wireframe_darkens_the_edges_of_a_fit() {
    let scratch = Scratch::new();
    scratch.write("a.fit.gz", FIT);
    let [plain, wired] = ["", "--wireframe"].map(|flag| Picture::of(&scratch, &format!("a.fit.gz -w 100 {flag}")));
    assert!(is_green(plain.at(0.255, 0.255)) && wired.at(0.255, 0.255)[1] < plain.at(0.255, 0.255)[1] - 30);
    assert_eq!(wired.at(0.5, 0.2), plain.at(0.5, 0.2));
}

#[test]
fn findings_are_ringed_on_request() {
    let scratch = scenery();
    alter(&scratch, &file(tiles()[1], "btg.gz"), |model| model.surfaces[0].triangles[0][0].normal = 9999);
    // The ring has a radius of 7.5 pixels, around the middle of the triangle.
    let on_ring = |flag| Picture::of(&scratch, &format!("Terrain -w 960 {flag}")).at((520.0 + 7.5) / 960.0, 1.0 / 24.0);
    assert!(is_red(on_ring("--findings")) && !is_red(on_ring("")));
}

#[test]
fn impossible_pictures_are_refused() {
    let scratch = scenery();
    for (options, status, word) in [
        ("-w 1000000", 1, "limit"),
        ("-w 0", 2, "at least 1"),
        ("--box 0,10,1,11", 1, "nothing to draw"),
        ("--box 11.1,0,11,1", 2, "make no box"),
        ("--box 1,2,3", 2, "four numbers"),
        ("-o out.jpg", 2, ".png"),
    ] {
        scratch.line(&format!("tg-inspect render Terrain -o out.png {options}")).fails(status, &[word]);
    }
    assert!(!scratch.path("out.png").exists());
}

/// A level lake of one tile at 100 m, whose cell in column 5 and row 4 is forest.
fn lake() -> Scratch {
    let (scratch, home) = (Scratch::new(), tiles()[1]);
    let is_forest = |at: LonLat| ((at.lon - 11.0) / CELL) as u32 == 5 && (at.lat / CELL) as u32 == 4;
    let mut model = mesh(home, home.bounds(), |at| Some(if is_forest(at) { "MixedForest" } else { "Lake" }));
    reshape(&mut model, |_| 100.0);
    write_tile(&scratch, home, &model, "");
    scratch
}

#[test]
fn a_perspective_view_puts_things_where_a_pinhole_camera_would() {
    let scratch = lake();
    // The forest lies 1739 to 3479 m east and 3455 to 5183 m north of the eye, and 1000 m below it.
    let from = "Terrain -w 320 --fov 90 --pitch 0 --from 11.0625,0.03125";
    let picture = Picture::of(&scratch, &format!("{from},1100"));
    assert_eq!(picture.size, [320, 180]);
    let towards = |right: f64, ahead: f64| picture.at(0.5 + right / ahead / 2.0, 0.5 - 1000.0 / ahead * 8.0 / 9.0);
    for (east, north) in [(1850.0, 3600.0), (3350.0, 3600.0), (1900.0, 4950.0), (3300.0, 4950.0)] {
        assert!(is_green(towards(east, north)), "{east} {north}");
    }
    for (east, north) in [(1600.0, 4300.0), (3700.0, 4300.0), (2600.0, 3300.0), (2600.0, 5450.0), (-2600.0, 4300.0)] {
        assert!(is_blue(towards(east, north)), "{east} {north}");
    }
    assert!(picture.at(0.5, 0.52)[0] > 160 && picture.at(0.5, 0.45)[0] < 120, "sky over open sea");

    let turned = Picture::of(&scratch, &format!("{from},1000 --above-ground --heading 31.1"));
    assert!(is_green(turned.at(0.5, 0.5 - 1000.0 / 5046.0 * 8.0 / 9.0)));
}

#[test]
fn in_perspective_a_hill_hides_what_is_behind_it_and_the_ground_reaches_the_eye() {
    let scratch = lake();
    let has_forest = |height: u32| {
        let view = format!("Terrain -w 160 --from 11.086,0.01,{height}");
        Picture::of(&scratch, &view).pixels().iter().any(|&pixel| is_green(pixel))
    };
    assert!(has_forest(900));
    let ridge = |at: LonLat| if (at.lat / CELL).round() == 3.0 { 800.0 } else { 100.0 };
    alter(&scratch, &file(tiles()[1], "btg.gz"), |model| reshape(model, ridge));
    assert!(!has_forest(900));
    let low = Picture::of(&scratch, "Terrain -w 160 --from 11.086,0.07,2 --above-ground");
    assert!(low.pixels()[160 * 60..].iter().all(|&pixel| is_green(pixel)));

    let render = |options: &str| scratch.line(&format!("tg-inspect render Terrain -w 16 -o out.png {options}"));
    assert!(render("--from 11.086,0.01,50").stderr.contains("under the ground, which is at 100 m"));
    render("--from 0.01,11.086,900").fails(1, &["nothing to draw", "LON,LAT"]);
    render("--from 11,0").fails(2, &["a height"]);
    render("--heading 90").fails(2, &["--from"]);
}
