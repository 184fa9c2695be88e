use std::collections::BTreeSet;

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::predicates::{is_in_circle, orientation};
use super::*;

/// Random points and edges among them that do not cross, with spade's triangulation of both.
fn random_case(random: &mut fastrand::Rng, size: i64) -> (Vec<Point>, Vec<[u32; 2]>, BTreeSet<[u32; 3]>) {
    let points = (0..random.usize(3..150)).map(|_| Point::new(random.i64(0..=size), random.i64(0..=size)));
    let mut points = Vec::from_iter(BTreeSet::from_iter(points));
    random.shuffle(&mut points);
    let mut peer = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let vertices = Vec::from_iter(points.iter().map(|at| peer.insert(Point2::new(at.x as f64, at.y as f64)).unwrap()));
    for _ in 0..random.usize(0..60) {
        peer.try_add_constraint(random.choice(&vertices).copied().unwrap(), random.choice(&vertices).copied().unwrap());
    }
    let edges = peer.undirected_edges().filter(|edge| edge.is_constraint_edge());
    let edges = edges.map(|edge| edge.vertices().map(|end| end.index() as u32)).collect();
    let triangles = peer.inner_faces().map(|face| sorted(face.vertices().map(|corner| corner.index() as u32)));
    (points, edges, triangles.collect())
}

fn sorted(mut corners: [u32; 3]) -> [u32; 3] {
    corners.sort_unstable();
    corners
}

fn triangulated(points: &[Point], edges: &[[u32; 2]]) -> (Mesh<()>, Vec<SideEdges>) {
    let mut cdt = Cdt::new(points, 0).unwrap();
    cdt.constrain(edges.iter().copied()).unwrap();
    cdt.into_mesh(|_, _| (), ())
}

/// On a large grid no four points lie on a circle, so there is only one right answer.
#[test]
fn the_triangles_are_those_of_spade() {
    let mut random = fastrand::Rng::with_seed(21);
    for round in 0..300 {
        let (points, edges, expected) = random_case(&mut random, i32::MAX.into());
        let (mesh, _) = triangulated(&points, &edges);
        assert_eq!(BTreeSet::from_iter(mesh.triangles.into_iter().map(sorted)), expected, "round {round}");
    }
}

#[test]
fn on_a_crowded_grid_every_side_is_an_edge_or_delaunay() {
    let mut random = fastrand::Rng::with_seed(22);
    for round in 0..1500 {
        let (points, edges, expected) = random_case(&mut random, [2, 5, 12, 40][round % 4]);
        let (mesh, side_edges) = triangulated(&points, &edges);
        assert_eq!(mesh.triangles.len(), expected.len(), "round {round}");
        let mut found = BTreeSet::new();
        for (triangle, side) in (0..expected.len()).flat_map(|triangle| (0..3).map(move |side| (triangle, side))) {
            let ([a, b, c], [from, to]) = (mesh.corners(triangle), mesh.side(triangle, side));
            assert!(orientation(a, b, c) > 0, "round {round}");
            let beyond = mesh.neighbour(triangle, side);
            assert!(beyond.is_none_or(|next| (0..3).any(|side| mesh.side(next, side) == [to, from])), "round {round}");
            match side_edges[triangle][side].map(EdgeIndex::get) {
                Some(edge) => found.extend([[from, to], [to, from]].contains(&edges[edge]).then_some(edge)),
                None => {
                    assert!(beyond.iter().flat_map(|&next| mesh.corners(next)).all(|at| !is_in_circle([a, b, c], at)))
                }
            }
        }
        assert!(expected.is_empty() || found.len() == edges.len(), "round {round}");
    }
}

#[test]
fn edges_that_cross_or_pass_a_vertex_are_refused() {
    let points = [(0, 0), (10, 0), (10, 10), (0, 10), (20, 0)].map(|(x, y)| Point::new(x, y));
    for edges in [&[[0, 2], [1, 3]][..], &[[0, 4]]] {
        let constrained = Cdt::new(&points, 0).unwrap().constrain(edges.iter().copied());
        assert!(matches!(constrained, Err(MeshError::Tangled)));
    }
}
