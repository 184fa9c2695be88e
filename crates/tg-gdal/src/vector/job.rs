//! What the reading thread hands to those that cut.

use std::sync::Arc;

use geo::{CoordsIter, Geometry};

use super::selector::Treatment;

/// A feature weighs as much as its points and this many more.
const FEATURE_WEIGHT: usize = 16;

/// A feature that some rule takes.
pub(super) struct Job {
    pub(super) layer_name: Arc<str>,
    pub(super) layer_number: u32,
    /// Counts the jobs of a run.
    pub(super) serial: u64,
    pub(super) id: u64,
    pub(super) remarks: Vec<String>,
    pub(super) work: Result<(Vec<Geometry>, Vec<Treatment>), String>,
}

impl Job {
    /// A measure of its time and memory.
    pub(super) fn weight(&self) -> usize {
        FEATURE_WEIGHT + self.work.iter().flat_map(|(shapes, _)| shapes).map(Geometry::coords_count).sum::<usize>()
    }
}

/// Why a pass ended early.
pub(super) enum Interruption {
    Unusable(String),
    Damaged(String),
}

impl Interruption {
    pub(super) fn after(records: u64, fault: &str) -> Self {
        Self::Damaged(format!("reading failed after {records} features: {fault}"))
    }
}

/// One pass over one or more layers.
pub(super) trait Jobs {
    /// The next job, which gets this `serial`.
    fn next_job(&mut self, serial: u64) -> Result<Option<Job>, Interruption>;

    /// What the reader has remarked since the last call.
    fn take_warnings(&self) -> Vec<String>;

    fn layer_names(&self) -> String;

    fn layer_numbers(&self) -> Vec<u32>;

    /// A message for each layer that ended before the start record.
    fn short_layers(&self) -> Vec<String> {
        Vec::new()
    }
}
