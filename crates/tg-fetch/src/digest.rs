//! The digests of downloads.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::Digest;
use tg_core::FileError;

/// A SHA-256 digest, as `sha256sum` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Sha256(String);

impl Sha256 {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(format!("{:x}", sha2::Sha256::digest(bytes)))
    }

    /// `None` if there is no such file.
    pub(crate) fn of_file(path: &Path) -> Result<Option<Self>, FileError> {
        match hash_file::<sha2::Sha256>(path) {
            Ok(hex) => Ok(Some(Self(hex))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(FileError::read(path, error)),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Sha256 {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        is_hex(&text, 64).then(|| Self(text.to_ascii_lowercase())).ok_or("a digest has 64 hexadecimal digits")
    }
}

pub(crate) fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A file's digest in lower-case hexadecimal.
pub(crate) fn hash_file<Hasher: Digest + Write>(path: &Path) -> io::Result<String> {
    let mut hasher = Hasher::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
