//! Properties of the outlines of random land, checked with `geo` and by brute force.

use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{Area, Centroid, Contains, Line, Polygon, Winding};
use tg_core::geodesy::LonLat;
use tg_core::lattice::Point;

use super::*;

/// Round patches of five classes, with no data and noise, as a function of the pixel.
fn land(seed: u64, [x, y]: [i64; 2]) -> CoverClass {
    let random = |x: i64, y: i64| fastrand::Rng::with_seed(seed << 48 ^ (x as u64) << 24 ^ y as u64);
    let near = (0..9).map(|at| [x.div_euclid(9) + at % 3 - 1, y.div_euclid(9) + at / 3 - 1]).map(|[column, row]| {
        let mut random = random(column, row);
        let [east, south] = [column * 9 + random.i64(0..9) - x, row * 9 + random.i64(0..9) - y];
        (east * east + south * south, [1, 1, 2, 3, 4, NO_DATA][random.usize(..6)])
    });
    let mut noise = random(y, x);
    if noise.u64(..12) < seed % 4 { noise.u16(1..=5) } else { near.min().unwrap().1 }
}

fn outlines_of(bucket: Bucket, pixel: PixelSize, class: impl Fn([i64; 2]) -> CoverClass) -> Outlines {
    let window = CellGrid::new(pixel).window(bucket, sides::MARGIN);
    let [columns, rows] = window.size.map(|cells| cells as i64);
    let around = 2880 * window.grid.per_eighth[0] as i64;
    // Columns count from longitude 0, so that the land runs on across 180.
    let column = |at: i64| (window.corner[0] + at % columns + around / 2).rem_euclid(around);
    let cell = |at: i64| [column(at), window.corner[1] + at / columns];
    outlines(bucket, &window, Classes::Mixed((0..columns * rows).map(|at| class(cell(at))).collect())).0
}

fn random_outlines(seed: u64, bucket: Bucket) -> Outlines {
    let cells_per_pixel = 1 + (seed / 4 % 2) as i64;
    let pixel = PixelSize::Degrees([1.0 / 480.0; 2]);
    outlines_of(bucket, pixel, |cell| land(seed, cell.map(|at| at / cells_per_pixel)))
}

fn edges(polygons: &[Polygon]) -> impl Iterator<Item = Line> {
    polygons
        .iter()
        .flat_map(|polygon| polygon.interiors().iter().chain([polygon.exterior()]))
        .flat_map(|ring| ring.lines())
}

fn ends(edge: Line) -> [Point; 2] {
    [edge.start, edge.end].map(|at| Point::nearest(LonLat::new(at.x, at.y)))
}

const ALL: [CoverClass; 6] = [1, 2, 3, 4, 5, NO_DATA];

#[test]
fn the_classes_fill_the_bucket_share_each_edge_and_never_cross() {
    for seed in 0..8 {
        let bucket = Bucket::containing(LonLat::new(10.0, [0.0, -45.0, 80.0][seed as usize % 3]));
        let outlines = random_outlines(seed, bucket);
        let polygons = Vec::from_iter(ALL.iter().flat_map(|&class| outlines.polygons(&[class])));
        let Bounds { west, south, east, north } = bucket.bounds();
        let area = polygons.iter().map(Polygon::unsigned_area).sum::<f64>();
        assert!(polygons.len() > 20 && (area / ((east - west) * (north - south)) - 1.0).abs() < 1e-9, "seed {seed}");
        for polygon in &polygons {
            let shell = Polygon::new(polygon.exterior().clone(), Vec::new());
            let is_inside = |hole: &geo::LineString| shell.contains(&hole.lines().next().unwrap().centroid());
            assert!(
                shell.exterior().is_ccw() && polygon.interiors().iter().all(|hole| hole.is_cw() && is_inside(hole))
            );
        }

        let directed = BTreeSet::from_iter(edges(&polygons).map(ends));
        assert_eq!(directed.len(), edges(&polygons).count(), "seed {seed}");
        let [low, high] = bucket.corners();
        for &[a, b] in &directed {
            let is_side =
                (a.x == b.x && [low.x, high.x].contains(&a.x)) || (a.y == b.y && [low.y, high.y].contains(&a.y));
            assert_ne!(is_side, directed.contains(&[b, a]), "seed {seed}: {a:?} {b:?}");
        }

        let mut lines = Vec::from_iter(edges(&polygons).filter(|&edge| ends(edge)[0] < ends(edge)[1]));
        lines.sort_by_key(|&edge| ends(edge));
        for (number, &one) in lines.iter().enumerate() {
            for &other in lines[number + 1..].iter().take_while(|other| other.start.x <= one.end.x) {
                let is_joint = |at| [one, other].iter().all(|edge| edge.start == at || edge.end == at);
                match line_intersection(one, other) {
                    None => {}
                    Some(LineIntersection::SinglePoint { intersection, .. }) if is_joint(intersection) => {}
                    Some(_) => panic!("seed {seed}: {one:?} meets {other:?}"),
                }
            }
        }
    }
}

#[test]
fn a_union_of_classes_has_their_area_and_no_inner_borders() {
    let outlines = random_outlines(1, Bucket::containing(LonLat::new(10.0, 0.0)));
    let area = |classes: &[CoverClass]| outlines.polygons(classes).iter().map(Polygon::unsigned_area).sum::<f64>();
    assert!((area(&[1, 3, 4]) / (area(&[1]) + area(&[3]) + area(&[4])) - 1.0).abs() < 1e-9);
    let directed = BTreeSet::from_iter(edges(&outlines.polygons(&[1, 3, 4])).map(ends));
    assert!(directed.len() > 100 && directed.iter().all(|&[a, b]| !directed.contains(&[b, a])));
}

#[test]
fn neighbours_have_the_same_classes_along_their_border() {
    // Across 180, on the equator, and where buckets double in width.
    let pairs = [([179.9, 5.0], [-180.0, 5.0], 0), ([3.0, -0.1], [3.0, 0.0], 1), ([7.2, 21.9], [7.2, 22.0], 1)];
    for (seed, (one, other, across)) in (1..).zip(pairs.into_iter().cycle().take(9)) {
        let [one, other] = [one, other].map(|[lon, lat]| Bucket::containing(LonLat::new(lon, lat)));
        let coordinates = |point: Point| [point.x, point.y];
        let [low, high] = one.corners().map(|corner| coordinates(corner)[1 - across]);
        let spans = |bucket: Bucket, corner: usize| {
            let (outlines, border) = (random_outlines(seed, bucket), coordinates(bucket.corners()[corner])[across]);
            let mut spans = BTreeSet::new();
            for class in ALL {
                for [a, b] in edges(&outlines.polygons(&[class])).map(|edge| ends(edge).map(coordinates)) {
                    let [a, b] = [a, b].map(|at| (at[across] == border).then(|| at[1 - across].clamp(low, high)));
                    spans.extend(a.zip(b).filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b), class)));
                }
            }
            spans
        };
        let found = spans(one, 1);
        assert!(found.len() > 3);
        assert_eq!(found, spans(other, 0), "seed {seed}");
    }
}

#[test]
fn single_pixels_vanish_and_a_scattered_class_keeps_its_area() {
    // Class 2 is single pixels, and class 3 patches of 3 by 3, each a third of the smallest that is no speck.
    let class = |[x, y]: [i64; 2]| match [x % 20, y % 20] {
        [3, 3] => 2,
        [10..13, 10..13] => 3,
        _ => 1,
    };
    let outlines =
        outlines_of(Bucket::containing(LonLat::new(0.0, 0.0)), PixelSize::Degrees([1.0 / 12_000.0; 2]), class);
    let scattered = outlines.polygons(&[3]);
    let share = scattered.iter().map(Polygon::unsigned_area).sum::<f64>() * 64.0;
    assert!(outlines.polygons(&[2]).is_empty());
    assert!((share / (9.0 / 400.0) - 1.0).abs() < 0.06 && scattered.len() < 75 * 75 / 2, "{share} {}", scattered.len());
}
