//! Getting an address: from the cache where that will do, and otherwise from the network into the cache.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use tg_core::gzip;

use crate::FetchError;
use crate::cache::{Cache, CachedReply};
use crate::http::{Address, Checksum, Client, Download};

/// How long a download is reused without asking. The Gateway blocks clients that fetch its list often.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

/// Whether the cache may answer for a service.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    /// Yes, with a recent download.
    Recent,
    /// Only if the service says that nothing has changed.
    Current,
}

pub(crate) struct Downloader<'a> {
    pub(crate) cache: Cache,
    /// `None` when offline.
    client: Option<Client<'a>>,
    received_bytes: Cell<u64>,
    title: RefCell<Option<String>>,
}

impl<'a> Downloader<'a> {
    pub(crate) fn new(cache: Cache, client: Option<Client<'a>>) -> Self {
        Self { cache, client, received_bytes: Cell::new(0), title: RefCell::new(None) }
    }

    /// Names the progress bars from now on. Until then each has the last part of its address.
    pub(crate) fn set_title(&self, title: String) {
        self.title.replace(Some(title));
    }

    pub(crate) fn received_bytes(&self) -> u64 {
        self.received_bytes.get()
    }

    /// The record that [`Self::get`] would give without asking the service.
    pub(crate) fn cached(&self, address: &Address, freshness: Freshness) -> Result<Option<CachedReply>, FetchError> {
        if freshness == Freshness::Current {
            return Ok(None);
        }
        Ok(self.cache.record(address)?.filter(|record| self.client.is_none() || record.age() < MAX_AGE))
    }

    pub(crate) fn get(
        &self,
        address: &Address,
        checksum: Checksum,
        freshness: Freshness,
    ) -> Result<CachedReply, FetchError> {
        if let Some(record) = self.cached(address, freshness)? {
            return Ok(record);
        }
        let title = self.title.borrow().clone().unwrap_or_else(|| address.file_name().to_owned());
        let mut download = Download::open(self.client(address)?, address, title, self.cache.draft(address))?;
        // Another process may have fetched it while this one waited for the lock.
        let record =
            self.cached(address, freshness)?.map_or_else(|| self.download(&mut download, address, checksum), Ok);
        self.received_bytes.set(self.received_bytes.get() + download.received_bytes);
        download.close()?;
        record
    }

    /// Gets a reply and reads it with `parse`. One that cannot be read is forgotten, so that the next run asks again.
    pub(crate) fn read<T>(
        &self,
        address: &Address,
        checksum: Checksum,
        freshness: Freshness,
        parse: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, FetchError> {
        let record = self.get(address, checksum, freshness)?;
        parse(&gzip::read(&self.cache.content(&record.sha256))?).or_else(|cause| {
            self.cache.forget(address)?;
            Err(FetchError::download(address, format!("the reply cannot be used: {cause}")))
        })
    }

    /// The size that the service states.
    pub(crate) fn size(&self, address: &Address) -> Result<Option<u64>, FetchError> {
        self.client(address)?.size(address)
    }

    fn client(&self, address: &Address) -> Result<&Client<'a>, FetchError> {
        self.client.as_ref().ok_or_else(|| FetchError::NotCached(address.to_string()))
    }

    fn download(
        &self,
        download: &mut Download,
        address: &Address,
        checksum: Checksum,
    ) -> Result<CachedReply, FetchError> {
        let known = self.cache.record(address)?;
        let (sha256, version) = match (download.run(checksum, known.as_ref().map(|known| &known.version))?, known) {
            (Some(version), _) => (self.cache.add_draft(download.path())?, version),
            (None, Some(known)) => (known.sha256, known.version),
            (None, None) => return Err(FetchError::download(address, "the server sent nothing")),
        };
        Ok(self.cache.remember(address, sha256, version)?)
    }
}
