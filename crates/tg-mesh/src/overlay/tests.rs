use std::collections::{BTreeSet, HashMap};

use tg_core::lattice::Point;

use super::*;

fn ring(corners: &[(i64, i64)]) -> Vec<Point> {
    corners.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

fn square(low: i64, high: i64) -> Vec<Point> {
    ring(&[(low, low), (high, low), (high, high), (low, high)])
}

fn shapes_of(rings: &[Vec<Point>]) -> Shapes {
    let mut shapes = Shapes::default();
    for ring in rings {
        shapes.push([ring.iter().copied()]);
    }
    shapes
}

/// The earliest shape wins.
fn meshed(rings: &[Vec<Point>], nodes: &[Point]) -> Mesh<Option<usize>> {
    let shapes = shapes_of(rings);
    let overlay = Overlay::without_hidden_edges(&shapes, |cover| cover.first().copied()).unwrap();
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

#[test]
fn hidden_edges_are_triangulated_only_on_request() {
    let (shapes, owner) = (shapes_of(&[square(0, 100), square(40, 60)]), |cover: &[usize]| cover.first().copied());
    assert_eq!(Overlay::new(&shapes, owner).unwrap().mesh().triangles.len(), 10);
    assert_eq!(Overlay::without_hidden_edges(&shapes, owner).unwrap().mesh().triangles.len(), 2);
}

/// Squares and diamonds that touch nothing, within each other and with their corners in one row.
#[test]
fn islands_lie_in_the_shapes_that_surround_them() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..300 {
        let mut rings = Vec::new();
        for (x, y) in (0..9).map(|cell| (cell % 3 * 100, cell / 3 * 100)) {
            for size in [1, 3, 9, 27].into_iter().filter(|_| random.bool()) {
                let corners = [(-size, 0), (0, -size), (size, 0), (0, size)];
                let is_square = (x + y) / 100 % 2 == size % 4 / 2;
                let turned = |(east, north)| if is_square { (east - north, east + north) } else { (east, north) };
                rings.push(ring(&corners.map(turned).map(|(east, north)| (10 * (x + east), 10 * (y + north)))));
            }
        }
        rings.extend(random.bool().then(|| square(-500, 2500)));
        let overlay = Overlay::new(&shapes_of(&rings), |cover| cover.iter().map(|shape| 1_u64 << shape).sum()).unwrap();
        for (triangle, &owner) in overlay.mesh().owners.iter().enumerate() {
            let corners = overlay.mesh().corners(triangle);
            let holds = |ring: &[Point]| {
                (0..4).all(|side| {
                    corners.iter().all(|&corner| twice_area([ring[side], ring[(side + 1) % 4], corner]) >= 0)
                })
            };
            let covering = rings.iter().enumerate().filter(|(_, ring)| holds(ring));
            assert_eq!(covering.map(|(shape, _)| 1 << shape).sum::<u64>(), owner);
        }
    }
}

#[test]
fn the_outline_is_the_same_with_and_without_triangles() {
    let mut random = fastrand::Rng::with_seed(13);
    let sides = |outline: Outline<Option<usize>>| -> BTreeSet<_> {
        let sides = outline.edges().iter().flat_map(|edge| {
            let [from, to] = edge.ends.map(|end| outline.points()[end as usize]);
            [(from, to, edge.left), (to, from, edge.right)]
        });
        sides.collect()
    };
    for _ in 0..100 {
        let (shapes, owner) =
            (shapes_of(&random_rings(&mut random, 1 << 30)), |cover: &[usize]| cover.first().copied());
        let with_triangles = Overlay::new(&shapes, owner).unwrap().outline();
        assert_eq!(sides(with_triangles), sides(Outline::new(&shapes, owner).unwrap()));
    }
}
