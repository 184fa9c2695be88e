//! The object lists of a tile: `.ind` in a work folder, `.stg` in scenery.

use std::path::Path;

use tg_core::{FileError, gzip, text};

/// One line of an object list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its number in the file, from 1.
    pub line: usize,
    /// The line, without the space around it.
    pub text: String,
}

impl Entry {
    /// The file that an `OBJECT` or `OBJECT_BASE` line names. It lies beside the list, usually with `.gz` added.
    pub fn model(&self) -> Option<&str> {
        let (keyword, name) = self.text.split_once(char::is_whitespace)?;
        matches!(keyword, "OBJECT" | "OBJECT_BASE").then(|| name.trim_start())
    }
}

/// The lines of an object list that are not blank.
pub fn read(path: &Path) -> Result<Vec<Entry>, FileError> {
    let bytes = gzip::read(path)?;
    let content = text::decode(&bytes);
    if content.contains('\0') {
        return Err(FileError::invalid(path, "not an object list: it holds binary data"));
    }
    let entries = text::lines(&content).map(|(line, text)| Entry { line, text: text.trim().to_owned() });
    Ok(entries.filter(|entry| !entry.text.is_empty()).collect())
}
