//! Which way the water of a network flows.
//!
//! Polygons have no direction, and lines are often drawn against the stream. So the network is flooded from its lowest
//! end, and water runs back the way that the flood came. Where the ground already falls, that is the way of the ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Adjacency, Hold, Network};

/// Metres that the flood may rise above an end to reach it. Behind a higher hump the end is an outlet of its own.
const END_HUMP: f64 = 40.0;

/// The same for an end at a lake or a tile's border, which is the likelier outlet of two that lie about as low.
const FIXED_HUMP: f64 = 35.0;

/// The same for a low place that is no end, such as where two streams meet and go underground.
const PIT_HUMP: f64 = 60.0;

/// Metres of rise that may be noise in the elevation data, however long the rise is.
const NOISE: f64 = 3.0;

/// Square metres, seen from the side, of the largest hump above the noise. More is a watershed.
const HUMP_SECTION: f64 = 15_000.0;

/// Metres from an end within which a watershed is looked for.
const WATERSHED_REACH: f32 = 10_000.0;

/// How the flood reached a node.
#[derive(Clone, Copy)]
struct Reached {
    outlet: u32,
    from: u32,
    /// Metres from the outlet.
    along: f32,
    /// The highest ground on the way, in millimetres.
    level: i32,
}

pub(super) struct Flow<'a> {
    adjacency: &'a Adjacency,
    nodes: Vec<Reached>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(network: &Network, adjacency: &'a Adjacency) -> Self {
        let (height, tips) = (|node: usize| network.nodes[node].height, tips(adjacency));
        let is_end = |node: usize| tips[node] || network.nodes[node].hold != Hold::Free;
        let hump = |node: usize| match network.nodes[node].hold {
            Hold::Sea => Some(0.0),
            Hold::Fixed => Some(FIXED_HUMP),
            Hold::Inlet => Some(PIT_HUMP),
            Hold::Free if tips[node] => Some(END_HUMP),
            Hold::Free => adjacency.around(node).all(|(next, _)| height(next) >= height(node)).then_some(PIT_HUMP),
        };
        let start = |node: usize, hump: f64| (millimetres(height(node) + hump), node);
        let flood = |starts: &mut Vec<(i32, usize)>| {
            starts.sort_unstable();
            Self::flood(adjacency, starts, |node| millimetres(height(node)))
        };
        let nodes = || 0..network.nodes.len();
        let mut starts: Vec<_> = nodes().filter_map(|node| Some(start(node, hump(node)?))).collect();
        let (flow, count) = (flood(&mut starts), starts.len());
        let cut_off = nodes().filter(|&node| is_end(node) && flow.crosses_watershed(node, height));
        starts.extend(cut_off.map(|node| start(node, NOISE)));
        if starts.len() == count {
            return flow;
        }
        starts.extend(nodes().filter(|&node| flow.nodes[node].outlet as usize == node).map(|node| start(node, 0.0)));
        flood(&mut starts)
    }

    /// Each of the sorted `starts` becomes an outlet if the flood rises to its level without reaching it.
    fn flood(adjacency: &'a Adjacency, starts: &[(i32, usize)], height: impl Fn(usize) -> i32) -> Self {
        let mut nodes = vec![Reached { outlet: 0, from: 0, along: f32::INFINITY, level: 0 }; adjacency.node_count()];
        let (mut is_done, mut starts) = (vec![false; nodes.len()], starts.iter().peekable());
        let mut front = BinaryHeap::<Reverse<(i32, u32, u32)>>::new();
        loop {
            let is_due = |start: &&(i32, usize)| front.peek().is_none_or(|Reverse((level, ..))| start.0 < *level);
            let node = match starts.next_if(is_due) {
                Some(&(_, node)) if nodes[node].along.is_finite() => continue,
                Some(&(_, node)) => {
                    nodes[node] = Reached { outlet: node as u32, from: node as u32, along: 0.0, level: height(node) };
                    node
                }
                None => match front.pop() {
                    Some(Reverse((.., node))) => node as usize,
                    None => return Self { adjacency, nodes },
                },
            };
            if std::mem::replace(&mut is_done[node], true) {
                continue;
            }
            let here = nodes[node];
            for (next, metres) in adjacency.around(node) {
                let (along, level) = (here.along + metres, here.level.max(height(next)));
                if !is_done[next] && along < nodes[next].along {
                    nodes[next] = Reached { from: node as u32, along, level, ..here };
                    // Positive numbers sort as their bits do.
                    front.push(Reverse((level, along.to_bits(), next as u32)));
                }
            }
        }
    }

    /// Whether water from `end` would have to climb too much for too long, as along a canal between two rivers.
    fn crosses_watershed(&self, end: usize, height: impl Fn(usize) -> f64) -> bool {
        let (mut node, mut section, top) = (end, 0.0, height(end) + NOISE);
        loop {
            let Reached { from, along, level, .. } = self.nodes[node];
            if from as usize == node || level <= millimetres(top) || self.nodes[end].along - along > WATERSHED_REACH {
                return false;
            }
            let rise = height(node).midpoint(height(from as usize)) - top;
            node = from as usize;
            section += rise * f64::from(along - self.nodes[node].along);
            if section > HUMP_SECTION {
                return true;
            }
        }
    }

    /// The nodes, each before all that it flows to.
    pub(super) fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.nodes.len()).collect();
        order.sort_unstable_by_key(|&node| Reverse(self.rank(node)));
        order
    }

    fn rank(&self, node: usize) -> (u32, usize) {
        (self.nodes[node].along.to_bits(), node)
    }

    /// The neighbours that flow to `node`.
    pub(super) fn upstream(&self, node: usize) -> impl Iterator<Item = usize> {
        let here = self.nodes[node];
        self.adjacency.around(node).filter_map(move |(next, metres)| {
            // Where the flood met itself around an island, its two distances say nothing of the direction.
            let is_same_way = self.nodes[next].along - here.along <= 3.0 * metres + 50.0;
            (self.rank(next) > self.rank(node) && self.nodes[next].outlet == here.outlet && is_same_way).then_some(next)
        })
    }

    /// The nodes that have no neighbour further from the outlet.
    fn furthest(&self) -> impl Iterator<Item = usize> {
        let is_furthest = |node: usize| self.adjacency.around(node).all(|(next, _)| self.rank(next) < self.rank(node));
        (0..self.nodes.len()).filter(move |&node| is_furthest(node))
    }
}

/// Whether each node is the tip of a branch. A search from anywhere finds one tip, and a search from that all others.
fn tips(adjacency: &Adjacency) -> Vec<bool> {
    let search = |starts: &[(i32, usize)]| Flow::flood(adjacency, starts, |_| 0);
    let first = search(&Vec::from_iter((0..adjacency.node_count()).map(|node| (0, node))));
    let mut starts: Vec<_> = first.furthest().map(|node| (0, node)).collect();
    starts.sort_unstable_by_key(|&(_, node)| Reverse(first.rank(node)));
    let second = search(&starts);
    let mut is_tip: Vec<bool> = second.nodes.iter().map(|node| node.along == 0.0).collect();
    second.furthest().for_each(|node| is_tip[node] = true);
    is_tip
}

fn millimetres(metres: f64) -> i32 {
    (metres * 1000.0) as i32
}
