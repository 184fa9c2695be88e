//! The error type of this crate.

use tg_core::FileError;

/// Why a terrain could not be made or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or does not go with another.
    #[error("{0}")]
    Settings(String),
    /// The formula has no numeric value at a vertex.
    #[error("the formula is not a number at H={h}, V={v}: {cause}")]
    NotANumber {
        /// The first coordinate of the vertex.
        h: f64,
        /// Its second coordinate.
        v: f64,
        /// What went wrong there.
        cause: String,
    },
    /// A vertex lies further out than any map reaches.
    #[error("the height at H={h}, V={v} is {height:?}; the limit is {limit} either side of 0", limit = crate::geometry::MAX_COORDINATE)]
    TooHigh {
        /// The first coordinate of the vertex.
        h: f64,
        /// Its second coordinate.
        v: f64,
        /// Its height.
        height: f64,
    },
    /// A file could not be read, written or understood.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    pub(crate) fn settings(fault: impl ToString) -> Self {
        Self::Settings(fault.to_string())
    }
}
