//! The materials that FlightGear has textures for.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use tg_core::{FileError, gzip, text};

use super::stock;

/// FlightGear's loader draws these lights without a material.
const BUILT_IN: &str = "RWY_ODALS_LIGHTS";

/// A set of material names.
#[derive(Clone, Debug)]
pub struct KnownMaterials(BTreeSet<String>);

impl KnownMaterials {
    /// Reads names separated by white space. `#` starts a comment.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = gzip::read(path)?;
        let content = text::decode(&bytes);
        let mut names = BTreeSet::new();
        for (number, line) in text::lines(&content) {
            let line = line.split('#').next().unwrap_or_default();
            if line.contains(['<', ',', '\0']) {
                return Err(FileError::invalid(path, format!("line {number}: not a plain list of material names")));
            }
            names.extend(line.split_whitespace().map(str::to_owned));
        }
        if names.is_empty() { Err(FileError::invalid(path, "names no material")) } else { Ok(Self(names)) }
    }

    /// Those that FlightGear has everywhere.
    pub(super) fn stock() -> &'static Self {
        static STOCK: LazyLock<KnownMaterials> = LazyLock::new(|| KnownMaterials(stock::names().collect()));
        &STOCK
    }

    pub(super) fn contains(&self, material: &str) -> bool {
        material == BUILT_IN || self.0.contains(material)
    }
}
