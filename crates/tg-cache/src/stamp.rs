//! The record of one piece of work: what it was made from, and what it wrote.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_core::FileError;

use crate::Digest;

/// Why a piece of work must be done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// There is no record of it.
    New,
    /// The input of this name differs from the one on record.
    Changed(&'static str),
    /// A file that it wrote is gone or differs.
    Spoilt(PathBuf),
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New => write!(formatter, "not built yet"),
            Self::Changed(input) => write!(formatter, "{input} changed"),
            Self::Spoilt(path) => write!(formatter, "{} is missing or was altered", path.display()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    inputs: Vec<Digest>,
    /// Paths are relative to the root, so that the folders may move.
    outputs: Vec<(PathBuf, Digest)>,
}

/// The inputs of a piece of work as they are now, and where its record is kept.
///
/// ```
/// use tg_cache::{Digest, Reason, Stamp};
///
/// let folder = tempfile::tempdir()?;
/// let (root, output) = (folder.path(), folder.path().join("road.txt"));
/// let stamp = |width: u32| Stamp::new(root.join("stamp"), root, &[("the width", Digest::of(&width))]);
/// assert_eq!(stamp(8).staleness(), Some(Reason::New));
///
/// std::fs::write(&output, "a road 8 m wide")?;
/// stamp(8).record(&[output])?;
/// assert_eq!(stamp(8).staleness(), None);
/// assert_eq!(stamp(9).staleness(), Some(Reason::Changed("the width")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stamp {
    path: PathBuf,
    root: PathBuf,
    inputs: Vec<(&'static str, Digest)>,
}

impl Stamp {
    /// A stamp in the file `path`, for work that writes under `root`. Each input has a name for messages.
    pub fn new(path: PathBuf, root: &Path, inputs: &[(&'static str, Digest)]) -> Self {
        Self { path, root: root.to_owned(), inputs: inputs.to_vec() }
    }

    /// `None` if the work was done from the same inputs, and its output files are unchanged.
    pub fn staleness(&self) -> Option<Reason> {
        let Some(Record { inputs, outputs }) = crate::load(&self.path, Digest::default()) else {
            return Some(Reason::New);
        };
        if inputs.len() != self.inputs.len() {
            return Some(Reason::New);
        }
        let changed = self.inputs.iter().zip(inputs).find(|((_, now), before)| now != before);
        changed.map(|((name, _), _)| Reason::Changed(name)).or_else(|| {
            let is_intact =
                |path: &Path, digest: Digest| Digest::of_file(&self.root.join(path)).is_ok_and(|found| found == digest);
            outputs.into_iter().find(|(path, digest)| !is_intact(path, *digest)).map(|(path, _)| Reason::Spoilt(path))
        })
    }

    /// Whether the work was ever finished, from whatever inputs, and its files are still there. This reads none of them.
    pub fn is_recorded(&self) -> bool {
        let record = crate::load::<Record>(&self.path, Digest::default());
        record.is_some_and(|record| record.outputs.iter().all(|(path, _)| self.root.join(path).exists()))
    }

    /// Records that the work is done, and wrote `outputs`.
    pub fn record(&self, outputs: &[PathBuf]) -> Result<(), FileError> {
        let output =
            |path: &PathBuf| Ok((path.strip_prefix(&self.root).unwrap_or(path).to_owned(), Digest::of_file(path)?));
        let outputs = outputs.iter().map(output).collect::<Result<_, FileError>>()?;
        crate::store(
            &self.path,
            Digest::default(),
            &Record { inputs: self.inputs.iter().map(|&(_, digest)| digest).collect(), outputs },
        )
    }
}
