//! The choice of what is land.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What is land where no polygon says so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Land {
    /// Nothing: it is sea, as in TerraGear.
    #[default]
    Polygons,
    /// Ground above sea level. Coastlines and land cover come first.
    Coast,
    /// Everything.
    All,
}

/// A word that names no [`Land`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not one of polygons, coast and all")]
pub struct UnknownLand(String);

impl FromStr for Land {
    type Err = UnknownLand;

    fn from_str(word: &str) -> Result<Self, UnknownLand> {
        let mut choices = [Self::Polygons, Self::Coast, Self::All].into_iter();
        choices.find(|land| land.to_string().eq_ignore_ascii_case(word)).ok_or_else(|| UnknownLand(word.to_owned()))
    }
}

impl TryFrom<String> for Land {
    type Error = UnknownLand;

    fn try_from(word: String) -> Result<Self, UnknownLand> {
        word.parse()
    }
}

impl fmt::Display for Land {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Polygons => "polygons",
            Self::Coast => "coast",
            Self::All => "all",
        })
    }
}
