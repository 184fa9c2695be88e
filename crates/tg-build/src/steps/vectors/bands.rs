//! A large source that shards divide. Each decodes a band of its buckets, and the last to end joins their records.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_cache::Digest;
use tg_core::{FileError, files};

use super::notes::SourceNotes;
use crate::Shard;
use crate::work::{self, Work};

/// What was made of a source, or of a band of it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Decoding {
    /// Relative to the source's folder.
    pub(super) files: Vec<PathBuf>,
    pub(super) notes: SourceNotes,
}

pub(super) struct Bands<'a> {
    work: &'a Work,
    /// Holds a record for each band that is done.
    folder: PathBuf,
    /// Of the source's inputs and the number of bands.
    key: Digest,
    band: Shard,
    held: Option<File>,
}

impl<'a> Bands<'a> {
    /// Keeps the other shards waiting, but for the time that [`decode`](Self::decode) spends on this band.
    pub(super) fn open(work: &'a Work, source_folder: &Path, inputs: Digest, band: Shard) -> Result<Self, FileError> {
        let held = (band != Shard::default()).then(|| work.lock()).transpose()?;
        Ok(Self { work, folder: source_folder.join(".bands"), key: Digest::of(&(inputs, band.count())), band, held })
    }

    /// Runs `decode` unless this band is done. Gives the whole source once all bands are.
    pub(super) fn decode(
        &mut self,
        decode: impl FnOnce() -> Result<Decoding, FileError>,
    ) -> Result<Option<Decoding>, FileError> {
        // The files of a run with other inputs are about to be replaced.
        if files::list(&self.folder)?.iter().any(|path| self.load(path).is_none()) {
            work::remove_folder(&self.folder)?;
        }
        if self.band == Shard::default() {
            return decode().map(Some);
        }
        if self.load(&self.path(self.band.index())).is_none() {
            self.held = None;
            let decoding = decode()?;
            self.held = Some(self.work.lock()?);
            tg_cache::store(&self.path(self.band.index()), self.key, &decoding)?;
        }
        Ok((0..self.band.count()).try_fold(Decoding::default(), |mut whole, index| {
            let part = self.load(&self.path(index))?;
            whole.files.extend(part.files);
            whole.notes.add(part.notes);
            Some(whole)
        }))
    }

    fn path(&self, index: u32) -> PathBuf {
        self.folder.join(format!("band-{index}"))
    }

    fn load(&self, path: &Path) -> Option<Decoding> {
        tg_cache::load(path, self.key)
    }
}
