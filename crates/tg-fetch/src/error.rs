//! Why a fetch stopped.

use std::path::PathBuf;

use tg_core::FileError;

/// An error that ends the run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// A file could not be read, written or understood.
    #[error(transparent)]
    File(#[from] FileError),
    /// A service did not answer, refused, or sent something unusable.
    #[error("{address}: {cause}")]
    Download {
        /// What was asked for.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The run is offline, and the cache lacks this address.
    #[error("{0}: not in the cache, and --offline forbids a download")]
    NotCached(String),
    /// This address no longer has the bytes that the lock file records.
    #[error("{0}: changed since the lock file was written; --update takes it as it is now")]
    Changed(String),
    /// The request names an airport or extract that does not exist, or a place that is not on earth.
    #[error("{0}")]
    BadRequest(String),
    /// The request has no place, and there is no lock file at this path to take one from.
    #[error("give --airport or --box, since there is no {} to take the area from", .0.display())]
    NoPlace(PathBuf),
    /// The system has no usual place for caches.
    #[error("there is no home folder for the cache; give --cache-dir")]
    NoCacheFolder,
}

impl FetchError {
    pub(crate) fn download(address: impl ToString, cause: impl ToString) -> Self {
        Self::Download { address: address.to_string(), cause: cause.to_string() }
    }
}
