//! The downloads that all projects share. Any of it may be deleted between runs.
//!
//! Content is filed under its digest, so two projects can hold different versions of one address, and no name from
//! outside becomes a path.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tg_core::{FileError, files};

use crate::FetchError;
use crate::digest::Sha256;
use crate::http::{Address, Version};

/// Names the layout's version.
const FOLDER: &str = "downloads-1";

/// What an address gave when it was last asked.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CachedReply {
    pub(crate) sha256: Sha256,
    pub(crate) version: Version,
    asked: SystemTime,
}

impl CachedReply {
    pub(crate) fn age(&self) -> Duration {
        self.asked.elapsed().unwrap_or_default()
    }
}

pub(crate) struct Cache {
    root: PathBuf,
}

impl Cache {
    /// The cache in `folder`, or in the system's usual place.
    pub(crate) fn new(folder: Option<&Path>) -> Result<Self, FetchError> {
        let folder = folder.map(Path::to_owned).or_else(|| Some(dirs::cache_dir()?.join("terragear")));
        Ok(Self { root: folder.ok_or(FetchError::NoCacheFolder)?.join(FOLDER) })
    }

    pub(crate) fn content(&self, digest: &Sha256) -> PathBuf {
        self.root.join("content").join(digest.as_str())
    }

    /// Whether this content is there and undamaged.
    pub(crate) fn holds(&self, digest: &Sha256) -> Result<bool, FileError> {
        Ok(Sha256::of_file(&self.content(digest))?.as_ref() == Some(digest))
    }

    pub(crate) fn add(&self, bytes: &[u8]) -> Result<Sha256, FileError> {
        let digest = Sha256::of(bytes);
        files::write(&self.content(&digest), bytes).map(|()| digest)
    }

    /// Moves a finished draft in.
    pub(crate) fn add_draft(&self, draft: &Path) -> Result<Sha256, FileError> {
        let digest = Sha256::of_file(draft)?.ok_or_else(|| FileError::invalid(draft, "removed during the download"))?;
        let path = self.content(&digest);
        let moved = fs::create_dir_all(self.root.join("content")).and_then(|()| fs::rename(draft, &path));
        moved.map(|()| digest).map_err(|error| FileError::write(&path, error))
    }

    pub(crate) fn draft(&self, address: &Address) -> PathBuf {
        self.path_for(address, "drafts", "part")
    }

    /// `None` unless the record can be read and its content is sound.
    pub(crate) fn record(&self, address: &Address) -> Result<Option<CachedReply>, FileError> {
        match fs::read(self.record_path(address))
            .ok()
            .and_then(|json| serde_json::from_slice::<CachedReply>(&json).ok())
        {
            Some(record) if self.holds(&record.sha256)? => Ok(Some(record)),
            _ => Ok(None),
        }
    }

    pub(crate) fn remember(
        &self,
        address: &Address,
        sha256: Sha256,
        version: Version,
    ) -> Result<CachedReply, FileError> {
        let (path, record) = (self.record_path(address), CachedReply { sha256, version, asked: SystemTime::now() });
        let json = serde_json::to_vec(&record).map_err(|fault| FileError::invalid(&path, fault))?;
        files::write(&path, &json).map(|()| record)
    }

    pub(crate) fn forget(&self, address: &Address) -> Result<(), FileError> {
        files::remove(&self.record_path(address))
    }

    fn record_path(&self, address: &Address) -> PathBuf {
        self.path_for(address, "addresses", "json")
    }

    fn path_for(&self, address: &Address, folder: &str, extension: &str) -> PathBuf {
        self.root.join(folder).join(Sha256::of(address.to_string().as_bytes()).as_str()).with_extension(extension)
    }
}
