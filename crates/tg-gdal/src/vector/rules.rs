//! Rules: which features become polygons, of what type and width, and in which folder.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use tg_core::FileError;

use super::Metres;
use super::patterns::Patterns;
use crate::toml_file;

const SHIPPED: [(&str, &str); 2] = [
    ("osm", include_str!("../../../../data/rules/osm.toml")),
    ("corine", include_str!("../../../../data/rules/corine.toml")),
];

/// The sea and the gaps of old land cover data. The sea is whatever no polygon covers.
const SKIPPED_AREA_TYPES: [&str; 4] = ["Ocean", "Bay  Estuary or Ocean", "Void Area", "Null"];

const MAX_NAME_BYTES: usize = 255;

/// What one call of `ogr-decode` says. In TOML the keys are the names of its options.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Rule {
    /// The only layer that it applies to.
    pub layer: Option<String>,
    /// An SQL condition on the attributes.
    #[serde(rename = "where")]
    pub query: Option<String>,
    /// The values that columns must have.
    #[serde(rename = "match")]
    pub(super) conditions: BTreeMap<String, Patterns>,
    /// Where its polygons go. By default that is the folder named like `area_type`.
    pub folder: Option<Folder>,
    /// The type of its polygons.
    pub area_type: AreaType,
    /// A column that overrides `area_type` where it is not empty.
    pub area_type_column: Option<String>,
    /// The width of lines.
    pub line_width: Metres,
    /// A column that overrides `line_width` where it is neither empty nor 0.
    pub line_width_column: Option<String>,
    /// The side of the square that a point becomes.
    pub point_width: Metres,
    /// A column that overrides `point_width` likewise.
    pub point_width_column: Option<String>,
    /// Longer edges of polygons and squares are divided. 0 leaves them whole.
    pub max_segment: Metres,
    /// Whether the texture of a line follows it.
    pub texture_lines: bool,
    /// Whether lines of the type `Cliffs` are textured by height, even with `texture_lines`.
    pub texture_cliffs: bool,
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            layer: None,
            query: None,
            conditions: BTreeMap::new(),
            folder: None,
            area_type: AreaType("Default".into()),
            area_type_column: None,
            line_width: Metres(50.0),
            line_width_column: None,
            point_width: Metres(500.0),
            point_width_column: None,
            max_segment: Metres(0.0),
            texture_lines: false,
            texture_cliffs: false,
        }
    }
}

impl Rule {
    /// The folder of its polygons, relative to the work folder.
    pub fn destination(&self) -> &Path {
        self.folder.as_ref().map_or(Path::new(&*self.area_type.0), |folder| &folder.0)
    }

    /// The query, unless it is blank.
    pub(super) fn sql(&self) -> Option<&str> {
        self.query.as_deref().filter(|query| !query.trim().is_empty())
    }

    /// Whether anything but a feature's shape decides what becomes of it.
    pub(super) fn reads_columns(&self) -> bool {
        let overriding = [&self.area_type_column, &self.line_width_column, &self.point_width_column];
        self.sql().is_some() || !self.conditions.is_empty() || overriding.into_iter().any(Option::is_some)
    }
}

/// A name from the priorities file. It is also fit to be the name of a folder.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct AreaType(pub(super) Arc<str>);

impl AreaType {
    pub(super) fn is_skipped(&self) -> bool {
        SKIPPED_AREA_TYPES.contains(&&*self.0)
    }
}

impl TryFrom<String> for AreaType {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if name.len() > MAX_NAME_BYTES {
            Err(format!("an area type of {} bytes is longer than the limit of {MAX_NAME_BYTES}", name.len()))
        } else if name.is_empty()
            || name.starts_with('.')
            || name.contains(|letter: char| letter.is_control() || letter == '/')
        {
            Err(format!("the area type {name:?} is empty, starts with a dot, or holds a slash or a control character"))
        } else {
            Ok(Self(name.into()))
        }
    }
}

/// A path that stays inside the work folder. The default is the work folder itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct Folder(PathBuf);

impl TryFrom<PathBuf> for Folder {
    type Error = String;

    fn try_from(path: PathBuf) -> Result<Self, String> {
        let parts = || path.components().filter(|part| *part != Component::CurDir);
        if parts().all(|part| matches!(part, Component::Normal(_))) {
            Ok(Self(parts().collect()))
        } else {
            Err(format!("the folder {path:?} is not inside the work folder"))
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    rule: Vec<Rule>,
}

impl Table {
    fn rules(self, name: &Path) -> Result<Vec<Rule>, FileError> {
        if self.rule.is_empty() { Err(FileError::invalid(name, "there is no [[rule]]")) } else { Ok(self.rule) }
    }
}

/// The rules of a TOML file, or of the shipped table `osm` or `corine` if `name` is just that word.
pub fn read_rules(name: &Path) -> Result<Vec<Rule>, FileError> {
    let table: Table = match name.to_str().and_then(shipped_rules) {
        Some(text) => toml_file::parse(name, text.as_bytes())?,
        None => toml_file::read(name)?,
    };
    table.rules(name)
}

/// The text of the shipped table with this name.
pub fn shipped_rules(name: &str) -> Option<&'static str> {
    SHIPPED.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|&(_, text)| text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `FUZZ_ROUNDS` sets a longer run.
    #[test]
    fn a_mutated_table_is_refused_with_a_line_or_stays_inside_the_work_folder() {
        let table = "[[rule]]\nmatch = { a = ['b*', '!c', 1] }\narea-type = 'Lake'\nfolder = 'a/b'\n\
                     line-width = 2.5\ntexture-lines = true\n[[rule]]\narea-type = 'x'\nwhere = 'a = 1'\n";
        let mut random = fastrand::Rng::with_seed(3);
        let mut accepted = 0;
        for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(5000, |rounds| rounds.parse().unwrap()) {
            let mut bytes = table.as_bytes().to_vec();
            for _ in 0..random.u8(1..4) {
                let at = random.usize(..bytes.len() - 1);
                let parts: [&[u8]; 12] = [b"", b"../", b"/", b"\r", b"`", b"'", b"[", b"_", b"A", b"\xE9", b"\0", b"-"];
                bytes.splice(at..at + random.usize(..2), random.choice(parts).unwrap().iter().copied());
            }
            match toml_file::parse::<Table>(Path::new("t"), &bytes) {
                Err(error) => assert!(error.to_string().starts_with("t: line "), "{error}"),
                Ok(table) => {
                    accepted += 1;
                    let mut parts = table.rule.iter().flat_map(|rule| rule.destination().components());
                    assert!(parts.all(|part| matches!(part, Component::Normal(_))));
                }
            }
        }
        assert!(accepted > 100);
    }
}
