//! The ground returns from an airport to the terrain by banks, inside its boundary and beyond it.

use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;

use super::built::{Built, Triangle, assert_no_crack};
use super::field::{FIELD, Field, PLAIN_END, Work, Xy};
use crate::support::assert_near;

const CONSTRUCT: &str = "tg-construct --work-dir=work --land=all SRTM-3 AirportArea AirportObj";

/// Its runway crosses the border of two tiles, and a second border runs 66 m north of it.
const AT_CORNER: Field = Field::new("XAAA", 10.124, 12.1244);

/// Builds the tiles within 3 km of `field`, and gives them with its airport as one surface, which has no crack.
#[track_caller]
fn scenery(work: &Work, field: Field) -> Built {
    let LonLat { lon, lat } = field.centre;
    let [west, south, east, north] = [lon - 0.03, lat - 0.03, lon + 0.03, lat + 0.03];
    let sides = format!("--min-lon={west} --min-lat={south} --max-lon={east} --max-lat={north}");
    work.line(&format!("{CONSTRUCT} --output-dir=out {sides}")).succeeds();
    let models = work.models("out");
    assert_no_crack(&models);
    Built::read_all(&models, field)
}

/// The airport of these rows in terrain that is `height` at so many metres from its centre.
#[track_caller]
fn set_into(work: &Work, field: Field, height: impl Fn(Xy) -> f64, parts: &[String], options: &str) -> Built {
    work.terrain_in_metres(field, height);
    work.line("terrafit -e 2 -x 3000 work/SRTM-3").succeeds();
    work.genapts(&[field.rows(parts)], options).succeeds();
    scenery(work, field)
}

/// Over 3 m tall, and steeper than 45°.
fn is_wall(triangle: &Triangle) -> bool {
    let [a, b, c] = triangle.corners;
    let rise = |axis: usize| {
        (b.height - a.height) * (c.at[axis] - a.at[axis]) - (c.height - a.height) * (b.at[axis] - a.at[axis])
    };
    let tallness = a.height.max(b.height).max(c.height) - a.height.min(b.height).min(c.height);
    tallness > 3.0 && rise(0).hypot(rise(1)) > 2.0 * triangle.area()
}

#[track_caller]
fn assert_no_wall(built: &Built) {
    let walls: Vec<_> = built.triangles.iter().filter(|triangle| is_wall(triangle)).collect();
    assert!(walls.is_empty(), "{} walls, such as {:?}", walls.len(), walls[0]);
}

#[test]
fn a_bank_is_five_times_as_wide_as_it_is_high_also_in_the_next_tile() {
    for lift in [20.0, -20.0, 90.0] {
        let options = format!("--airport=XAAA --height={}", 300.0 + lift);
        let built = set_into(&Work::new(), AT_CORNER, |_| 300.0, &[AT_CORNER.runway()], &options);
        // The base ends 37 m from the centre line.
        let width = 5.0 * f64::abs(lift);
        for (share, left) in [(0.0, 1.0), (0.25, 0.75), (0.5, 0.5), (1.2, 0.0), (3.0, 0.0)] {
            for side in [-1.0, 1.0] {
                assert_near(built.ground([-200.0, side * (37.0 + share * width)]).1.height, 300.0 + left * lift, 1.2);
            }
        }
        assert_no_wall(&built);
    }
}

#[test]
fn the_ground_inside_a_boundary_returns_to_the_hillside() {
    let (boundary, hillside) = (FIELD.boundary([-700.0, -400.0, 700.0, 400.0]), |[_, north]: Xy| 500.0 + 0.1 * north);
    let work = Work::new();
    let built = set_into(&work, FIELD, hillside, &[FIELD.runway(), boundary, FIELD.windsock([0.0, 300.0])], "");
    for at in [[0.0, 150.0], [0.0, -390.0], [650.0, 300.0], [0.0, 450.0]] {
        assert_near(built.ground(at).1.height, hillside(at), 1.5);
    }
    let [south, north] = [-15.0, 15.0].map(|north| built.ground([0.0, north]).1.height);
    assert!((north - south) / 30.0 < 0.03, "the runway slopes from {south} to {north} m");
    assert_near(work.objects()[1].split(' ').nth(4).unwrap().parse().unwrap(), 530.0, 1.5);
    assert_no_wall(&built);
}

#[test]
fn an_airport_without_any_grid_is_joined_to_the_plain_at_0() {
    let work = Work::new();
    work.genapts(&[AT_CORNER.rows(&[AT_CORNER.runway()])], "").succeeds();
    std::fs::create_dir(work.path("work/SRTM-3")).unwrap();
    let built = scenery(&work, AT_CORNER);
    // It is stated at 100 ft.
    for north in [0.0, 60.0, 67.0, 100.0, 250.0] {
        let right = (30.48 - 0.2 * f64::max(north - 37.0, 0.0)).max(0.0);
        assert_near(built.ground([-200.0, north]).1.height, right, 1.2);
    }
}

#[test]
fn random_airports_on_random_hills_have_no_wall_and_keep_to_the_range_of_the_data() {
    let mut random = fastrand::Rng::with_seed(15);
    for round in 0..6 {
        let mut around = |reach: f64| (2.0 * random.f64() - 1.0) * reach;
        let (east, north, swell, phase) = (around(0.12), around(0.12), around(25.0), around(3.0));
        let height = |at: Xy| {
            let [x, y] = at.map(|metres| metres.clamp(-1500.0, 1500.0));
            800.0 + east * x + north * y + swell * (x / 260.0 + phase).sin() * (y / 210.0).cos()
        };
        let field = AT_CORNER.neighbour("XAAA", [around(400.0), around(400.0)]);
        let end = [around(500.0), 300.0 + around(100.0)];
        let ends = [("03", end.map(|metres| -metres), PLAIN_END), ("21", end, PLAIN_END)];
        let mut parts = vec![field.runway_with("30 1 0 0.25 0 0", ends), field.apron()];
        parts.extend((round % 2 == 0).then(|| field.boundary([-300.0, -500.0, 400.0 + around(300.0), 450.0])));
        let work = Work::new();
        let built = set_into(&work, field, height, &parts, "");
        assert_no_wall(&built);
        let reach = 1500.0 * (east.abs() + north.abs()) + swell.abs() + 1.0;
        let mut corners = built.triangles.iter().flat_map(|triangle| triangle.corners);
        assert!(corners.all(|corner| (corner.height - 800.0).abs() <= reach), "round {round}");

        let tile = Bucket::containing(LonLat::new(10.13, 12.13));
        work.line(&format!("{CONSTRUCT} --output-dir=alone --tile-id={tile}")).succeeds();
        let [alone, together] = ["alone", "out"].map(|folder| work.read(tile.file(folder.as_ref(), "btg.gz")));
        assert!(alone == together, "round {round}");
    }
}

#[test]
fn an_airport_that_moves_takes_its_banks_with_it() {
    let work = Work::new();
    work.genapts(&[AT_CORNER.usual()], "").succeeds();
    let banks = || work.tree("work").into_keys().filter(|path| path.to_str().unwrap().contains("banks-")).count();
    assert_eq!(banks(), 4);
    work.genapts(&[FIELD.usual()], "").succeeds();
    assert_eq!(banks(), 1);
}
