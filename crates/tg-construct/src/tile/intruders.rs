//! Keeping another mesh's edges whole.
//!
//! Where a road meets an airport, or a field meets existing scenery, the terrain has a vertex in the middle of an edge
//! that the other mesh draws in one piece. That is a crack. So the vertex steps back a little, and thin triangles fill
//! the room between it and the edge.

use std::collections::BTreeMap;

use tg_core::lattice::Point;
use tg_mesh::Mesh;

use super::terrain::drawn;
use crate::layout::{Area, ON_EDGE, Owner};
use crate::scale::{Offset, Scale, twice_area};

/// Metres that a vertex steps back: the first of these that turns none of its triangles over.
const STEPS: [f64; 5] = [0.25, 0.1, 0.04, 0.015, 0.005];

/// Moves the vertices that `is_intruder` marks, and gives the triangles that fill the room.
pub(super) fn move_aside(mesh: &mut Mesh<Owner>, is_intruder: &[bool], scale: Scale) -> Vec<([u32; 3], Area)> {
    let intrudes = |vertex: u32| is_intruder[vertex as usize];
    let mut triangles_at: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    // The open sides that start or end at an intruder, with the ground to their left.
    let (mut entries, mut onward) = (Vec::new(), BTreeMap::new());
    for triangle in (0..mesh.triangles.len()).filter(|&triangle| mesh.triangles[triangle].into_iter().any(intrudes)) {
        let Some(area) = drawn(mesh.owners[triangle]) else { continue };
        for side in 0..3 {
            let [from, to] = mesh.side(triangle, side);
            let is_open = mesh.neighbour(triangle, side).is_none_or(|next| drawn(mesh.owners[next]).is_none());
            if intrudes(from) {
                triangles_at.entry(from).or_default().push(triangle);
                onward.extend(is_open.then_some((from, (to, area))));
            } else if is_open && intrudes(to) {
                entries.push((from, to, area));
            }
        }
    }

    let mut fillers = Vec::new();
    for (start, first, area) in entries {
        // Each vertex after the start, with the area beside the side that leads to it.
        let chain: Vec<(u32, Area)> =
            std::iter::successors(Some((first, area)), |(vertex, _)| onward.remove(vertex)).collect();
        let Some((&(end, _), middle)) = chain.split_last() else { continue };
        let edge = [start, end].map(|vertex| mesh.points[vertex as usize]);
        let is_on_edge =
            |&(vertex, _): &(u32, Area)| scale.beside(edge, mesh.points[vertex as usize]).1.abs() <= ON_EDGE;
        // A chain that bends is where two airports overlap, and follows the edges of both.
        if !intrudes(end) && middle.iter().all(is_on_edge) {
            for (vertex, _) in middle {
                step_back(mesh, *vertex as usize, &triangles_at[vertex], edge, scale);
            }
            fill(&mesh.points, start, &chain, &mut fillers);
        }
    }
    fillers
}

fn step_back(mesh: &mut Mesh<Owner>, vertex: usize, triangles: &[usize], [start, end]: [Point; 2], scale: Scale) {
    let (home, along) = (mesh.points[vertex], scale.offset(start, end));
    for metres in STEPS {
        let factor = metres / along.length();
        mesh.points[vertex] = scale.moved(home, Offset(-along.1 * factor, along.0 * factor));
        if triangles.iter().all(|&triangle| twice_area(mesh.corners(triangle)) > 0) {
            return;
        }
    }
    mesh.points[vertex] = home;
}

/// Triangulates between the chain and the straight edge from `start` to its end, cutting off each corner that bulges.
fn fill(points: &[Point], start: u32, chain: &[(u32, Area)], fillers: &mut Vec<([u32; 3], Area)>) {
    let mut open = vec![start];
    for (index, &(vertex, area)) in chain.iter().enumerate() {
        while let [.., before, corner] = open[..] {
            let triangle = [before, vertex, corner];
            if twice_area(triangle.map(|vertex| points[vertex as usize])) <= 0 && index + 1 < chain.len() {
                break;
            }
            fillers.push((triangle, area));
            open.pop();
        }
        open.push(vertex);
    }
}
