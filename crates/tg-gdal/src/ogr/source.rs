//! Naming and opening a vector source.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use gdal::{Dataset, DatasetOptions, GdalOpenFlags};
use tg_core::FileError;
use tg_core::files::{self, has_extension};

use super::error::SourceError;
use crate::messages::{Failure, Messages};
use crate::secrets::Secrets;
use crate::{cover, ffi, names};

/// The files that go with a main file of the same name.
const COMPANIONS: [&str; 16] = [
    "shp",
    "shx",
    "dbf",
    "prj",
    "cpg",
    "qix",
    "sbn",
    "csvt",
    "dat",
    "map",
    "id",
    "mid",
    "gfs",
    "xsd",
    "gpkg-wal",
    "sqlite-wal",
];

/// What is looked for in a zip archive, beside folders of shapefiles.
const SINGLE_FILES: [&str; 8] = ["gpkg", "geojson", "fgb", "gml", "kml", "tab", "pbf", "osm"];

/// A file, a folder, a zip archive or a connection string. It prints without its password.
#[derive(Clone)]
pub struct Source {
    pub(crate) name: PathBuf,
    /// The names in a list of sources, the first included. A single source has none.
    list: Vec<PathBuf>,
    secrets: Secrets,
}

impl Source {
    /// The source that OGR knows by this name.
    pub fn new(name: impl Into<PathBuf>) -> Self {
        let name = name.into();
        Self { secrets: Secrets::of(&name.to_string_lossy()), name, list: Vec::new() }
    }

    /// Several sources that are read as one: the rasters of a land cover, or extracts that share a coastline.
    pub fn of_list(list: Vec<PathBuf>) -> Self {
        let first = Self::new(list.first().cloned().unwrap_or_default());
        if list.len() > 1 { Self { list, ..first } } else { first }
    }

    pub(crate) fn names(&self) -> &[PathBuf] {
        if self.list.is_empty() { std::slice::from_ref(&self.name) } else { &self.list }
    }

    /// The files whose content makes up the source, sorted. A database or a server has none; a missing file is an error.
    pub fn files(&self) -> Result<Vec<PathBuf>, FileError> {
        if !self.list.is_empty() {
            return Ok(self.list.iter().map(|name| Self::new(name).files()).collect::<Result<Vec<_>, _>>()?.concat());
        } else if cover::is_raster(&self.name) {
            return cover::files(&self.name, &|name| Self::new(name).local_path());
        }
        let Some(path) = self.local_path() else { return Ok(Vec::new()) };
        let mut found = with_companions(&path)?;
        if has_extension(&path, &["vrt"]) {
            let members = Messages::listen()
                .map_err(SourceError::from)
                .and_then(|messages| Ok(ffi::file_list(&self.open(&messages)?)));
            for member in members.map_err(|fault| self.error(fault))? {
                found
                    .extend(Self::new(member).local_path().map_or(Ok(BTreeSet::new()), |path| with_companions(&path))?);
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The file or folder on this machine that holds the source.
    fn local_path(&self) -> Option<PathBuf> {
        let name = self.name.to_string_lossy();
        if let Some(inner) = ["/vsizip/", "/vsigzip/", "/vsitar/"].iter().find_map(|prefix| name.strip_prefix(prefix)) {
            let inner = PathBuf::from(inner.replace(['{', '}'], ""));
            return inner.ancestors().find(|archive| archive.is_file()).map(Path::to_owned);
        }
        match name.split_once(':') {
            _ if self.name.exists() => Some(self.name.clone()),
            Some((driver, rest)) if !driver.contains('/') => Path::new(rest).is_file().then(|| rest.into()),
            _ => (!name.starts_with("/vsi")).then(|| self.name.clone()),
        }
    }

    pub(super) fn is_folder_or_archive(&self) -> bool {
        self.name.is_dir() || has_extension(&self.name, &["zip"])
    }

    /// Opens the source. A failure that GDAL only logs, as for one bad file in a folder, is left in `messages`.
    pub(super) fn open(&self, messages: &Messages) -> Result<Dataset, SourceError> {
        if let Some(Err(error)) = self.local_path().map(std::fs::File::open) {
            return Err(SourceError::Read(error));
        }
        names::check(&self.name)?;
        dataset(&self.unpacked_name()?, messages).map_err(SourceError::Open)
    }

    /// The name under which GDAL looks inside a zipped or gzipped file.
    fn unpacked_name(&self) -> Result<PathBuf, SourceError> {
        let name = self.name.display();
        if !self.name.is_file() {
            Ok(self.name.clone())
        } else if has_extension(&self.name, &["gz"]) {
            Ok(format!("/vsigzip/{name}").into())
        } else if has_extension(&self.name, &["zip"]) {
            source_in_archive(Path::new(&format!("/vsizip/{{{name}}}")))
        } else {
            Ok(self.name.clone())
        }
    }

    /// An error that names this source.
    pub(super) fn error(&self, message: impl fmt::Display) -> FileError {
        FileError::invalid(Path::new(&self.to_string()), self.secrets.hide(&message.to_string()))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.secrets.hide(&self.name.to_string_lossy()))?;
        if self.list.len() > 1 { write!(formatter, " and {} more", self.list.len() - 1) } else { Ok(()) }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Source({self})")
    }
}

/// Opens vector data by the name that GDAL knows it under.
pub(super) fn dataset(name: &Path, messages: &Messages) -> Result<Dataset, Failure> {
    let open_flags = GdalOpenFlags::GDAL_OF_VECTOR | GdalOpenFlags::GDAL_OF_VERBOSE_ERROR;
    Dataset::open_ex(name, DatasetOptions { open_flags, ..DatasetOptions::default() })
        .or_else(|error| messages.checked(Err(error)))
}

fn with_companions(path: &Path) -> Result<BTreeSet<PathBuf>, FileError> {
    let mut found = BTreeSet::from_iter(files::walk_visible(path)?);
    if path.is_file() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let goes_with = |other: &PathBuf| other.file_stem() == path.file_stem() && has_extension(other, &COMPANIONS);
        let companions = files::list(folder)?.into_iter().filter(goes_with);
        found.extend(companions.filter_map(|other| Some(path.with_file_name(other.file_name()?))));
    }
    Ok(found)
}

/// The one source in an archive, however deep it lies.
fn source_in_archive(archive: &Path) -> Result<PathBuf, SourceError> {
    let members = gdal::vsi::read_dir(archive, true).map_err(|_| SourceError::DamagedArchive)?;
    let source_of = |member: &PathBuf| match member {
        _ if files::is_from_a_mac(member) => None,
        _ if has_extension(member, &["shp", "gdbtable"]) => member.parent().map(Path::to_owned),
        _ => has_extension(member, &SINGLE_FILES).then(|| member.clone()),
    };
    let sources: BTreeSet<PathBuf> = members.iter().filter_map(source_of).collect();
    let mut paths =
        sources.iter().map(|source| if source == Path::new("") { archive.into() } else { archive.join(source) });
    match (paths.next(), paths.next()) {
        (Some(first), Some(_)) => Err(SourceError::SeveralSources { count: sources.len(), first }),
        (only, _) => Ok(only.unwrap_or_else(|| archive.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_lists_its_own_files_and_no_others() {
        let folder = tempfile::tempdir().unwrap();
        let paths = |names: &[&str]| names.iter().map(|name| folder.path().join(name)).collect::<Vec<_>>();
        let all = paths(&["a.DBF", "a.shp", "a.toml", "b.shp", "c.zip"]);
        all.iter().for_each(|path| std::fs::write(path, "").unwrap());
        assert_eq!(Source::new(&all[1]).files().unwrap(), paths(&["a.DBF", "a.shp"]));
        assert_eq!(Source::new(folder.path()).files().unwrap(), all);
        assert_eq!(Source::new(format!("/vsizip/{}/in/d.shp", all[4].display())).files().unwrap(), paths(&["c.zip"]));
        assert!(Source::new("PG:host=/run dbname=gis").files().unwrap().is_empty());
        assert!(Source::new(folder.path().join("missing.shp")).files().is_err());
    }
}
