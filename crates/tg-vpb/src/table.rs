//! The table that gives each area type its land class, and some a material for lines.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tg_construct::Priorities;
use tg_core::report::Reporter;
use tg_core::{FileError, toml_file};

use crate::class::LandClass;

const BUILT_IN: &str = include_str!("../../../data/land_classes.toml");

/// How each area type is drawn in World Scenery 3.0.
///
/// ```
/// let table = tg_vpb::ClassTable::default();
/// assert_eq!(table.class("lake"), Some(tg_vpb::LandClass(41)));
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct ClassTable {
    /// Area types are in lower case.
    classes: BTreeMap<String, LandClass>,
    lines: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    classes: BTreeMap<String, ClassNumber>,
    lines: BTreeMap<String, Material>,
}

#[derive(Deserialize)]
#[serde(try_from = "i64")]
struct ClassNumber(LandClass);

impl TryFrom<i64> for ClassNumber {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let class = u8::try_from(number).ok().map(LandClass).filter(|&class| class != LandClass::UNKNOWN);
        class.map(Self).ok_or_else(|| format!("{number} is no land class: they run from 1 to 255"))
    }
}

/// It becomes a word of an object list, and part of a file's name.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Material(String);

impl TryFrom<String> for Material {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
            true => Ok(Self(name)),
            false => Err(format!("{name:?} is no material: use letters, digits, - and _")),
        }
    }
}

impl Default for ClassTable {
    fn default() -> Self {
        let file = toml_file::parse("land_classes.toml".as_ref(), BUILT_IN.as_bytes());
        Self { classes: BTreeMap::new(), lines: BTreeMap::new() }.with(file.expect("the built-in table is tested"))
    }
}

impl ClassTable {
    /// The built-in table, with the entries of a file in place of its own. Warns of entries that look like slips.
    pub fn read(path: &Path, priorities: &Priorities, reporter: &dyn Reporter) -> Result<Self, FileError> {
        let (file, built_in): (File, _) = (toml_file::read(path)?, Self::default());
        let warn = |message: String| reporter.warn(&FileError::invalid(path, message));
        for name in file.classes.keys().chain(file.lines.keys()) {
            if priorities.spelling(name).is_none() && built_in.class(name).is_none() {
                warn(format!("{name:?} is not an area type of the priorities"));
            }
        }
        for (name, ClassNumber(class)) in file.classes.iter().filter(|(_, class)| class.0.material().is_none()) {
            warn(format!("FlightGear 2024.1 has no material for land class {}, which {name:?} is given", class.0));
        }
        Ok(built_in.with(file))
    }

    fn with(mut self, file: File) -> Self {
        self.classes.extend(file.classes.into_iter().map(|(name, class)| (name.to_ascii_lowercase(), class.0)));
        self.lines.extend(file.lines.into_iter().map(|(name, material)| (name.to_ascii_lowercase(), material.0)));
        self.lines.retain(|_, material| !material.is_empty());
        self
    }

    /// The land class of an area type in any letter case.
    pub fn class(&self, area_type: &str) -> Option<LandClass> {
        self.classes.get(&area_type.to_ascii_lowercase()).copied()
    }

    /// The class of an area type that has none: that of `Default`.
    pub(crate) fn fallback(&self) -> LandClass {
        self.classes["default"]
    }

    /// The material of an area type whose lines are drawn as line features.
    pub(crate) fn line_material(&self, area_type: &str) -> Option<&str> {
        self.lines.get(&area_type.to_ascii_lowercase()).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_area_type_has_a_class_that_flightgear_knows() {
        let rows = include_str!("../../../data/default_priorities.txt").lines().filter(|row| !row.starts_with('#'));
        let names: Vec<&str> = rows.filter_map(|row| row.split_whitespace().next()).collect();
        assert!(names.len() > 80);
        let table = ClassTable::default();
        for name in names {
            assert!(table.class(name).and_then(LandClass::material).is_some(), "{name}");
        }
    }
}
