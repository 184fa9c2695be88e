//! Telling our files from a user's. Each holds a digest of its own text, so no record is needed that could be lost, or
//! that another shard would lack, and a file that was edited counts as the user's.

use std::path::Path;
use std::{fs, io};

use tg_cache::Digest;
use tg_core::{FileError, text};

/// What a text must hold to be signed. Later releases know their files by these words.
pub(crate) const BLANK: &str = "Written by tg-build, which leaves it alone once it is edited. Digest 0000000000000000";

const DIGITS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Author {
    /// There is no such file.
    Nobody,
    Ours,
    User,
}

pub(crate) fn sign(text: &str) -> String {
    // Line ends do not count, since version control may change them.
    let digest = Digest::of(&Vec::from_iter(text::lines(text).map(|(_, line)| line)));
    text.replacen(BLANK, &format!("{}{digest}", opening()), 1)
}

pub(crate) fn author(path: &Path) -> Result<Author, FileError> {
    match fs::read(path) {
        // A link is the user's, wherever it leads.
        _ if path.is_symlink() => Ok(Author::User),
        Ok(bytes) => Ok(if is_signed(&text::decode(&bytes)) { Author::Ours } else { Author::User }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Author::Nobody),
        Err(error) => Err(FileError::read(path, error)),
    }
}

fn is_signed(text: &str) -> bool {
    let signature = text.find(opening()).and_then(|start| text.get(start..start + BLANK.len()));
    signature.is_some_and(|signature| sign(&text.replacen(signature, BLANK, 1)) == text)
}

fn opening() -> &'static str {
    &BLANK[..BLANK.len() - DIGITS]
}
