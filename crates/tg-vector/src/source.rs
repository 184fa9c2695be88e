//! What a reader of a format provides, and where its features go.

mod faults;
mod sink;

use std::fmt::Display;

use tg_core::FileError;

pub(crate) use self::faults::Faults;
pub(crate) use self::sink::{Output, OutputError, Rejected};
pub use self::sink::{Pass, PassError, Sink};
use crate::options::Options;
use crate::rules::Rule;

/// Anything that holds features: a file, a folder or a database.
pub trait Source {
    /// Hands `sink` the features that `rules` take, in an order that is the same on every run.
    fn read(&self, rules: &[Rule], options: &Options, sink: &mut Sink) -> Result<(), FileError>;

    /// An error that names the source.
    fn fault(&self, cause: &dyn Display) -> FileError;
}
