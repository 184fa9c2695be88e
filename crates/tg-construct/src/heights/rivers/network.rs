//! Rivers as a graph: the vertices and sides of their triangles.

use disjoint::DisjointSet;
use serde::{Deserialize, Serialize};
use tg_mesh::Mesh;

use crate::area::Owner;
use crate::geometry::Scale;

/// Square metres. A vertex of slivers still has a height of its own.
const MIN_AREA: f64 = 0.01;

/// What settles the height of a node, if the river does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Hold {
    Free,
    /// A lake, or the next tile.
    Fixed,
    /// The next tile, where the river is known to be higher.
    Inlet,
    Sea,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) height: f64,
    /// Square metres of water that it stands for.
    pub(crate) area: f64,
    pub(crate) hold: Hold,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Link {
    pub(crate) ends: [u32; 2],
    pub(crate) metres: f32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Network {
    pub(crate) nodes: Vec<Node>,
    pub(crate) links: Vec<Link>,
}

impl Network {
    /// The network of `triangles`, and the vertex of each node. `start` gives a vertex's height and hold.
    pub(crate) fn new(
        mesh: &Mesh<Owner>,
        triangles: &[usize],
        scale: Scale,
        start: impl Fn(usize) -> (f64, Hold),
    ) -> (Self, Vec<usize>) {
        let (mut network, mut vertices, mut node_of) = (Self::default(), Vec::new(), vec![None; mesh.points.len()]);
        for &triangle in triangles {
            let (points, Self { nodes, links }) = (mesh.corners(triangle), &mut network);
            let corners = mesh.triangles[triangle].map(|vertex| vertex as usize).map(|vertex| {
                *node_of[vertex].get_or_insert_with(|| {
                    let (height, hold) = start(vertex);
                    vertices.push(vertex);
                    nodes.push(Node { height, area: MIN_AREA, hold });
                    nodes.len() as u32 - 1
                })
            });
            for (side, next) in [(0, 1), (1, 2), (2, 0)] {
                nodes[corners[side] as usize].area += scale.area(points) / 3.0;
                let beyond = || mesh.neighbour(triangle, side).and_then(|beyond| mesh.owners[beyond]);
                if corners[side] < corners[next] || !beyond().is_some_and(|area| area.is_on_river) {
                    let metres = scale.distance(points[side], points[next]) as f32;
                    links.push(Link { ends: [corners[side], corners[next]], metres });
                }
            }
        }
        (network, vertices)
    }

    /// Its connected parts, and for each node its part and its index there.
    pub(crate) fn parts(&self) -> (Vec<Self>, Vec<(usize, u32)>) {
        let mut joined = DisjointSet::with_len(self.nodes.len());
        for &Link { ends: [from, to], .. } in &self.links {
            joined.join(from as usize, to as usize);
        }
        let (mut parts, mut part_of) = (Vec::<Self>::new(), vec![None; self.nodes.len()]);
        let place = |(index, &node): (usize, &Node)| {
            let part = *part_of[joined.root_of(index)].get_or_insert_with(|| {
                parts.push(Self::default());
                parts.len() - 1
            });
            parts[part].nodes.push(node);
            (part, parts[part].nodes.len() as u32 - 1)
        };
        let places: Vec<(usize, u32)> = self.nodes.iter().enumerate().map(place).collect();
        for link in &self.links {
            let [(part, from), (_, to)] = link.ends.map(|end| places[end as usize]);
            parts[part].links.push(Link { ends: [from, to], ..*link });
        }
        (parts, places)
    }
}

/// The links of a network, by node.
pub(super) struct Adjacency {
    starts: Vec<u32>,
    links: Vec<(u32, f32)>,
}

impl Adjacency {
    pub(super) fn new(network: &Network) -> Self {
        let mut starts = vec![0; network.nodes.len() + 1];
        network.links.iter().flat_map(|link| link.ends).for_each(|end| starts[end as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut links = vec![(0, 0.0); 2 * network.links.len()];
        for &Link { ends: [one, other], metres } in &network.links {
            for (from, to) in [(one as usize, other), (other as usize, one)] {
                starts[from] -= 1;
                links[starts[from] as usize] = (to, metres);
            }
        }
        Self { starts, links }
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The neighbours of a node, each with its metres.
    pub(super) fn around(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        let links = &self.links[self.starts[node] as usize..self.starts[node + 1] as usize];
        links.iter().map(|&(next, metres)| (next as usize, metres))
    }
}
