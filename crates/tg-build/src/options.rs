//! The choices of one run.

use crate::{Shard, Step};

/// How to build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Identifies the version of the running code. Results that another version cached are rebuilt.
    pub program: String,
    /// Only find out what would be done.
    pub is_dry_run: bool,
    /// The share of the tiles to build; with `step`, the share of that step.
    pub shard: Shard,
    /// Run only this step. The steps before it must have finished.
    pub step: Option<Step>,
    /// The time of writing to store in the tiles, in Unix seconds.
    pub time: u32,
    /// Read every file, even one whose size and times are those of the last run.
    pub reads_everything: bool,
}

impl Options {
    /// A whole build.
    pub fn new(program: &str) -> Self {
        Self {
            program: program.to_owned(),
            is_dry_run: false,
            shard: Shard::default(),
            step: None,
            time: 0,
            reads_everything: false,
        }
    }
}
