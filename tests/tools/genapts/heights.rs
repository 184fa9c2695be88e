//! The fitted surface, and what lies and stands on it.

use tg_core::geodesy::LonLat;

use super::built::Built;
use super::field::{FIELD, PLAIN_END, Work, Xy, hills};
use crate::support::assert_near;

const RUNWAYS: [[Xy; 2]; 3] =
    [[[-1200.0, 0.0], [1200.0, 0.0]], [[-600.0, -800.0], [700.0, 900.0]], [[900.0, -700.0], [800.0, 600.0]]];

/// Three runways that cross, an apron, and curved lines with lights all over them.
fn on_hills(options: &str) -> Built {
    let runway = |([near, far], surface): ([Xy; 2], u32)| {
        FIELD.runway_with(&format!("45 {surface} 1 0.25 1 2"), [("09", near, "0 0 3 0 1 0"), ("27", far, PLAIN_END)])
    };
    let mut parts: Vec<_> = RUNWAYS.into_iter().zip([1, 2, 3]).map(runway).collect();
    parts.push(FIELD.pavement(2, [-500.0, -300.0, 500.0, 400.0]));
    let mut random = fastrand::Rng::with_seed(4);
    let mut place = || FIELD.at([random.f64() * 600.0 - 300.0, random.f64() * 400.0 - 150.0]);
    parts.extend((0..15).map(|_| format!("120 Curve\n112 {} {} 3 101\n115 {}\n", place(), place(), place())));
    let work = Work::new();
    work.terrain("SRTM-3", FIELD, hills);
    work.build(FIELD, &parts, options)
}

#[test]
fn paint_and_lights_lie_on_hilly_pavement() {
    let built = on_hills("--max-slope=0.08");
    let mut heights = Vec::new();
    for triangle in built.triangles.iter().filter(|triangle| triangle.is_paint()) {
        for weights in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.5, 0.5, 0.0], [0.34, 0.33, 0.33]] {
            let paint = triangle.mix(weights);
            assert_near(paint.height - built.ground(paint.at).1.height, 0.01, 0.005);
            heights.push(paint.height);
        }
    }
    heights.sort_by(f64::total_cmp);
    assert!(heights.len() > 1000 && heights[heights.len() - 1] - heights[0] > 3.0, "the paint is on a slope");
    let on_mesh: Vec<_> = built.all_lights().filter(|light| built.has_ground(light.at)).collect();
    assert!(on_mesh.len() > 1000);
    on_mesh.iter().for_each(|light| assert_near(light.height, built.ground(light.at).1.height, 0.005));
}

#[test]
fn the_grade_along_each_runway_keeps_to_the_limit() {
    for (options, limit) in [("", 0.02), ("--max-slope=0.005", 0.005), ("--max-slope=0", 0.0002)] {
        let built = on_hills(options);
        let mut steepest: f64 = 0.0;
        for [from, to] in RUNWAYS {
            let (way, length) = ([to[0] - from[0], to[1] - from[1]], (to[0] - from[0]).hypot(to[1] - from[1]));
            for aside in [-20.0, 0.0, 20.0].map(|metres| metres / length) {
                let at =
                    |share: f64| [from[0] + way[0] * share + way[1] * aside, from[1] + way[1] * share - way[0] * aside];
                let heights: Vec<_> =
                    (0..=100).map(|step| built.ground(at(f64::from(step) / 100.0)).1.height).collect();
                steepest =
                    heights.windows(2).map(|pair| (pair[1] - pair[0]).abs() * 100.0 / length).fold(steepest, f64::max);
            }
        }
        assert!(steepest <= limit && (limit < 0.001 || steepest > 0.5 * limit), "{steepest} with {options}");
    }
}

#[test]
fn a_gentle_slope_is_followed_and_a_steep_one_is_cut_to_the_limit() {
    for (slope, grade) in [(0.01, 0.01), (0.08, 0.0196)] {
        let work = Work::new();
        work.terrain("SRTM-1", FIELD, |place| 500.0 + (place.lon - 10.06) * 108_880.0 * slope);
        let built = work.build(FIELD, &[FIELD.runway()], "");
        assert_near(built.ground([0.0, 0.0]).1.height, 500.0, 1.0);
        assert_near(
            (built.ground([500.0, 0.0]).1.height - built.ground([-500.0, 0.0]).1.height) / 1000.0,
            grade,
            0.001,
        );
    }
}

#[test]
fn objects_stand_on_the_airport_or_on_the_terrain_beyond_it() {
    let work = Work::new();
    work.terrain("SRTM-3", FIELD, hills);
    let (near, far) = ([400.0, 25.0], [2000.0, 1500.0]);
    let built = work.build(FIELD, &[FIELD.runway(), FIELD.windsock(near), FIELD.windsock(far)], "");
    let height = |line: &String| line.split(' ').nth(4).unwrap().parse::<f64>().unwrap();
    assert_near(height(&work.objects()[1]), built.ground(near).1.height, 0.06);
    assert_near(height(&work.objects()[2]), hills(FIELD.plane().unproject(far)), 1.5);
}

#[test]
fn the_first_elevation_folder_with_a_grid_supplies_it() {
    let work = Work::new();
    for (folder, height) in [("SRTM-3", 30.0), ("SRTM-30", 300.0), ("One", 1.0), ("Two", 2.0)] {
        work.terrain(folder, FIELD, |_: LonLat| height);
    }
    for (options, height) in [
        ("--dem-path=One", 30.0),
        ("--clear-dem-path --dem-path=Two --dem-path=One", 2.0),
        ("--dem-path=Two --clear-dem-path --dem-path /One", 1.0),
        ("--dem-path=Two --clear-dem-path", 30.48),
    ] {
        assert_near(work.build(FIELD, &[FIELD.runway()], options).ground([0.0, 0.0]).1.height, height, 0.01);
    }
    let said = work.genapts(&[FIELD.usual()], "--clear-dem-path --dem-path=Typo").succeeds().stderr;
    assert!(said.contains("Typo: there is no such") && said.contains("XAAA has no elevation grid"), "{said}");
}

#[test]
fn a_damaged_grid_fails_only_the_airports_that_need_it() {
    let work = Work::new();
    let bucket = work.terrain("SRTM-3", FIELD, hills)[0];
    let grid = bucket.file(&work.path("work/SRTM-3"), "arr.gz");
    work.write(&grid, &std::fs::read(&grid).unwrap()[..500]);
    let airports = [FIELD.usual(), FIELD.neighbour("XBBB", [14_000.0, 0.0]).usual()];
    work.genapts(&airports, "").fails(1, &["airport XAAA", &format!("{bucket}.arr.gz")]);
    assert_eq!(work.ids("work"), ["XBBB"]);
}
