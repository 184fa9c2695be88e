//! Rules: which features become polygons, of what type and width, and in which folder.

mod error;
mod metres;
mod names;
mod patterns;
mod role;
mod table;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use tg_core::polygon::Role;

pub use self::error::ValueError;
pub use self::metres::Metres;
pub use self::names::{AreaType, Folder};
pub(crate) use self::patterns::Patterns;
use self::role::RuleRole;
pub use self::table::{read_rules, shipped_rules};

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
    pub(crate) conditions: BTreeMap<String, Patterns>,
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
    /// What its features say of land and sea.
    pub(crate) role: Option<RuleRole>,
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
            role: None,
        }
    }
}

impl Rule {
    /// A rule that takes all lines, and the outlines of all polygons, as cliffs.
    pub fn for_cliffs() -> Self {
        Self { area_type: AreaType("Cliffs".into()), role: Some(RuleRole::Cliff), ..Self::default() }
    }

    /// Whether it makes cliff lines, and no polygons.
    pub fn is_for_cliffs(&self) -> bool {
        self.role == Some(RuleRole::Cliff)
    }

    /// The folder of its polygons, relative to the work folder.
    pub fn destination(&self) -> &Path {
        self.folder.as_ref().map_or(Path::new(&*self.area_type.0), |folder| &folder.0)
    }

    pub(crate) fn role(&self) -> Option<Role> {
        self.role.and_then(RuleRole::of_polygons)
    }

    /// Whether it only applies with [`Options::coast`](crate::Options::coast).
    pub fn is_for_coasts(&self) -> bool {
        matches!(self.role, Some(RuleRole::Coastline | RuleRole::Sea))
    }

    /// The query, unless it is blank.
    pub fn sql(&self) -> Option<&str> {
        self.query.as_deref().filter(|query| !query.trim().is_empty())
    }

    /// The names of the columns in its `match`.
    pub fn matched_columns(&self) -> impl Iterator<Item = &str> {
        self.conditions.keys().map(String::as_str)
    }

    /// The names of the columns that override its area type and widths.
    pub(crate) fn overriding_columns(&self) -> impl Iterator<Item = &str> {
        [&self.area_type_column, &self.line_width_column, &self.point_width_column]
            .into_iter()
            .flatten()
            .map(|name| &**name)
    }

    /// Whether anything but a feature's shape decides what becomes of it.
    pub(crate) fn reads_columns(&self) -> bool {
        self.sql().is_some() || self.matched_columns().chain(self.overriding_columns()).next().is_some()
    }
}
