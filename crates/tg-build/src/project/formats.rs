//! Which kinds of scenery a project makes, and the settings of World Scenery 3.0.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;
use tg_construct::Priorities;
use tg_core::FileError;
use tg_core::report::Reporter;
use tg_vpb::ClassTable;

/// World Scenery 2.0, 3.0 or both. They are written `ws2`, `ws3` and `ws2,ws3`.
///
/// ```
/// use tg_build::Formats;
///
/// assert_eq!("ws3, WS2".parse(), Ok(Formats::Both));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "FormatNames")]
#[non_exhaustive]
pub enum Formats {
    /// Tiles in `Terrain`.
    #[default]
    Ws2,
    /// Cells in `vpb`. `Terrain` holds only the airports.
    Ws3,
    /// Tiles and cells.
    Both,
}

impl Formats {
    /// What this and `other` make together.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Both }
    }

    pub(crate) fn has_ws2(self) -> bool {
        self != Self::Ws3
    }

    pub(crate) fn has_ws3(self) -> bool {
        self != Self::Ws2
    }
}

impl FromStr for Formats {
    type Err = String;

    fn from_str(names: &str) -> Result<Self, String> {
        let named = |name: &str| match name.trim().to_ascii_lowercase().as_str() {
            "ws2" => Ok(Self::Ws2),
            "ws3" => Ok(Self::Ws3),
            "both" => Ok(Self::Both),
            _ => Err(format!("{name:?} is not one of ws2, ws3 and both")),
        };
        let (first, others) = names.split_once(',').unwrap_or((names, names));
        others.split(',').try_fold(named(first)?, |formats, name| Ok(formats.and(named(name)?)))
    }
}

impl fmt::Display for Formats {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ws2 => "ws2",
            Self::Ws3 => "ws3",
            Self::Both => "ws2,ws3",
        })
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the format must be \"ws2\", \"ws3\", or a list of both")]
enum FormatNames {
    One(String),
    Several(Vec<String>),
}

impl TryFrom<FormatNames> for Formats {
    type Error = String;

    fn try_from(names: FormatNames) -> Result<Self, String> {
        match names {
            FormatNames::One(name) => name.parse(),
            FormatNames::Several(names) => names.join(",").parse(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Ws3Table {
    classes: Option<PathBuf>,
    zip: bool,
}

#[derive(Debug)]
pub(crate) struct Ws3 {
    pub(crate) classes: ClassTable,
    pub(crate) is_zipped: bool,
}

impl Ws3Table {
    pub(super) fn read(
        self,
        folder: &Path,
        priorities: &Priorities,
        reporter: &dyn Reporter,
    ) -> Result<Ws3, FileError> {
        let classes =
            self.classes.map(|name| ClassTable::read(&folder.join(name), priorities, reporter)).transpose()?;
        Ok(Ws3 { classes: classes.unwrap_or_default(), is_zipped: self.zip })
    }
}
