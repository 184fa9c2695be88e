//! Keys that the user adds to an entity.

use std::fmt;
use std::str::FromStr;

use super::error::SettingError;
use crate::Error;

/// A key of an entity with its value, written `NAME=VALUE`. Both are safe to put between quotes in a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntityKey {
    pub(super) name: String,
    pub(super) value: String,
}

impl EntityKey {
    pub(crate) fn pair(&self) -> (&str, &str) {
        (&self.name, &self.value)
    }

    pub(super) fn parse(text: &str) -> Result<Self, SettingError> {
        let pair = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        match pair {
            Some((name, value)) if !name.is_empty() && is_quotable(name) && is_quotable(value) => {
                Ok(Self { name: name.into(), value: value.into() })
            }
            _ => Err(SettingError::Key(text.into())),
        }
    }
}

/// Maps have no escape for a quote, and some editors read a final backslash as one.
pub(super) fn is_quotable(text: &str) -> bool {
    !text.contains(|letter: char| letter == '"' || letter.is_control()) && !text.ends_with('\\')
}

impl FromStr for EntityKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::parse(text)?)
    }
}

impl fmt::Display for EntityKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.name, self.value)
    }
}
