//! The loop that adds the worst sample until the goal is met.

use super::Goal;
use super::field::{Field, Sample, double_area};
use super::mesh::Mesh;
use super::queue::Queue;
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
        Self::with_scanner(field, goal, required, Scanner::detect())
    }

    pub(super) fn with_scanner(field: &'a Field, goal: Goal, required: &[Sample], scanner: Scanner) -> Self {
        let outline = field.outline();
        let mut fit = Self { field, scanner, mesh: Mesh::new(&outline), nodes: outline };
        if fit.mesh.triangles.is_empty() {
            // Samples in one line make no surface to measure against.
            fit.nodes = field.data().take(goal.max_nodes.max(goal.min_nodes)).collect();
        } else {
            fit.extend(goal, required);
        }
        fit
    }

    /// Adds the `required` samples, less any outside the field, and then goes on to `goal`.
    pub fn extend(&mut self, goal: Goal, required: &[Sample]) {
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
        let field = self.field;
        let tolerated = if goal.max_error > 0.0 { priority(goal.max_error) } else { priority(0.0) };
        let mut queue = Queue::new(tolerated.max(priority(0.125)), priority(field.relief as f64));
        self.mesh.fresh = (0..self.mesh.triangles.len() as u32).collect();
        while self.nodes.len() < goal.max_nodes.max(goal.min_nodes) {
            let needs_more = self.nodes.len() < goal.min_nodes;
            let threshold = if needs_more { 0 } else { tolerated };
            self.queue_fresh(threshold, &mut queue);
            let Some(next) = queue.pop(|triangle| self.mesh.triangles[triangle as usize].priority) else { break };
            let triangle = &mut self.mesh.triangles[next as usize];
            if triangle.priority <= threshold {
                break;
            }
            let is_exact = triangle.priority <= priority(0.0);
            triangle.priority = 0;
            match if is_exact { spare_sample(field, triangle.corners) } else { Some(triangle.worst) } {
                Some(node) => self.add(node, next),
                None => self.mesh.fresh.clear(),
            }
        }
    }

    /// Scans the newest triangles, and queues those with a priority above `threshold`.
    fn queue_fresh(&mut self, threshold: u32, queue: &mut Queue) {
        for &index in &self.mesh.fresh {
            let triangle = &mut self.mesh.triangles[index as usize];
            let (error, worst) = self.scanner.worst(self.field, triangle.corners);
            triangle.worst = worst;
            // Where nothing is wrong and nodes are still due, the largest triangle takes the next.
            triangle.priority = if error > 0.0 { priority(error) } else { double_area(triangle.corners) as u32 };
        }
        for &index in &self.mesh.fresh {
            let priority = self.mesh.triangles[index as usize].priority;
            if priority > threshold {
                queue.push(index, priority);
            }
        }
    }
}

/// An error as a whole number that sorts alike, and is above any triangle's area.
fn priority(error: f64) -> u32 {
    (error as f32).to_bits().max(1 << 27)
}
