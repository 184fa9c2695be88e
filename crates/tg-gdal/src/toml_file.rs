//! The first release's path to [`tg_core::toml_file`].

use std::path::Path;

use serde::de::DeserializeOwned;
use tg_core::FileError;

/// See [`tg_core::toml_file::read`].
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    tg_core::toml_file::read(path)
}

/// See [`tg_core::toml_file::parse`].
pub fn parse<T: DeserializeOwned>(name: &Path, bytes: &[u8]) -> Result<T, FileError> {
    tg_core::toml_file::parse(name, bytes)
}
