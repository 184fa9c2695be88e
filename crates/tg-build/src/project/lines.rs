//! The lines on which the parts of a TOML file stand, for faults that show only when they are used.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tg_core::{FileError, gzip, text};
use toml::de::{DeTable, DeValue};

/// A line of a file.
#[derive(Debug)]
pub(crate) struct FileLine {
    pub(super) path: PathBuf,
    pub(super) number: usize,
}

impl FileLine {
    /// An error that starts with this file and line.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> FileError {
        FileError::invalid(&self.path, format!("line {}: {cause}", self.number))
    }
}

pub(super) struct KeyLines {
    path: PathBuf,
    /// By names such as `vectors.0.rule.2`, in lower case.
    numbers: BTreeMap<String, usize>,
}

impl KeyLines {
    pub(super) fn read(path: &Path) -> Result<Self, FileError> {
        let content: String =
            text::lines(&text::decode(&gzip::read(path)?)).flat_map(|(_, line)| [line, "\n"]).collect();
        let ends: Vec<usize> = content.match_indices('\n').map(|(offset, _)| offset).collect();
        let mut numbers = BTreeMap::new();
        let root = DeTable::parse_recoverable(&content).0.into_inner();
        let mut pending = Vec::from_iter(root.iter().map(|(key, value)| (key.get_ref().to_lowercase(), value)));
        while let Some((name, value)) = pending.pop() {
            match value.get_ref() {
                DeValue::Table(table) => pending.extend(
                    table.iter().map(|(key, value)| (format!("{name}.{}", key.get_ref().to_lowercase()), value)),
                ),
                DeValue::Array(array) => {
                    pending.extend(array.iter().enumerate().map(|(index, value)| (format!("{name}.{index}"), value)));
                }
                _ => {}
            }
            numbers.insert(name, 1 + ends.partition_point(|&end| end < value.span().start));
        }
        Ok(Self { path: path.to_owned(), numbers })
    }

    /// The line of a key or an item, named as in `elevation.files.0`.
    pub(super) fn of(&self, name: &str) -> FileLine {
        FileLine { path: self.path.clone(), number: self.numbers.get(name).copied().unwrap_or(1) }
    }
}
