//! Content hashes.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_core::FileError;

/// A BLAKE3 hash. It prints as its first 16 hexadecimal digits.
///
/// ```
/// use tg_cache::Digest;
///
/// assert_eq!(Digest::of(&("Road", 8)), Digest::of(&("Road", 8)));
/// assert_ne!(Digest::of(&("Road", 8)), Digest::of(&("Road", 9)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(pub(crate) [u8; blake3::OUT_LEN]);

impl Digest {
    /// The digest of plain data: numbers, text, bytes and lists of them.
    pub fn of(value: &impl Serialize) -> Self {
        let hasher = postcard::to_io(value, blake3::Hasher::new());
        Self(hasher.expect("plain data always serialises").finalize().into())
    }

    /// The digest of a file's bytes. They are not read if the [`index`](crate::index) knows them.
    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        crate::index::digest(path, || {
            let hashed = File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
            hashed.map(|hash| Self(hash.into())).map_err(|error| FileError::read(path, error))
        })
    }

    /// The digest of several files' bytes, in order. Their names do not count.
    pub fn of_files(paths: &[PathBuf]) -> Result<Self, FileError> {
        Ok(Self::of(&paths.iter().map(|path| Self::of_file(path)).collect::<Result<Vec<_>, _>>()?))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[..8].iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}
