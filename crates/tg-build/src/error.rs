//! Why a build stopped.

use tg_core::FileError;

use crate::Step;

/// An error that ends the whole run. Errors in single airports or tiles go to the reporter instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A file could not be read, written or understood.
    #[error(transparent)]
    File(#[from] FileError),
    /// Part of the input is unusable, and tiles without it would look right but be wrong.
    #[error("stopped after the errors in the {0} step; the scenery is as it was")]
    Incomplete(Step),
    /// A later step was asked for on its own, and needs this one first.
    #[error("the {0} step has not run to its end")]
    Unprepared(Step),
    /// A later step was asked for on its own, and the results of this one belong to another project.
    #[error(
        "another project has run the {0} step in this work folder since; run it again, or give each its own folder"
    )]
    OtherProject(Step),
    /// The sources give no land where the last build had some, as after a wrong projection or a typing error in a rule.
    #[error(
        "the sources give no land in the area, so all {0} tiles would be removed; look at the warnings, or remove the \
         tiles yourself. The scenery is as it was"
    )]
    NothingLeft(usize),
    /// Slurm did not take a job.
    #[error("sbatch: {0}")]
    Slurm(String),
}
