use std::collections::HashMap;

use tg_core::lattice::Point;

use super::*;

fn ring(corners: &[(i64, i64)]) -> Vec<Point> {
    corners.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

fn square(low: i64, high: i64) -> Vec<Point> {
    ring(&[(low, low), (high, low), (high, high), (low, high)])
}

/// The earliest shape wins.
fn meshed(rings: &[Vec<Point>], nodes: &[Point]) -> Mesh<Option<usize>> {
    let mut shapes = Shapes::default();
    for ring in rings {
        shapes.push([ring.iter().copied()]);
    }
    let overlay = Overlay::new(&shapes, |cover| cover.first().copied()).unwrap();
    overlay.outline().triangulate(nodes, 2, |_, _| true).unwrap()
}

fn twice_area([a, b, c]: [Point; 3]) -> i64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

fn area_of(mesh: &Mesh<Option<usize>>, owner: usize) -> i64 {
    let owned = (0..mesh.triangles.len()).filter(|&triangle| mesh.owners[triangle] == Some(owner));
    owned.map(|triangle| twice_area(mesh.corners(triangle))).sum::<i64>() / 2
}

fn random_rings(random: &mut fastrand::Rng, size: i64) -> Vec<Vec<Point>> {
    let mut rings: Vec<Vec<Point>> = (0..random.u8(1..14))
        .map(|_| (0..random.u8(3..9)).map(|_| Point::new(random.i64(0..=size), random.i64(0..=size))).collect())
        .collect();
    rings.push(square(0, size));
    rings
}

#[test]
fn the_earlier_shape_takes_the_overlap() {
    let mesh = meshed(&[square(0, 100), square(50, 200)], &[]);
    assert_eq!((area_of(&mesh, 0), area_of(&mesh, 1)), (10_000, 20_000));
}

#[test]
fn a_hidden_shape_leaves_no_vertex_where_it_crossed() {
    let mut shapes = Shapes::default();
    shapes.push([ring(&[(0, 0), (1000, 371), (0, 777)])]);
    shapes.push([ring(&[(400, -100), (450, -100), (431, 900)])]);
    let outline = Overlay::new(&shapes, |cover| cover.contains(&0)).unwrap().outline();
    let mut points = outline.points().to_vec();
    points.sort();
    assert_eq!(points, ring(&[(0, 0), (0, 777), (1000, 371)]));
}

#[test]
fn nodes_keep_clear_of_edges_and_of_the_outside() {
    let mesh = meshed(&[square(0, 100)], &ring(&[(50, 50), (1, 40), (100, 7), (0, 0), (150, 50)]));
    assert_eq!((mesh.points[4..].to_vec(), mesh.triangles.len()), (ring(&[(50, 50)]), 4));
}

#[test]
fn nothing_and_a_bare_line_give_no_triangles() {
    assert!(meshed(&[], &[]).triangles.is_empty());
    assert!(meshed(&[ring(&[(0, 0), (5, 5), (9, 9)])], &[]).triangles.is_empty());
}

/// Small grids make nearly every crossing a degenerate one.
#[test]
fn any_tangle_fills_its_square_without_gap_or_overlap() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..1200 {
        let size = [4, 9, 30, 200, 10_000, (1 << 31) - 1][round % 6];
        let nodes: Vec<_> = (0..10).map(|_| Point::new(random.i64(0..size), random.i64(0..size))).collect();
        let mesh = meshed(&random_rings(&mut random, size), &nodes);
        let areas = (0..mesh.triangles.len()).map(|triangle| twice_area(mesh.corners(triangle)));
        assert!(areas.clone().all(|area| area > 0), "round {round}");
        assert_eq!(areas.sum::<i64>(), 2 * size * size, "round {round}");

        let sides = (0..mesh.triangles.len()).flat_map(|triangle| (0..3).map(move |side| (triangle, side)));
        let left_of: HashMap<_, _> =
            sides.clone().map(|(triangle, side)| (mesh.side(triangle, side), triangle)).collect();
        for (triangle, side) in sides {
            let [from, to] = mesh.side(triangle, side);
            assert_eq!(mesh.neighbour(triangle, side), left_of.get(&[to, from]).copied(), "round {round}");
        }
    }
}

#[test]
fn owners_agree_with_counting_crossings() {
    let surrounds = |ring: &[Point], x: f64, y: f64| {
        let sides =
            ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| [a.x, a.y, b.x, b.y].map(|value| value as f64));
        sides.filter(|&[ax, ay, bx, by]| (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)).count() % 2
            == 1
    };
    let (mut random, size) = (fastrand::Rng::with_seed(7), 100_000_000);
    for _ in 0..100 {
        let rings = random_rings(&mut random, size);
        let mesh = meshed(&rings, &[]);
        // The middle of a large triangle is further from its sides than rounding moves them.
        for triangle in (0..mesh.triangles.len()).filter(|&triangle| twice_area(mesh.corners(triangle)) > 100 * size) {
            let [a, b, c] = mesh.corners(triangle);
            let (x, y) = ((a.x + b.x + c.x) as f64 / 3.0, (a.y + b.y + c.y) as f64 / 3.0);
            assert_eq!(mesh.owners[triangle], rings.iter().position(|ring| surrounds(ring, x, y)));
        }
    }
}

/// Points on one circle can be joined in many ways, and clusters far apart are where a sweep would lose its order.
#[test]
fn the_same_shapes_always_give_the_same_triangles() {
    let mut random = fastrand::Rng::with_seed(11);
    let rings: Vec<_> = (0..400).map(|_| random.i64(0..40).pow(3)).map(|low| square(low, low + 7)).collect();
    let first = meshed(&rings, &[]);
    assert!((0..5).all(|_| meshed(&rings, &[]).triangles == first.triangles));
}
