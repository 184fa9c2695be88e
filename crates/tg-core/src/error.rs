//! The error of every reader and writer: a file and what is wrong with it.

use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be read, written or understood. It prints as one line: `path: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct FileError {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system refused to read it.
    #[error("cannot read: {0}")]
    Read(io::Error),
    /// The system refused to write it.
    #[error("cannot write: {0}")]
    Write(io::Error),
    /// Its content is damaged, foreign or past a limit. The text gives the place and the fault.
    #[error("{0}")]
    Invalid(String),
}

impl FileError {
    /// The system refused to read `path`.
    pub fn read(path: &Path, error: io::Error) -> Self {
        Self { path: path.to_owned(), cause: Cause::Read(error) }
    }

    /// The system refused to write `path`.
    pub fn write(path: &Path, error: io::Error) -> Self {
        Self { path: path.to_owned(), cause: Cause::Write(error) }
    }

    /// The content of `path` is wrong.
    pub fn invalid(path: &Path, fault: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: Cause::Invalid(fault.to_string()) }
    }
}
