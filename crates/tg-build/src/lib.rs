//! A project file to scenery, redoing only what changed.
//!
//! The steps are those of the separate tools. Each piece of work leaves a stamp with the digests of what it read and
//! wrote, and is done again only when one of those differs.

mod error;
mod init;
mod project;
mod run;
mod shard;
mod slurm;
mod steps;
mod tally;
mod work;

pub use error::BuildError;
pub use init::init;
pub use project::Project;
pub use run::{Options, Step, StepReport, build};
pub use shard::Shard;
pub use slurm::submit;
