use std::f64::consts::TAU;

use tg_core::geodesy::LonLat;

use super::*;

fn points(places: &[(f64, f64)]) -> Vec<Point> {
    places.iter().map(|&(lon, lat)| Point::nearest(LonLat::new(lon, lat))).collect()
}

fn is_inside(rings: &[Vec<Point>], [x, y]: [f64; 2]) -> bool {
    let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let crosses = |(a, b): &(&Point, &Point)| {
        let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(|part| part as f64);
        (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
    };
    edges.filter(crosses).count() % 2 == 1
}

fn role_at(coastline: &Coastline, lon: f64, lat: f64) -> Option<Role> {
    let sides = sides(coastline, Bucket::containing(LonLat::new(lon, lat)));
    let mut roles = sides.iter().filter(|(_, rings)| is_inside(rings, [lon * 1e8, lat * 1e8])).map(|side| side.0);
    let role = roles.next();
    assert_eq!(roles.next(), None);
    role
}

/// Half of the islands have their vertices on a coarse grid, so that many lie on the sides and corners of buckets.
#[test]
fn an_island_in_shuffled_pieces_is_land_in_every_bucket() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..60 {
        let step = if round % 2 == 0 { 1e-7 } else { 0.125 / 4.0 };
        let corner = |index: u32| {
            let (angle, radius) = (f64::from(index) / 12.0 * TAU, 0.15 + 0.2 * random.f64());
            let [lon, lat] = [10.0 + radius * angle.cos(), 12.0 + radius * angle.sin()];
            ((lon / step).round() * step, (lat / step).round() * step)
        };
        let island = points(&Vec::from_iter((0..12).map(corner)));
        let mut ways: Vec<Vec<Point>> =
            (0..4).map(|way| (0..4).map(|at| island[(way * 3 + at) % 12]).collect()).collect();
        ways.push(ways[0].clone());
        random.shuffle(&mut ways);
        let coastline = Coastline::new(ways);
        for _ in 0..40 {
            let (lon, lat) = (9.6 + 0.8 * random.f64(), 11.6 + 0.8 * random.f64());
            let is_land = is_inside(std::slice::from_ref(&island), [lon * 1e8, lat * 1e8]);
            let right = if is_land { Role::Coastline } else { Role::Offshore };
            assert_eq!(role_at(&coastline, lon, lat), Some(right), "round {round}: {lon} {lat}");
            assert!(!is_land || coastline.buckets().contains(&Bucket::containing(LonLat::new(lon, lat))));
        }
    }
}

#[test]
fn sides_are_certain_beside_a_coast_and_not_past_its_ends() {
    let eastward = Coastline::new(vec![points(&[(10.04, 12.06), (10.06, 12.061), (10.08, 12.06)])]);
    assert_eq!(role_at(&eastward, 10.0601, 12.0612), Some(Role::Coastline));
    assert_eq!(role_at(&eastward, 10.0601, 12.0608), Some(Role::Offshore));
    assert_eq!(role_at(&eastward, 10.1101, 12.0701), Some(Role::Inland));
    assert_eq!(role_at(&eastward, 10.1101, 12.0401), None);
}

#[test]
fn small_faults_are_mended() {
    let island = |west: f64| [(west, 12.02), (west + 0.02, 12.02), (west + 0.02, 12.04), (west, 12.04), (west, 12.02)];
    let [with_gap, with_reversed_way, mut clockwise] = [10.01, 10.04, 10.07].map(|west| points(&island(west)));
    clockwise.reverse();
    let coastline = Coastline::new(vec![
        [&with_gap[..4], &points(&[(10.01, 12.0204)])].concat(),
        with_reversed_way[..4].to_vec(),
        vec![with_reversed_way[0], with_reversed_way[3]],
        clockwise,
    ]);
    for west in [10.01, 10.04, 10.07] {
        assert_eq!(role_at(&coastline, west + 0.001, 12.0201), Some(Role::Coastline));
        assert_eq!(role_at(&coastline, west - 0.001, 12.0201), Some(Role::Offshore));
    }
    assert_eq!((coastline.turned.len(), coastline.inland_seas.len()), (2, 0));
}
