//! A project file to scenery, redoing only what changed.
//!
//! The steps are those of the separate tools. Each piece of work leaves a stamp with the digests of what it read and
//! wrote, and is done again only when one of those differs.
//!
//! ```
//! use tg_build::{Options, Project, Step};
//! # struct Quiet;
//! # impl tg_core::report::Reporter for Quiet {
//! #     fn warn(&self, _: &dyn std::fmt::Display) {}
//! #     fn fail(&self, error: &dyn std::fmt::Display) { panic!("{error}") }
//! # }
//! # let (reporter, scratch) = (Quiet, tempfile::tempdir()?);
//!
//! let mut project = Project::read("../../data/sample/scenery.toml".as_ref(), &reporter)?;
//! project.work_dir = scratch.path().join("work");
//! project.output_dir = scratch.path().join("Terrain");
//!
//! let tiles_built = || -> Result<usize, tg_build::BuildError> {
//!     let reports = tg_build::build(&project, &Options::new("my program 1.0"), &reporter)?;
//!     Ok(reports.iter().filter(|report| report.step == Step::Tiles).map(|report| report.made.len()).sum())
//! };
//! assert_eq!(tiles_built()?, 4);
//! assert_eq!(tiles_built()?, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod init;
mod last_run;
mod options;
mod pack;
mod project;
mod report;
mod run;
mod scenery;
mod shard;
mod signature;
mod slurm;
mod step;
mod steps;
mod tally;
mod turn;
mod work;

pub use error::BuildError;
pub use init::{Draft, init};
pub use options::Options;
pub use pack::pack;
pub use project::{Formats, Project};
pub use report::{Finished, StepReport};
pub use run::build;
pub use shard::Shard;
pub use slurm::{Submission, submit};
pub use step::Step;
