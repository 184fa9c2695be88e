//! The priorities file: area types in the order in which they win, each with its class.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use tg_core::report::Reporter;
use tg_core::{FileError, gzip, text};

/// The place of an area type in the list. The lowest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Rank(u32);

/// What an area type does besides showing its material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Class {
    /// Covers the ground and is not drawn.
    Hole,
    /// Adds to the land mask.
    Land,
    /// Hides the lakes and the sea that overlap it.
    Island,
    Road,
    Stream,
    Lake,
    Sea,
    /// Only shows on land.
    Plain,
}

impl Class {
    /// Whether it is made level from side to side.
    pub(crate) fn is_levelled(self) -> bool {
        matches!(self, Self::Road | Self::Stream)
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "hole" => Self::Hole,
            "landmass" | "other" | "cliff" => Self::Land,
            "island" => Self::Island,
            "road" => Self::Road,
            "stream" => Self::Stream,
            "lake" => Self::Lake,
            "ocean" => Self::Sea,
            _ => return None,
        })
    }
}

#[derive(Debug, thiserror::Error)]
enum SyntaxError {
    #[error("the file must start with two area types, such as Default and Ocean")]
    NoHeader,
    #[error("line {line}: the area type {name} has no class")]
    NoClass { line: usize, name: String },
    #[error("line {line}: {name}, the area type of whatever no polygon covers, is not in the list")]
    UnlistedLeftover { line: usize, name: String },
}

/// The area types, in the order in which they win.
///
/// ```
/// let priorities = tg_construct::Priorities::default();
/// assert_eq!(priorities.spelling("drycrop"), Some("DryCrop"));
/// assert_eq!(priorities.spelling("Grasland"), None);
/// ```
#[derive(Clone, Debug)]
pub struct Priorities {
    types: Vec<(String, Class)>,
    ranks: BTreeMap<String, Rank>,
    leftover: Rank,
}

impl Default for Priorities {
    fn default() -> Self {
        Self::parse(include_str!("../../../../data/default_priorities.txt"), drop)
            .expect("the built-in priorities are tested")
    }
}

impl Priorities {
    /// Reads a priorities file, and warns of classes that it does not know.
    pub fn read(path: &Path, reporter: &dyn Reporter) -> Result<Self, FileError> {
        let warn = |message: String| reporter.warn(&FileError::invalid(path, message));
        Self::parse(&text::decode(&gzip::read(path)?), warn).map_err(|fault| FileError::invalid(path, fault))
    }

    /// `area_type` as the list spells it, if it is listed in any letter case.
    pub fn spelling(&self, area_type: &str) -> Option<&str> {
        self.rank(area_type).map(|rank| self.name(rank))
    }

    /// The area types of the class `lake`.
    pub fn lake_types(&self) -> Vec<String> {
        self.types.iter().filter(|(_, class)| *class == Class::Lake).map(|(name, _)| name.clone()).collect()
    }

    fn parse(content: &str, warn: impl Fn(String)) -> Result<Self, SyntaxError> {
        let mut words = text::lines(content).flat_map(|(number, line)| {
            line.split('#').next().unwrap_or_default().split_whitespace().map(move |word| (number, word))
        });
        let (Some(_unused_default), Some((leftover_line, leftover))) = (words.next(), words.next()) else {
            return Err(SyntaxError::NoHeader);
        };
        let mut priorities = Self { types: Vec::new(), ranks: BTreeMap::new(), leftover: Rank(0) };
        while let Some((line, name)) = words.next() {
            // A class may stand on the next line, unless it could as well be the next area type.
            let class = words.next().and_then(|(at, word)| match Class::named(word) {
                None if at == line => {
                    warn(format!(
                        "line {line}: {word} is no class, so {name} shows only where other land lies under it"
                    ));
                    Some(Class::Plain)
                }
                class if at == line => class,
                class => class.filter(|_| word.starts_with(char::is_lowercase)),
            });
            let class = class.ok_or_else(|| SyntaxError::NoClass { line, name: name.to_owned() })?;
            priorities.ranks.entry(name.to_owned()).or_insert(Rank(priorities.types.len() as u32));
            priorities.types.push((name.to_owned(), class));
        }
        priorities.leftover = priorities
            .rank(leftover)
            .ok_or_else(|| SyntaxError::UnlistedLeftover { line: leftover_line, name: leftover.to_owned() })?;
        Ok(priorities)
    }

    /// Another letter case is accepted where it can mean only one name.
    pub(crate) fn rank(&self, area_type: &str) -> Option<Rank> {
        self.ranks.get(area_type).copied().or_else(|| {
            let mut alike = self.ranks.iter().filter(|(name, _)| name.eq_ignore_ascii_case(area_type));
            alike.next().filter(|_| alike.next().is_none()).map(|(_, &rank)| rank)
        })
    }

    pub(crate) fn leftover(&self) -> Rank {
        self.leftover
    }

    /// The area type of land that no polygon covers: the last that is land, unless there is `Default`.
    pub(crate) fn bare_land(&self) -> Rank {
        let last = self.types.iter().rposition(|&(_, class)| class == Class::Land).map(|index| Rank(index as u32));
        self.rank("Default").or(last).unwrap_or(self.leftover)
    }

    pub(crate) fn name(&self, rank: Rank) -> &str {
        &self.types[rank.0 as usize].0
    }

    pub(crate) fn class(&self, rank: Rank) -> Class {
        self.types[rank.0 as usize].1
    }

    /// The part that affects a tile, for a digest.
    pub(crate) fn content(&self) -> impl Serialize {
        (&self.types, self.leftover)
    }
}
