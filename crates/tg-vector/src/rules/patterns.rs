//! The values that a rule accepts in one column.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use wildmatch::WildMatch;

/// Texts with `*` and `?`, in any letter case. Those written with a leading `!` refuse a value instead.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Patterns {
    accepted: Vec<WildMatch>,
    refused: Vec<WildMatch>,
}

impl Patterns {
    pub(crate) fn accept(&self, value: &str) -> bool {
        let any_of = |patterns: &[WildMatch]| patterns.iter().any(|pattern| pattern.matches(value));
        (self.accepted.is_empty() || any_of(&self.accepted)) && !any_of(&self.refused)
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Patterns {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text, a whole number, or a list of one or more of them")
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<Self, E> {
        match text.strip_prefix('!') {
            Some(refused) => self.refused.push(WildMatch::new_case_insensitive(refused)),
            None => self.accepted.push(WildMatch::new_case_insensitive(text)),
        }
        Ok(self)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<List: SeqAccess<'de>>(mut self, mut list: List) -> Result<Self, List::Error> {
        while let Some(Self { accepted, refused }) = list.next_element()? {
            self.accepted.extend(accepted);
            self.refused.extend(refused);
        }
        if self == Self::default() { Err(de::Error::invalid_length(0, &self)) } else { Ok(self) }
    }
}
