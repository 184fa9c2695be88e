//! From an overlay to its outline: hidden edges go, and so do the vertices that only they made.

use rustc_hash::FxHashSet;

use super::{Edge, Outline, Overlay};

/// The visible edges that meet at a vertex.
#[derive(Clone, Copy, Default)]
struct Junction {
    edge_count: u32,
    /// The first two.
    edges: [u32; 2],
    /// The input segment that the first lies on.
    segment: Option<u32>,
    /// Whether a shape has a corner here, or the edges lie on different segments.
    is_corner: bool,
}

impl Junction {
    /// Whether it only splits one straight segment, and so can be dropped.
    fn is_redundant(&self) -> bool {
        self.edge_count == 2 && !self.is_corner
    }
}

impl<Owner: Copy + Eq> Overlay<Owner> {
    /// The edges that have different owners on their two sides.
    ///
    /// A shape's own vertices stay wherever its side shows, even on a straight line.
    pub fn outline(&self) -> Outline<Owner> {
        let (pieces, junctions) = self.visible_edges();
        let is_redundant = |vertex: u32| junctions[vertex as usize].is_redundant();
        let (mut edges, mut joined) = (Vec::with_capacity(pieces.len()), FxHashSet::default());
        let unordered = |[from, to]: [u32; 2]| [from.min(to), from.max(to)];
        for piece in pieces.iter().filter(|piece| !piece.ends.into_iter().any(is_redundant)) {
            edges.push(*piece);
            joined.insert(unordered(piece.ends));
        }
        // Snap rounding leaves no vertex between a segment and its pieces, so a straight edge in their place
        // crosses nothing. It may coincide with another, though; then the pieces stay.
        let mut is_used = vec![false; pieces.len()];
        let mut run = Vec::new();
        for first in 0..pieces.len() {
            if is_used[first] || is_redundant(pieces[first].ends[0]) == is_redundant(pieces[first].ends[1]) {
                continue;
            }
            let start = pieces[first].starting_at(pieces[first].ends[usize::from(is_redundant(pieces[first].ends[0]))]);
            let (mut index, mut at) = (first, start.ends[0]);
            loop {
                is_used[index] = true;
                run.push(pieces[index]);
                at = pieces[index].starting_at(at).ends[1];
                if !is_redundant(at) {
                    break;
                }
                let [one, other] = junctions[at as usize].edges.map(|edge| edge as usize);
                index = if one == index { other } else { one };
            }
            let straight = Edge { ends: [start.ends[0], at], ..start };
            edges.extend_from_slice(if joined.insert(unordered(straight.ends)) {
                std::slice::from_ref(&straight)
            } else {
                &run
            });
            run.clear();
        }
        Outline::new(&self.mesh.points, edges, self.outside)
    }

    fn visible_edges(&self) -> (Vec<Edge<Owner>>, Vec<Junction>) {
        let (mut edges, mut junctions) = (Vec::new(), vec![Junction::default(); self.mesh.points.len()]);
        for (triangle, &left) in self.mesh.owners.iter().enumerate() {
            for side in 0..3 {
                let right = match self.mesh.neighbour(triangle, side) {
                    Some(neighbour) if neighbour < triangle => continue,
                    Some(neighbour) => self.mesh.owners[neighbour],
                    None => self.outside,
                };
                if left == right {
                    continue;
                }
                let ends = self.mesh.side(triangle, side);
                let arranged = self.side_edges[triangle][side].map(|edge| &self.arrangement.edges[edge.get()]);
                let segment = arranged.map(|edge| edge.segment);
                for end in ends {
                    let junction = &mut junctions[end as usize];
                    junction.is_corner |= arranged
                        .is_none_or(|edge| edge.is_segment_end[usize::from(edge.ends[1] == end)])
                        || (junction.edge_count > 0 && junction.segment != segment);
                    junction.edges[usize::from(junction.edge_count > 0)] = edges.len() as u32;
                    (junction.edge_count, junction.segment) = (junction.edge_count + 1, segment);
                }
                edges.push(Edge { ends, left, right });
            }
        }
        (edges, junctions)
    }
}
