//! Removing T-junctions with meshes that cannot be changed.
//!
//! Where a road meets an airport, or a field meets existing scenery, the terrain has a vertex in the middle of an edge
//! that the other mesh draws in one piece. That would show as a crack. So the vertex is moved a little into the
//! terrain, and thin triangles fill the gap between it and the edge.

use std::collections::BTreeMap;

use tg_core::lattice::Point;
use tg_mesh::Mesh;

use crate::area::{Area, Owner, drawn};
use crate::geometry::{Offset, Scale, twice_area};
use crate::heights::ON_EDGE;

/// Metres by which a vertex is moved: the first of these that flips none of its triangles.
const SETBACKS: [f64; 5] = [0.25, 0.1, 0.04, 0.015, 0.005];

/// Moves the vertices that `is_t_junction` marks, and gives the triangles that fill the gaps.
pub(super) fn remove(mesh: &mut Mesh<Owner>, is_t_junction: &[bool], scale: Scale) -> Vec<([u32; 3], Area)> {
    let is_junction = |vertex: u32| is_t_junction[vertex as usize];
    let mut triangles_at: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    // The open sides that start or end at a T-junction, with the ground to their left.
    let (mut entries, mut onward) = (Vec::new(), BTreeMap::new());
    for triangle in (0..mesh.triangles.len()).filter(|&triangle| mesh.triangles[triangle].into_iter().any(is_junction))
    {
        let Some(area) = drawn(mesh.owners[triangle]) else { continue };
        for side in 0..3 {
            let [from, to] = mesh.side(triangle, side);
            let is_open = mesh.neighbour(triangle, side).is_none_or(|next| drawn(mesh.owners[next]).is_none());
            if is_junction(from) {
                triangles_at.entry(from).or_default().push(triangle);
                onward.extend(is_open.then_some((from, (to, area))));
            } else if is_open && is_junction(to) {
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
        if !is_junction(end) && middle.iter().all(is_on_edge) {
            for (vertex, _) in middle {
                move_inward(mesh, *vertex as usize, &triangles_at[vertex], edge, scale);
            }
            fill(&mesh.points, start, &chain, &mut fillers);
        }
    }
    fillers
}

fn move_inward(mesh: &mut Mesh<Owner>, vertex: usize, triangles: &[usize], [start, end]: [Point; 2], scale: Scale) {
    let (home, along) = (mesh.points[vertex], scale.offset(start, end));
    for metres in SETBACKS {
        let factor = metres / along.length();
        mesh.points[vertex] = scale.moved(home, Offset(-along.1 * factor, along.0 * factor));
        if triangles.iter().all(|&triangle| twice_area(mesh.corners(triangle)) > 0) {
            return;
        }
    }
    mesh.points[vertex] = home;
}

/// Triangulates between the chain and the straight edge from `start` to its end, by clipping ears.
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
