//! What is kept of the reading of a source, so that its faults show on each run and not only on the first.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_cache::Digest;
use tg_construct::Priorities;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_vector::Decoded;

use crate::project::Vectors;
use crate::tally::Said;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SourceNotes {
    pub(super) said: Said,
    /// Each area type among its polygons, with the number of a rule that gave it.
    area_types: BTreeMap<String, usize>,
    /// The indices of all buckets of each lake that reaches beyond those that were read.
    lakes: BTreeSet<Vec<u32>>,
}

impl SourceNotes {
    pub(super) fn new(decoded: &Decoded, said: Said) -> Self {
        let area_types = decoded.area_types().map(|(name, rule)| (name.to_owned(), rule)).collect();
        let lakes = decoded.cut_off().map(|lake| lake.iter().map(|bucket| bucket.index()).collect()).collect();
        Self { said, area_types, lakes }
    }

    /// `folder` holds the source's polygons.
    pub(super) fn load(folder: &Path) -> Option<Self> {
        tg_cache::load(&path_in(folder), Digest::default())
    }

    /// Gives the file's path.
    pub(super) fn store(&self, folder: &Path) -> Result<PathBuf, FileError> {
        let path = path_in(folder);
        tg_cache::store(&path, Digest::default(), self).map(|()| path)
    }

    /// Takes over the notes on another band of the same source.
    pub(super) fn add(&mut self, other: Self) {
        self.said.add(other.said);
        self.area_types.extend(other.area_types);
        self.lakes.extend(other.lakes);
    }

    pub(super) fn lakes(&self) -> impl Iterator<Item = Vec<Bucket>> {
        self.lakes.iter().map(|indices| indices.iter().copied().filter_map(Bucket::from_index).collect())
    }

    /// Every tile with an area type that the priorities lack would fail.
    pub(super) fn check_area_types(&self, vectors: &Vectors, priorities: &Priorities) -> Result<(), FileError> {
        let Some((name, &rule)) = self.area_types.iter().find(|(name, _)| priorities.spelling(name).is_none()) else {
            return Ok(());
        };
        let rule = vectors.rule_names.get(rule).map_or("a rule", String::as_str);
        let fault = format!("{rule} gives the area type {name:?}, which is not in the priorities");
        Err(FileError::invalid(vectors.source.to_string().as_ref(), fault))
    }
}

fn path_in(folder: &Path) -> PathBuf {
    folder.join(".notes")
}
