//! Content hashes.

use std::fmt;

use serde::{Deserialize, Serialize};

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
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[..8].iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}
