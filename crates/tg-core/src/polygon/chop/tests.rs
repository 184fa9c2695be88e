use std::collections::BTreeSet;

use geo::Area;
use geo_clipper::ClipperInt;

use super::*;
use crate::geodesy::LonLat;

fn chopped(rings: &[&[(f64, f64)]]) -> Vec<(Bucket, Polygon)> {
    let rings = rings.iter().map(|ring| Ring::through(ring.iter().map(|&(lon, lat)| LonLat::new(lon, lat))));
    chop(&Polygon::new("Lake".into(), rings.collect(), Texture::GEOGRAPHIC)).unwrap().collect()
}

/// Square degrees. Also checks that each part is in its bucket, and that directions agree with the hole flags.
fn area(parts: &[(Bucket, Polygon)]) -> f64 {
    let mut total = 0.0;
    for (bucket, part) in parts {
        let [low, high] = bucket.corners();
        assert_eq!(part.texture, Texture::Geographic { centre_lat: bucket.centre().lat });
        for ring in &part.rings {
            let points: Vec<_> = ring.points.iter().map(|point| Point::nearest(point.place)).collect();
            assert!(points.iter().all(|at| (low.x..=high.x).contains(&at.x) && (low.y..=high.y).contains(&at.y)));
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let twice: i128 = edges.map(|(a, b)| i128::from(a.x - b.x) * i128::from(a.y + b.y)).sum();
            assert_eq!(twice.signum(), if ring.is_hole { -1 } else { 1 });
            total += twice as f64 / 2e16;
        }
    }
    total
}

#[track_caller]
fn assert_area(rings: &[&[(f64, f64)]], right: f64) {
    let found = area(&chopped(rings));
    assert!((found - right).abs() < 1e-7, "{found} is not {right}: {rings:?}");
}

fn rectangle(west: f64, south: f64, east: f64, north: f64) -> [(f64, f64); 4] {
    [(west, south), (east, south), (east, north), (west, north)]
}

/// Whether an odd number of the edges of `rings` pass east of `place`.
fn is_inside(rings: impl IntoIterator<Item = Vec<(f64, f64)>>, (x, y): (f64, f64)) -> bool {
    let passes = |&(a, b): &(&(f64, f64), &(f64, f64))| {
        (a.1 > y) != (b.1 > y) && a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0) > x
    };
    let crossings = rings.into_iter().map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)).filter(passes).count());
    crossings.sum::<usize>() % 2 == 1
}

#[test]
fn tangled_rings_keep_their_even_odd_area() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..600 {
        let south = [-0.25, 21.75, -62.25, 75.75, 88.75, -90.0][round % 6];
        // Half of the rounds draw from a coarse grid, so that edges overlap and points fall on borders and corners.
        let steps = if round % 12 < 6 { 8 } else { 1 << 20 };
        let mut offset = || f64::from(random.u32(0..=steps)) / f64::from(steps) / 2.0;
        let rings = [9, 4].map(|points| (0..points).map(|_| (offset() - 0.25, south + offset())).collect::<Vec<_>>());
        let parts = chopped(&[&rings[0], &rings[1]]);
        assert!(area(&parts) <= 0.25);
        for _ in 0..50 {
            let place = (random.f64() / 2.0 - 0.25, south + random.f64() / 2.0);
            let cut = parts.iter().flat_map(|(_, part)| &part.rings);
            let cut = cut.map(|ring| ring.points.iter().map(|point| (point.place.lon, point.place.lat)).collect());
            assert_eq!(is_inside(cut, place), is_inside(rings.clone(), place), "{rings:?} at {place:?}");
        }
    }
}

#[test]
fn each_part_has_the_area_that_clipper_finds_in_its_bucket() {
    let mut random = fastrand::Rng::with_seed(6);
    let spike = |step: i32| {
        let (radius, angle) = (0.05 + 0.4 * random.f64(), f64::from(step).to_radians());
        (10.0 + radius * angle.cos(), 22.0 + radius * angle.sin())
    };
    let star: Vec<_> = (0..360).map(spike).collect();
    let on_grid = |ring: &[(f64, f64)]| {
        let points = ring.iter().map(|&(lon, lat)| Point::nearest(LonLat::new(lon, lat)));
        geo::Polygon::new(points.map(|point| (point.x, point.y)).collect(), Vec::new())
    };
    let parts = chopped(&[&star]);
    assert!(parts.len() > 30);
    for part in parts {
        let bounds = part.0.bounds();
        let window = on_grid(&rectangle(bounds.west, bounds.south, bounds.east, bounds.north));
        let right = geo::MapCoords::map_coords(&ClipperInt::intersection(&on_grid(&star), &window), |at| {
            geo::coord! { x: at.x as f64 / 1e8, y: at.y as f64 / 1e8 }
        });
        assert!((area(&[part]) - right.unsigned_area()).abs() < 1e-8);
    }
}

#[test]
fn neighbours_get_the_same_points_on_a_shared_edge_and_on_a_border() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let (a, b) = ((random.f64() * 0.2, 21.5 + random.f64()), (0.8 + random.f64() * 0.2, 21.5 + random.f64()));
        let points_on_edge = |triangle: [(f64, f64); 3]| {
            let parts = chopped(&[&triangle]);
            let mut found = BTreeSet::new();
            for (bucket, part) in &parts {
                let places = part.rings.iter().flat_map(|ring| &ring.points).map(|point| point.place);
                let on_edge =
                    places.filter(|at| (a.1 + (at.lon - a.0) / (b.0 - a.0) * (b.1 - a.1) - at.lat).abs() < 3e-8);
                found.extend(on_edge.map(|place| (Point::nearest(place), *bucket)));
            }
            found
        };
        let north = points_on_edge([a, b, (0.5, 25.0)]);
        assert_eq!(north, points_on_edge([b, a, (0.4, 19.0)]));
        let distinct: BTreeSet<_> = north.iter().map(|(point, _)| point).collect();
        assert_eq!(north.len(), 2 * distinct.len() - 2, "each cut is in two buckets");
    }
}

#[test]
fn longitude_180_may_be_reached_passed_or_jumped() {
    assert_area(&[&rectangle(179.8, -17.0, 180.0, -16.9)], 0.02);
    assert_area(&[&rectangle(179.8, -17.0, 180.3, -16.9)], 0.05);
    let hole = rectangle(-179.9, -16.98, 179.9, -16.93);
    assert_area(&[&rectangle(179.8, -17.0, -179.7, -16.9), &hole], 0.04);
    assert_area(&[&rectangle(-180.0, 70.0, 180.0, 70.1)], 36.0);
}

#[test]
fn a_very_short_edge_across_180_is_no_parallel() {
    assert_area(&[&rectangle(179.999_98, 70.0, -179.999_98, 70.1)], 4e-6);
    assert_area(&[&[(179.9, 70.0), (180.0, 70.0), (-180.0, 70.000_05)]], 2.5e-6);
}

#[test]
fn a_ring_round_a_pole_encloses_it() {
    for lat in [88.5, -88.5] {
        let ring = |lat: f64| [(-170.0, lat), (-50.0, lat), (70.0, lat)];
        assert_area(&[&ring(lat)], 540.0);
        assert_area(&[&ring(lat), &ring(89.5_f64.copysign(lat))], 360.0);
    }
    assert_area(&[&[(-180.0, -89.0), (0.0, -89.0), (180.0, -89.0), (180.0, -90.0), (-180.0, -90.0)]], 360.0);
}

#[test]
fn a_polygon_that_only_touches_a_bucket_leaves_nothing_in_it() {
    assert_eq!(chopped(&[&rectangle(10.0, 12.0, 10.125, 12.125)]).len(), 1);
    assert!(chopped(&[&[], &[(1.0, 1.0)], &[(0.0, 0.0), (1.0, 1.0), (0.5, 0.5)]]).is_empty());
}

#[test]
fn more_rings_than_a_reader_takes_come_as_several_polygons() {
    let corner = |step: u32| f64::from(step) * 3e-4;
    let squares =
        (0..102_400).map(|n| (corner(n % 320), corner(n / 320))).map(|(x, y)| rectangle(x, y, x + 1e-4, y + 1e-4));
    let squares: Vec<_> = squares.collect();
    let parts = chopped(&squares.iter().map(|square| &square[..]).collect::<Vec<_>>());
    assert!(parts.len() == 2 && parts.iter().all(|(_, part)| part.rings.len() <= 100_000));
    assert!((area(&parts) - 102_400e-8).abs() < 1e-10);
}

#[test]
fn points_off_the_map_are_refused() {
    for (lon, lat) in [(f64::NAN, 0.0), (0.0, 91.0), (450_000.0, 12.0), (0.0, f64::INFINITY)] {
        let ring = Ring::through([LonLat::new(0.0, 0.0), LonLat::new(lon, lat), LonLat::new(1.0, 0.0)]);
        let polygon = Polygon::new("Lake".into(), vec![ring], Texture::GEOGRAPHIC);
        assert!(matches!(chop(&polygon).err(), Some(ShapeError::OffTheMap(_))));
    }
}
