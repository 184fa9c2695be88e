//! A value in a file, sealed with a key, so that neither a stale nor a damaged one is ever used.

use std::fs;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tg_core::{FileError, files};

use crate::Digest;

/// The value that was stored under `key`. A missing, stale or damaged entry is simply none.
pub fn load<T: DeserializeOwned>(path: &Path, key: Digest) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (content, seal) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::keyed_hash(&key.0, content) == *seal).then(|| postcard::from_bytes(content).ok())?
}

/// Stores `value` under `key`, in place of whatever `path` held.
pub fn store(path: &Path, key: Digest, value: &impl Serialize) -> Result<(), FileError> {
    let mut bytes = postcard::to_stdvec(value).map_err(|fault| FileError::invalid(path, fault))?;
    bytes.extend(*blake3::keyed_hash(&key.0, &bytes).as_bytes());
    files::write(path, &bytes)
}
