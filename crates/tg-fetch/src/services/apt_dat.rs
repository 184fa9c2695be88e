//! Airports cut from an apt.dat on this machine, such as FlightGear's own.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use tg_airport::AptDat;
use tg_core::FileError;

use super::file::{DataFile, FileName, Service};

/// Where packages and installers put FlightGear's data.
const USUAL_ROOTS: [&str; 6] = [
    "/usr/share/games/flightgear",
    "/usr/share/flightgear",
    "/usr/share/flightgear/data",
    "/usr/local/share/flightgear",
    "/Applications/FlightGear.app/Contents/Resources/data",
    r"C:\Program Files\FlightGear 2020.3\data",
];

/// FlightGear's own apt.dat: under `FG_ROOT` if that is set, and otherwise in a usual place.
pub(crate) fn installed() -> Option<PathBuf> {
    let named = std::env::var_os("FG_ROOT").map(|root| vec![PathBuf::from(root)]);
    let roots = named.unwrap_or_else(|| USUAL_ROOTS.map(PathBuf::from).into());
    roots.iter().map(|root| root.join("Airports").join("apt.dat.gz")).find(|path| path.is_file())
}

pub(crate) fn file(path: &Path, id: &str) -> DataFile {
    DataFile {
        service: Service::AptDat,
        name: FileName::new(&format!("{id}.dat")),
        address: path.display().to_string(),
    }
}

/// The one apt.dat of a run. The world's takes seconds to read, so it is read once, and only if it is needed.
pub(crate) struct LazyAptDat {
    /// Where a relative path starts.
    folder: PathBuf,
    content: OnceCell<AptDat>,
}

impl LazyAptDat {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), content: OnceCell::new() }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<&AptDat, FileError> {
        match self.content.get() {
            Some(known) => Ok(known),
            None => AptDat::read(&self.folder.join(path)).map(|read| self.content.get_or_init(|| read)),
        }
    }

    /// One airport as an apt.dat of its own.
    pub(crate) fn layout(&self, file: &DataFile) -> Result<Vec<u8>, FileError> {
        let (path, id) = (Path::new(&file.address), file.name.stem());
        let entry = self.read(path)?.find(id);
        Ok(entry.ok_or_else(|| FileError::invalid(path, format!("there is no airport {id}")))?.to_apt_dat().into())
    }
}
