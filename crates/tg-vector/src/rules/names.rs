//! The names that a rule gives its polygons and their folder.

use std::path::{Component, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::error::{MAX_NAME_BYTES, ValueError};

/// The sea and the gaps of old land cover data. The sea is whatever no polygon covers.
const SKIPPED_AREA_TYPES: [&str; 4] = ["Ocean", "Bay  Estuary or Ocean", "Void Area", "Null"];

/// A name from the priorities file. It is also fit to be the name of a folder.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct AreaType(pub(crate) Arc<str>);

impl AreaType {
    pub(crate) fn new(name: &str) -> Result<Self, ValueError> {
        let is_unfit = |letter: char| letter.is_control() || std::path::is_separator(letter);
        if name.len() > MAX_NAME_BYTES {
            Err(ValueError::LongAreaType(name.len()))
        } else if name.is_empty() || name.starts_with('.') || name.contains(is_unfit) {
            Err(ValueError::UnfitAreaType(name.to_owned()))
        } else {
            Ok(Self(name.into()))
        }
    }

    pub(crate) fn is_skipped(&self) -> bool {
        SKIPPED_AREA_TYPES.contains(&&*self.0)
    }
}

impl TryFrom<String> for AreaType {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::new(&name).map_err(|error| error.to_string())
    }
}

/// A path that stays inside the work folder. The default is the work folder itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct Folder(pub(super) PathBuf);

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
