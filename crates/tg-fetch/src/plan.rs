//! A run: which files a folder should have, and getting them.

use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::report::Reporter;

use crate::FetchError;
use crate::cache::Cache;
use crate::choose::{Choice, Chooser};
use crate::digest::Sha256;
use crate::downloader::{Downloader, Freshness};
use crate::folder::ProjectFolder;
use crate::http::{Address, Checksum, Client, Mirror};
use crate::lock::{self, Lock, LockedFile};
use crate::request::Request;
use crate::services::apt_dat::LazyAptDat;
use crate::services::{DataFile, DataKind, Service, gateway};

/// What to fetch, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FetchOptions {
    /// The default repeats the request in the folder's lock file.
    pub request: Request,
    /// `None` means the system's usual place.
    pub cache_dir: Option<PathBuf>,
    /// A server to ask in place of every service.
    pub mirror: Option<Mirror>,
    /// Use the cache alone.
    pub is_offline: bool,
    /// Take what the services have now, whatever the lock file and the cache hold.
    pub is_update: bool,
}

/// A file of a plan, for a dry run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedFile {
    /// From the project's folder.
    pub path: String,
    /// Where it comes from.
    pub address: String,
    /// `None` if the service does not tell.
    pub bytes: Option<u64>,
    /// Whether it is neither in the folder nor in the cache.
    pub needs_download: bool,
    /// Its source, and the terms.
    pub licence: &'static str,
}

/// What a run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fetched {
    /// How many data files the project has.
    pub files: usize,
    /// How many bytes came over the network, lists included.
    pub downloaded_bytes: u64,
}

/// The files that a folder should have.
pub struct Plan<'a> {
    folder: &'a Path,
    request: Request,
    area: [f64; 4],
    files: Vec<DataFile>,
    notes: Vec<String>,
    earlier: Option<Lock>,
    freshness: Freshness,
    downloader: Downloader<'a>,
    apt_dat: LazyAptDat,
    reporter: &'a dyn Reporter,
}

impl<'a> Plan<'a> {
    /// Takes the files from the lock file if that answers the same request, and otherwise from the services' lists.
    /// The folder is not changed.
    pub fn new(folder: &'a Path, options: &FetchOptions, reporter: &'a dyn Reporter) -> Result<Self, FetchError> {
        let earlier = Lock::read(folder)?;
        let mut request = options.request.for_folder(folder);
        if let Some(lock) = &earlier {
            request = request.continuing(&lock.request);
        }
        let place = request.place.as_ref().ok_or_else(|| FetchError::NoPlace(folder.join(lock::FILE_NAME)))?;
        let client = (!options.is_offline).then(|| Client::new(options.mirror.clone(), reporter));
        let downloader = Downloader::new(Cache::new(options.cache_dir.as_deref())?, client);
        let apt_dat = LazyAptDat::new(folder);
        let freshness = if options.is_update { Freshness::Current } else { Freshness::Recent };
        let (area, files, notes) = match &earlier {
            Some(lock) if lock.request == request && !options.is_update => {
                (lock.area, lock.files.iter().map(|locked| locked.file.clone()).collect(), Vec::new())
            }
            _ => {
                let chooser =
                    Chooser { request: &request, downloader: &downloader, freshness, apt_dat: &apt_dat, reporter };
                let Choice { area, files, notes } = chooser.choose(place)?;
                ([area.west, area.south, area.east, area.north], files, notes)
            }
        };
        Ok(Self { folder, request, area, files, notes, earlier, freshness, downloader, apt_dat, reporter })
    }

    /// What was guessed, and how to choose otherwise.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The files, with their sizes. A size that cannot be had is reported as a failure.
    pub fn list(&self) -> Result<Vec<ListedFile>, FetchError> {
        let listed = |file: &DataFile| {
            let (bytes, needs_download) = self.size(file)?;
            let (path, address, licence) = (file.path(), file.address.clone(), file.service.licence());
            Ok(ListedFile { path, address, bytes, needs_download, licence })
        };
        self.files.iter().map(listed).collect()
    }

    /// Gets the files, and then writes them, the project file and the lock file. A failed download changes none.
    pub fn fetch(self) -> Result<Fetched, FetchError> {
        let found = self.files.iter().map(|file| self.in_folder(file)).collect::<Result<Vec<_>, _>>()?;
        let files = self.files.iter().zip(&found).zip(1..).map(|((file, found), number): (_, usize)| {
            self.downloader.set_title(format!("{} ({number} of {})", file.name, self.files.len()));
            self.obtain(file, found.as_ref())
        });
        let lock = Lock::new(self.area, self.request.clone(), files.collect::<Result<_, _>>()?);
        let folder = ProjectFolder { root: self.folder, earlier: self.earlier.as_ref(), reporter: self.reporter };
        folder.update(&lock, &found, &self.downloader.cache)?;
        Ok(Fetched { files: lock.files.len(), downloaded_bytes: self.downloader.received_bytes() })
    }

    fn in_folder(&self, file: &DataFile) -> Result<Option<Sha256>, FileError> {
        Sha256::of_file(&self.folder.join(file.path()))
    }

    /// The entry of the lock file that this file must match.
    fn pin(&self, file: &DataFile) -> Option<&LockedFile> {
        let locked = self.earlier.as_ref()?.in_place_of(file)?;
        (locked.file == *file && self.freshness == Freshness::Recent).then_some(locked)
    }

    /// Whether the folder or the cache has these bytes, or the user has an edited airport in their place.
    fn is_at_hand(&self, pin: &LockedFile, found: Option<&Sha256>) -> Result<bool, FileError> {
        let is_in_folder =
            found.is_some_and(|found| *found == pin.sha256 || pin.file.service.kind() == DataKind::Airports);
        Ok(is_in_folder || self.downloader.cache.holds(&pin.sha256)?)
    }

    /// A file's size, and whether it must be downloaded.
    fn size(&self, file: &DataFile) -> Result<(Option<u64>, bool), FetchError> {
        if let Some(pin) = self.pin(file) {
            return Ok((Some(pin.bytes), !self.is_at_hand(pin, self.in_folder(file)?.as_ref())?));
        }
        if file.service == Service::AptDat {
            return Ok((Some(self.apt_dat.layout(file)?.len() as u64), false));
        }
        let address = file.web_address()?;
        Ok(match self.downloader.cached(&address, self.freshness)? {
            Some(record) => (Some(self.cached_size(&record.sha256)?), false),
            None => {
                (self.downloader.size(&address).inspect_err(|error| self.reporter.fail(error)).ok().flatten(), true)
            }
        })
    }

    fn cached_size(&self, digest: &Sha256) -> Result<u64, FileError> {
        let path = self.downloader.cache.content(digest);
        path.metadata().map(|file| file.len()).map_err(|error| FileError::read(&path, error))
    }

    /// Sees to it that a file is in the folder or the cache.
    fn obtain(&self, file: &DataFile, found: Option<&Sha256>) -> Result<LockedFile, FetchError> {
        let Some(pin) = self.pin(file) else {
            let (sha256, redirected_to) = self.bring(file, self.freshness)?;
            return Ok(LockedFile { file: file.clone(), redirected_to, bytes: self.cached_size(&sha256)?, sha256 });
        };
        // The dated file may be gone. Then the address itself says what became of it.
        let has_pinned_bytes = |address: &Address| {
            self.downloader
                .get(address, Checksum::None, Freshness::Current)
                .is_ok_and(|record| record.sha256 == pin.sha256)
        };
        let is_same = self.is_at_hand(pin, found)?
            || pin.redirected_to.as_ref().is_some_and(has_pinned_bytes)
            || self.bring(file, Freshness::Current)?.0 == pin.sha256;
        if is_same { Ok(pin.clone()) } else { Err(FetchError::Changed(file.address.clone())) }
    }

    /// Brings a file into the cache. Gives its digest, and where its address led if that is another.
    fn bring(&self, file: &DataFile, freshness: Freshness) -> Result<(Sha256, Option<Address>), FetchError> {
        let layout = match file.service {
            Service::AptDat => self.apt_dat.layout(file)?,
            Service::Gateway => gateway::layout(&self.downloader, freshness, file)?,
            service => {
                let address = file.web_address()?;
                let record = self.downloader.get(&address, service.checksum(), freshness)?;
                return Ok((record.sha256, Some(record.version.address).filter(|last| *last != address)));
            }
        };
        Ok((self.downloader.cache.add(&layout)?, None))
    }
}
