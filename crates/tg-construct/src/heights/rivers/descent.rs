//! The heights nearest to a network's own, by least squares, that never rise along its flow.
//!
//! This is isotonic regression: going downstream, a node that lies above its upstream neighbours is pooled with them,
//! and a pool is level at its mean height.

use disjoint::DisjointSet;

use super::flow::Flow;
use super::network::{Adjacency, Hold, Network};

/// Metres. A river is never moved further from the ground, even if it then climbs.
const MAX_CHANGE: f64 = 30.0;

struct Pool {
    height: f64,
    area: f64,
    /// Nodes of the pools that flow into it.
    upstream: Vec<usize>,
}

/// The height of the water at each node.
pub(crate) fn descending(network: &Network) -> Vec<f64> {
    let adjacency = Adjacency::new(network);
    let flow = Flow::new(network, &adjacency);
    let order = flow.order();
    let mut heights = pooled(network, &flow, &order);

    // Water is no higher than a held node upstream, and no lower than one downstream.
    let held = |otherwise: f64| -> Vec<f64> {
        network.nodes.iter().map(|node| if node.hold == Hold::Free { otherwise } else { node.height }).collect()
    };
    let (mut ceilings, mut floors) = (held(f64::INFINITY), held(f64::NEG_INFINITY));
    let is_free = |&node: &usize| network.nodes[node].hold == Hold::Free;
    for node in order.iter().copied().filter(is_free) {
        ceilings[node] = flow.upstream(node).map(|next| ceilings[next]).fold(f64::INFINITY, f64::min);
    }
    for &node in order.iter().rev() {
        flow.upstream(node).filter(is_free).for_each(|next| floors[next] = floors[next].max(floors[node]));
    }
    for (index, (height, node)) in heights.iter_mut().zip(&network.nodes).enumerate() {
        let (low, high) = (floors[index].min(ceilings[index]), floors[index].max(ceilings[index]));
        *height = height.max(low).min(high).max(node.height - MAX_CHANGE).min(node.height + MAX_CHANGE);
    }
    heights
}

fn pooled(network: &Network, flow: &Flow, order: &[usize]) -> Vec<f64> {
    let mut joined = DisjointSet::with_len(order.len());
    let mut pools: Vec<Pool> =
        network.nodes.iter().map(|node| Pool { height: node.height, area: node.area, upstream: Vec::new() }).collect();
    let mut upstream = Vec::new();
    for &node in order {
        let mut own = node;
        upstream.clear();
        upstream.extend(flow.upstream(node).map(|next| joined.root_of(next)));
        while let Some(lowest) = (upstream.iter().copied())
            .min_by(|&one, &other| pools[one].height.total_cmp(&pools[other].height))
            .filter(|&lowest| pools[lowest].height < pools[own].height)
        {
            // A node that is still alone keeps no list.
            let mut inflows = std::mem::take(&mut pools[lowest].upstream);
            inflows.extend(flow.upstream(lowest));
            let area = pools[own].area + pools[lowest].area;
            let height = pools[own].height + (pools[lowest].height - pools[own].height) * pools[lowest].area / area;
            joined.join(own, lowest);
            own = joined.root_of(own);
            (pools[own].height, pools[own].area) = (height, area);
            upstream.extend(inflows);
            upstream.iter_mut().for_each(|next| *next = joined.root_of(*next));
            upstream.retain(|&next| next != own);
            upstream.sort_unstable();
            upstream.dedup();
            pools[own].upstream.clone_from(&upstream);
        }
    }
    (0..order.len()).map(|node| pools[joined.root_of(node)].height).collect()
}
