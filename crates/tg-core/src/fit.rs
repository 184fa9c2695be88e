//! Choosing the samples of a grid that matter most, by greedy insertion.
//!
//! A fit starts from the outline of the samples that hold data, which is the four corners unless one is void. It then
//! keeps adding the sample that is furthest from a Delaunay triangulation of the nodes so far. Errors are found in
//! integers and ties break by a fixed order, so the nodes are the same on every machine.
//!
//! ```
//! use tg_core::fit::{Field, Fit, Goal, Sample};
//!
//! // Level ground with one peak of 30 m.
//! let mut heights = [0; 25];
//! heights[2 * 5 + 2] = 30;
//! let field = Field::new(5, 5, &heights)?;
//! let fit = Fit::new(&field, Goal::new(0, 100, 20.0), &[]);
//! assert_eq!((fit.nodes().len(), fit.nodes()[2]), (5, Sample::new(2, 2)));
//! # Ok::<(), tg_core::fit::FieldError>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod candidates;
mod field;
mod file;
mod folders;
mod greedy;
mod mesh;
mod plane;
mod queue;
mod scan;
mod spans;
#[cfg(test)]
mod tests;
mod write;

pub use field::{Field, FieldError, Sample};
pub use file::{fit_file, is_fittable, path_beside, read};
pub use folders::{Refit, Tally, fit_all};
pub use greedy::Fit;

/// When a fit stops: once it has `min_nodes`, and either is within `max_error` or has `max_nodes`.
///
/// A fit that needed more than `min_nodes` to come within `max_error` then adds a few to its broadest triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// The least number of nodes, if there are that many samples. It wins over `max_nodes`.
    pub min_nodes: usize,
    /// The greatest number of nodes. The outline and required samples count towards it, and are kept even past it.
    pub max_nodes: usize,
    /// The greatest vertical distance of a sample from the surface, in the unit of the heights.
    pub max_error: f64,
}

impl Goal {
    /// A goal with these limits.
    pub const fn new(min_nodes: usize, max_nodes: usize, max_error: f64) -> Self {
        Self { min_nodes, max_nodes, max_error }
    }
}

impl Default for Goal {
    /// TerraGear's: 50 to 1000 nodes, and 40 metres.
    fn default() -> Self {
        Self::new(50, 1000, 40.0)
    }
}
