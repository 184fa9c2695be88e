//! The loop that adds the worst sample until the goal is met.

use super::Goal;
use super::candidates::Candidates;
use super::field::{Field, Sample};
use super::mesh::{Mesh, Triangle};
use super::scan::{Scanner, spare_sample};

/// The samples that were chosen from a field, and the surface through them.
pub struct Fit<'a> {
    field: &'a Field,
    scanner: Scanner,
    nodes: Vec<Sample>,
    mesh: Mesh,
}

impl<'a> Fit<'a> {
    /// Fits `field`, starting from its outline and the `required` samples.
    pub fn new(field: &'a Field, goal: Goal, required: &[Sample]) -> Self {
        Self::with_scanner(field, goal, required, Scanner::available().next().unwrap_or(Scanner::Scalar))
    }

    pub(super) fn with_scanner(field: &'a Field, goal: Goal, required: &[Sample], scanner: Scanner) -> Self {
        let outline = field.outline();
        let mut fit = Self { field, scanner, mesh: Mesh::new(&outline), nodes: outline };
        fit.extend(goal, required);
        fit
    }

    /// Adds the `required` samples, less any outside the field, and then goes on to `goal`.
    pub fn extend(&mut self, goal: Goal, required: &[Sample]) {
        if self.nodes.is_empty() {
            return;
        }
        let mut near = 0;
        for &sample in required.iter().filter(|&&sample| self.field.has_data(sample)) {
            near = self.mesh.locate(sample, near);
            if !self.mesh.triangles[near as usize].corners.contains(&sample) {
                self.add(sample, near);
            }
        }
        self.refine(goal);
        self.nodes.sort_unstable();
    }

    /// The nodes, sorted.
    pub fn nodes(&self) -> &[Sample] {
        &self.nodes
    }

    /// The Delaunay triangles of the nodes: anticlockwise, with columns to the right and rows up.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Sample; 3]> {
        self.mesh.triangles.iter().map(|triangle| triangle.corners)
    }

    fn add(&mut self, node: Sample, triangle: u32) {
        self.nodes.push(node);
        self.mesh.insert(node, triangle);
    }

    fn refine(&mut self, goal: Goal) {
        let mut candidates = Candidates::new(goal, self.field.height_range);
        let most = goal.max_nodes.max(goal.min_nodes);
        // Reserving generously is free until the pages are touched, and saves copying the mesh as it grows.
        self.mesh.triangles.reserve(2 * most.min(self.field.heights.len() / 4));
        self.mesh.fresh = (0..self.mesh.triangles.len() as u32).collect();
        while self.nodes.len() < most {
            // All scans come before any branch on their results, so the processor can overlap them.
            for &index in &self.mesh.fresh {
                let triangle = &mut self.mesh.triangles[index as usize];
                (triangle.error, triangle.worst) = self.scanner.worst(self.field, triangle.corners);
            }
            candidates.add(&self.mesh.fresh, &self.mesh.triangles, self.nodes.len());
            let Some(next) = candidates.next(&self.mesh.triangles, self.nodes.len()) else { break };
            let Triangle { corners, worst, error, .. } = self.mesh.triangles[next as usize];
            match if error > 0.0 { Some(worst) } else { spare_sample(self.field, corners) } {
                Some(node) => self.add(node, next),
                None => self.mesh.fresh.clear(),
            }
        }
    }
}
