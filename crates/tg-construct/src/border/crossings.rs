//! The heights at which rivers cross a border.
//!
//! Each tile keeps the last stretch of every river that reaches its perimeter. The tiles that share a side join those
//! stretches and make them run downhill as one, so a hump on the border goes like any other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tg_core::bucket::Bucket;
use tg_mesh::Mesh;

use crate::area::Owner;
use crate::geometry::{Along, Perimeter};
use crate::heights::rivers::{self, Hold, Link, Network, Shift};

/// Metres by which a reach lies above a crossing, on average, if it is sure to flow there.
const SURE_FALL: f64 = 0.5;

/// A connected stretch of river near the perimeter.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reach {
    network: Network,
    /// Its nodes on the perimeter.
    crossings: Vec<(Along, u32)>,
}

impl Reach {
    /// Those among `triangles` that touch the perimeter.
    pub(super) fn all(perimeter: &Perimeter, mesh: &Mesh<Owner>, triangles: &[usize], heights: &[f64]) -> Vec<Self> {
        let (network, vertices) =
            Network::new(mesh, triangles, perimeter.scale(), |vertex| (heights[vertex], Hold::Free));
        let (parts, places) = network.parts();
        let mut reaches: Vec<Self> = parts.into_iter().map(|network| Self { network, crossings: Vec::new() }).collect();
        for (vertex, (part, node)) in vertices.into_iter().zip(places) {
            reaches[part].crossings.extend(perimeter.along(mesh.points[vertex]).map(|along| (along, node)));
        }
        reaches.retain(|reach| !reach.crossings.is_empty());
        reaches
    }
}

/// The rivers on a stretch of border that some tiles share.
pub(super) struct Crossings {
    /// That of the first tile. All places and distances are taken in it.
    perimeter: Perimeter,
    shifts: BTreeMap<Along, Shift>,
    /// The tile that the water comes from, where that is clear.
    sources: BTreeMap<Along, Bucket>,
}

impl Crossings {
    pub(super) fn new(first: Perimeter, tiles: &[(Perimeter, &[Reach])]) -> Self {
        let (mut joined, mut shared) = (Network::default(), BTreeMap::<Along, u32>::new());
        let mut parts = Vec::new();
        for (perimeter, reaches) in tiles {
            let on_all = |&(along, node): &(Along, u32)| {
                let point = perimeter.point(along);
                let is_shared = tiles.iter().all(|(other, _)| other.along_wrapped(point).is_some());
                first.along_wrapped(point).filter(|_| is_shared).map(|along| (node, along))
            };
            for Reach { network, crossings } in *reaches {
                let crossings: BTreeMap<u32, Along> = crossings.iter().filter_map(on_all).collect();
                if !crossings.is_empty() {
                    parts.push((perimeter.bucket, join(&mut joined, &mut shared, network, &crossings), crossings));
                }
            }
        }
        let heights = rivers::descending(&joined);
        let mut sources = BTreeMap::new();
        for (bucket, nodes, crossings) in parts {
            let mean = nodes.iter().map(|&node| heights[node as usize]).sum::<f64>() / nodes.len() as f64;
            let fed = crossings.into_values().filter(|along| mean - heights[shared[along] as usize] > SURE_FALL);
            sources.extend(fed.map(|along| (along, bucket)));
        }
        let shift = |node: usize| Shift { metres: heights[node] - joined.nodes[node].height, water: heights[node] };
        let shifts = shared.into_iter().map(|(along, node)| (along, shift(node as usize))).collect();
        Self { perimeter: first, shifts, sources }
    }

    pub(super) fn source(&self, along: Along) -> Option<Bucket> {
        self.sources.get(&along).copied()
    }

    /// The height at a place on the first tile's perimeter, where the ground is at `ground`.
    pub(super) fn height(&self, along: Along, ground: f64) -> f64 {
        if let Some(shift) = self.shifts.get(&along) {
            return shift.water;
        }
        let (scale, point) = (self.perimeter.scale(), self.perimeter.point(along));
        let nearest = self.shifts.range(..along).next_back().into_iter().chain(self.shifts.range(along..).next());
        let stronger = |own: Shift, (&there, &shift): (&Along, &Shift)| {
            own.or_faded(shift, scale.distance(point, self.perimeter.point(there)))
        };
        nearest.fold(Shift::default(), stronger).applied(ground)
    }
}

/// Adds `network` to `joined`, and gives its nodes' indices there. At its `crossings` they merge with the `shared` ones.
fn join(
    joined: &mut Network,
    shared: &mut BTreeMap<Along, u32>,
    network: &Network,
    crossings: &BTreeMap<u32, Along>,
) -> Vec<u32> {
    let mut indices = Vec::with_capacity(network.nodes.len());
    for (index, node) in (0..).zip(&network.nodes) {
        let next = joined.nodes.len() as u32;
        let merged = crossings.get(&index).map_or(next, |&along| *shared.entry(along).or_insert(next));
        match joined.nodes.get_mut(merged as usize) {
            Some(known) => (known.height, known.area) = (known.height.midpoint(node.height), known.area + node.area),
            None => joined.nodes.push(*node),
        }
        indices.push(merged);
    }
    let renumbered = |link: &Link| Link { ends: link.ends.map(|end| indices[end as usize]), ..*link };
    joined.links.extend(network.links.iter().map(renumbered));
    indices
}
