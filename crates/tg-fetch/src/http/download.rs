//! One download into a draft file. It resumes after a broken transfer or a killed run, and is checked at its end.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_core::{FileError, files};
use ureq::http::{Method, StatusCode};

use super::address::Address;
use super::client::{Client, Reply, Setback};
use crate::FetchError;
use crate::digest::{hash_file, is_hex};

/// Where a service publishes a file's MD5 digest.
#[derive(Clone, Copy)]
pub(crate) enum Checksum {
    None,
    /// In the ETag, as Amazon S3 does for a file that was uploaded in one piece.
    Etag,
    /// At the same address with `.md5` added.
    Beside,
}

/// What tells one version of a file from another. Pieces are joined only if all of it is equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Version {
    /// After any redirects.
    pub(crate) address: Address,
    etag: Option<String>,
    modified: Option<String>,
    bytes: Option<u64>,
}

impl Version {
    fn of(reply: &Reply, bytes: Option<u64>) -> Self {
        let [etag, modified] = ["etag", "last-modified"].map(|name| reply.header(name).map(str::to_owned));
        Self { address: reply.address.clone(), etag, modified, bytes }
    }
}

/// A download. Another process that wants the same file waits until it is closed.
pub(crate) struct Download<'a> {
    client: &'a Client<'a>,
    address: &'a Address,
    /// For its progress bar.
    title: String,
    draft: File,
    /// On a file of its own, because a lock on the draft would move with it into the cache.
    _lock: File,
    path: PathBuf,
    /// The version that the draft is the start of. A file beside the draft keeps it for the next run.
    version: Option<Version>,
    /// The greatest length that the draft has had in this run.
    furthest: u64,
    pub(crate) received_bytes: u64,
}

impl<'a> Download<'a> {
    pub(crate) fn open(
        client: &'a Client<'a>,
        address: &'a Address,
        title: String,
        path: PathBuf,
    ) -> Result<Self, FileError> {
        let _lock = files::lock(&lock_path(&path)).map_err(|error| FileError::write(&lock_path(&path), error))?;
        let draft = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let draft = draft.map_err(|error| FileError::write(&path, error))?;
        let version = fs::read(version_path(&path)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Ok(Self { client, address, title, draft, _lock, path, version, furthest: 0, received_bytes: 0 })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Completes the draft and gives its version; or `None` if the service says that `known` is still current.
    pub(crate) fn run(&mut self, checksum: Checksum, known: Option<&Version>) -> Result<Option<Version>, FetchError> {
        let mut was_damaged = false;
        self.client.retrying(self.address, || {
            let Some(version) = self.transfer(known)? else { return Ok(None) };
            let Some(cause) = self.damage(checksum, &version)? else { return Ok(Some(version)) };
            self.restart(None)?;
            // Geofabrik does not replace a file and its checksum at one moment, so a second try is worth its cost.
            Err(if std::mem::replace(&mut was_damaged, true) {
                Setback::Permanent(cause)
            } else {
                Setback::Transient(cause, None)
            })
        })
    }

    /// Removes what is left of the draft, unless a later run could resume it.
    pub(crate) fn close(self) -> Result<(), FileError> {
        // On Windows, a removed file may keep its name until it is closed.
        drop(self.draft);
        if !fs::metadata(&self.path).is_ok_and(|draft| draft.len() > 0) {
            files::remove(&version_path(&self.path))?;
            files::remove(&self.path)?;
        }
        // This lets the next process in, so it comes last.
        files::remove(&lock_path(&self.path))
    }

    fn transfer(&mut self, known: Option<&Version>) -> Result<Option<Version>, Setback> {
        let length = self.draft.metadata().map_err(|error| FileError::read(&self.path, error))?.len();
        // A draft that is already whole asks for its last byte, which tells whether it is still current.
        let whole = self.version.as_ref().and_then(|version| version.bytes);
        let offset = whole.map_or(0, |whole| length.min(whole.saturating_sub(1)));
        let header = match offset {
            0 => known.and_then(|known| known.etag.clone()).map(|etag| ("if-none-match", etag)),
            _ => Some(("range", format!("bytes={offset}-"))),
        };
        let reply = self.client.send(&Method::GET, self.address, header.as_slice())?;
        let rest = content_range(&reply).filter(|&(first, _)| first == offset);
        let rest_of = rest.map(|(_, whole)| Version::of(&reply, Some(whole)));
        match reply.response.status() {
            StatusCode::NOT_MODIFIED if known.is_some() => return Ok(None),
            StatusCode::OK => {
                self.restart(Some(Version::of(&reply, reply.length())))?;
                self.receive(reply, 0)?;
            }
            StatusCode::PARTIAL_CONTENT if rest_of.is_some() && rest_of == self.version => {
                self.receive(reply, offset)?
            }
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
                self.restart(None)?;
                return Err(Setback::Transient("the file changed during the download".into(), None));
            }
            _ => return Err(reply.refusal()),
        }
        Ok(self.version.clone())
    }

    /// The draft is emptied before its version is replaced, so a kill never leaves old bytes under a new version.
    fn restart(&mut self, version: Option<Version>) -> Result<(), FileError> {
        self.draft.set_len(0).map_err(|error| FileError::write(&self.path, error))?;
        self.version = version;
        files::write(&version_path(&self.path), serde_json::json!(self.version).to_string().as_bytes())
    }

    fn receive(&mut self, reply: Reply, mut offset: u64) -> Result<(), Setback> {
        let unwritable = |error| FileError::write(&self.path, error);
        self.draft.seek(SeekFrom::Start(offset)).map_err(unwritable)?;
        let (reporter, whole) = (self.client.reporter, self.version.as_ref().and_then(|version| version.bytes));
        reporter.begin(&format!("{}, kB", self.title), kilobytes(whole.unwrap_or(0)));
        reporter.advance(kilobytes(offset));

        let (mut body, mut buffer) = (reply.response.into_body().into_reader(), vec![0; 1 << 16]);
        let cause = loop {
            let count = match body.read(&mut buffer) {
                Ok(0) if whole.is_none_or(|whole| offset == whole) => return Ok(()),
                Ok(0) => break "the reply ended".to_owned(),
                Ok(count) => count as u64,
                Err(error) => break error.to_string(),
            };
            self.draft.write_all(&buffer[..count as usize]).map_err(unwritable)?;
            reporter.advance(kilobytes(offset + count) - kilobytes(offset));
            offset += count;
            self.received_bytes += count;
        };
        let cause = format!("the download broke off after {offset} bytes: {cause}");
        let is_further = offset > self.furthest;
        self.furthest = self.furthest.max(offset);
        Err(if is_further { Setback::Interrupted(cause) } else { Setback::Transient(cause, None) })
    }

    /// What is wrong with the finished draft, if anything.
    fn damage(&mut self, checksum: Checksum, version: &Version) -> Result<Option<String>, Setback> {
        let unreadable = |error| FileError::read(&self.path, error);
        let mut start = Vec::new();
        self.draft.rewind().and_then(|()| (&self.draft).take(64).read_to_end(&mut start)).map_err(unreadable)?;
        // No service sends markup, but a proxy or a login page does, and with the status 200.
        if start.trim_ascii_start().first().is_none_or(|&byte| byte == b'<') {
            return Ok(Some("the reply is empty or a web page, not the data".into()));
        }
        let stated = match checksum {
            Checksum::None => None,
            Checksum::Etag => version.etag.as_deref().and_then(|etag| md5_in(etag.trim_matches('"'))),
            Checksum::Beside => {
                let address = self.address.with_suffix(".md5");
                let stated = md5_in(&self.client.text(&address).map_err(Setback::Other)?);
                Some(stated.ok_or_else(|| Setback::Other(FetchError::download(address, "the reply is no checksum")))?)
            }
        };
        let Some(stated) = stated else { return Ok(None) };
        let found = hash_file::<md5::Md5>(&self.path).map_err(unreadable)?;
        Ok((found != stated)
            .then(|| format!("the download's MD5 checksum is {found}, but the service states {stated}")))
    }
}

fn kilobytes(bytes: u64) -> u64 {
    bytes.div_ceil(1000)
}

fn lock_path(draft: &Path) -> PathBuf {
    draft.with_extension("lock")
}

fn version_path(draft: &Path) -> PathBuf {
    draft.with_extension("json")
}

/// The first word, if it is an MD5 digest.
fn md5_in(text: &str) -> Option<String> {
    text.split_ascii_whitespace().next().filter(|word| is_hex(word, 32)).map(str::to_ascii_lowercase)
}

/// The first byte and the whole length, from `bytes FIRST-LAST/WHOLE`.
fn content_range(reply: &Reply) -> Option<(u64, u64)> {
    let (span, whole) = reply.header("content-range")?.strip_prefix("bytes ")?.split_once('/')?;
    Some((span.split_once('-')?.0.parse().ok()?, whole.parse().ok()?))
}
