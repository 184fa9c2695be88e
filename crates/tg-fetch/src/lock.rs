//! The lock file: the request, and the address and digest of each file that answered it.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tg_core::{FileError, files, text};

use crate::digest::Sha256;
use crate::http::Address;
use crate::request::Request;
use crate::services::DataFile;

pub(crate) const FILE_NAME: &str = "tg-fetch.lock";

const VERSION: i64 = 1;

const HEADING: &str =
    "# Written by tg-fetch. Keep it with scenery.toml: `tg-fetch FOLDER` then gets these same bytes.\n\n";

#[derive(Serialize, Deserialize)]
pub(crate) struct Lock {
    version: i64,
    /// West, south, east and north.
    pub(crate) area: [f64; 4],
    pub(crate) request: Request,
    #[serde(default, rename = "file")]
    pub(crate) files: Vec<LockedFile>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct LockedFile {
    #[serde(flatten)]
    pub(crate) file: DataFile,
    /// Geofabrik's `-latest` leads to a dated file, which keeps these bytes for a while after it has moved on.
    pub(crate) redirected_to: Option<Address>,
    pub(crate) bytes: u64,
    pub(crate) sha256: Sha256,
}

impl Lock {
    pub(crate) fn new(area: [f64; 4], request: Request, files: Vec<LockedFile>) -> Self {
        Self { version: VERSION, area, request, files }
    }

    /// `None` if the folder has none.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>, FileError> {
        let path = folder.join(FILE_NAME);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| FileError::read(&path, error))?,
        };
        let content = text::decode(&bytes);
        let damaged = |error: toml::de::Error| {
            let line =
                content.bytes().take(error.span().unwrap_or_default().start).filter(|&byte| byte == b'\n').count();
            FileError::invalid(
                &path,
                format!("line {}: {}; delete the file to start afresh", line + 1, error.message()),
            )
        };
        match content.parse::<toml::Table>().map_err(damaged)?.get("version").and_then(toml::Value::as_integer) {
            Some(version) if version > VERSION => {
                Err(FileError::invalid(&path, format!("version {version} needs a newer tg-fetch")))
            }
            _ => toml::from_str(&content).map(Some).map_err(damaged),
        }
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<(), FileError> {
        let path = folder.join(FILE_NAME);
        let content = toml::to_string(self).map_err(|fault| FileError::invalid(&path, fault))?;
        files::write(&path, (HEADING.to_owned() + &content).as_bytes())
    }

    /// The entry for the same path in the project as `file`.
    pub(crate) fn in_place_of(&self, file: &DataFile) -> Option<&LockedFile> {
        self.files
            .iter()
            .find(|locked| locked.file.name == file.name && locked.file.service.kind() == file.service.kind())
    }
}
