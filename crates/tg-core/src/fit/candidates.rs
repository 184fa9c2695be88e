//! Choosing the triangle that gets the next node.

use super::Goal;
use super::field::double_area;
use super::mesh::Triangle;
use super::queue::Queue;

/// The error of a triangle with more samples than this is weighted by the square root of its size over this.
const BROAD_SAMPLES: f32 = 1500.0;

/// Broad triangles get at most one node for this many that the error limit called for.
const NODES_PER_EXTRA: usize = 8;

pub(super) struct Candidates {
    min_nodes: usize,
    max_error: f32,
    /// The triangles past the error limit, worst first. Until there are `min_nodes`, all others too.
    over_limit: Queue,
    /// Triangles within the limit that are off over a wide area, such as a sea that slopes up to a beach.
    /// A few nodes for these take away much of the mean error.
    broad: Queue,
    extra_nodes: usize,
}

impl Candidates {
    pub(super) fn new(goal: Goal, height_range: i64) -> Self {
        let max_error = goal.max_error.max(0.0) as f32;
        let over_limit = Queue::new(max_error.max(0.125).to_bits(), (height_range as f32).to_bits());
        Self { min_nodes: goal.min_nodes, max_error, over_limit, broad: Queue::new(0, 0), extra_nodes: 0 }
    }

    /// Takes note of `fresh` triangles, when the fit has this many `nodes`.
    pub(super) fn add(&mut self, fresh: &[u32], triangles: &[Triangle], nodes: usize) {
        for &index in fresh {
            let triangle = &triangles[index as usize];
            if triangle.error > self.max_error || nodes < self.min_nodes {
                self.over_limit.push(index, priority(triangle));
            }
            if breadth(triangle) > 1.0 && triangle.error <= self.max_error && weighted_error(triangle) > self.max_error
            {
                self.broad.push(index, weighted_error(triangle).to_bits());
            }
        }
    }

    /// The triangle to refine next, unless the fit is done.
    pub(super) fn next(&mut self, triangles: &[Triangle], nodes: usize) -> Option<u32> {
        let over_limit = self.over_limit.pop(|index| priority(&triangles[index as usize]));
        if nodes < self.min_nodes || over_limit.is_some_and(|index| triangles[index as usize].error > self.max_error) {
            return over_limit;
        }
        self.extra_nodes += 1;
        let is_allowed = self.extra_nodes * (NODES_PER_EXTRA + 1) <= nodes - self.min_nodes;
        self.broad.pop(|index| weighted_error(&triangles[index as usize]).to_bits()).filter(|_| is_allowed)
    }
}

/// The bits of a positive `f32` sort as its value does. Exact triangles come after all others, largest first.
fn priority(triangle: &Triangle) -> u32 {
    if triangle.error > 0.0 { triangle.error.to_bits() } else { double_area(triangle.corners) as u32 }
}

fn breadth(triangle: &Triangle) -> f32 {
    double_area(triangle.corners) as f32 * (0.5 / BROAD_SAMPLES)
}

fn weighted_error(triangle: &Triangle) -> f32 {
    triangle.error * breadth(triangle).sqrt()
}
