//! A cached value in a file. A keyed checksum follows it, so that a stale or damaged value is never used.

use std::fs;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tg_core::{FileError, files};

use crate::Digest;

/// The value that was stored under `key`. A missing, stale or damaged entry gives `None`.
///
/// ```
/// use tg_cache::Digest;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("heights");
/// tg_cache::store(&path, Digest::of(&"version 1"), &vec![10, 20])?;
/// assert_eq!(tg_cache::load(&path, Digest::of(&"version 1")), Some(vec![10, 20]));
/// assert_eq!(tg_cache::load::<Vec<i32>>(&path, Digest::of(&"version 2")), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load<T: DeserializeOwned>(path: &Path, key: Digest) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (content, checksum) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::keyed_hash(&key.0, content) == *checksum).then(|| postcard::from_bytes(content).ok())?
}

/// Stores `value` under `key`, in place of whatever `path` held.
pub fn store(path: &Path, key: Digest, value: &impl Serialize) -> Result<(), FileError> {
    let mut bytes = postcard::to_stdvec(value).map_err(|fault| FileError::invalid(path, fault))?;
    bytes.extend(*blake3::keyed_hash(&key.0, &bytes).as_bytes());
    files::write(path, &bytes)
}
