//! Expanding the file names, folders and patterns of the project file.

use std::path::{Path, PathBuf};

use tg_core::{FileError, files};
use tg_gdal::raster::is_auxiliary;

const RASTER_ENDINGS: [&str; 12] =
    [".hgt", ".hgt.gz", ".hgt.zip", ".tif", ".tiff", ".dt0", ".dt1", ".dt2", ".dem", ".asc", ".bil", ".img"];

/// These often hold other data, or the same again. In a folder they count only where there is nothing else.
const OTHER_RASTER_ENDINGS: [&str; 7] = [".nc", ".flt", ".jp2", ".tif.gz", ".asc.gz", ".vrt", "hdr.adf"];

/// Whether a file is named like any raster that can hold elevation.
pub(crate) fn is_any_raster(path: &Path) -> bool {
    is_raster(path) || ends_with(path, &OTHER_RASTER_ENDINGS)
}

/// Whether a file is named like an elevation raster, or is an archive named after an SRTM tile, as `N42E010.zip` is.
pub(crate) fn is_raster(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
    let is_tile = matches!(name[..], [b'n' | b's', b'0'..=b'9', _, b'e' | b'w', b'0' | b'1', ..]);
    ends_with(path, &RASTER_ENDINGS) || (is_tile && ends_with(path, &[".zip"]))
}

/// Whether `path` has one of `endings`, in any letter case.
pub(crate) fn ends_with(path: &Path, endings: &[&str]) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

/// The file of this name, the rasters in the folder of this name, or the files that match this pattern; sorted.
///
/// The masks that come with elevation data count only where there is nothing else.
pub(super) fn rasters(folder: &Path, pattern: &str, left: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>, FileError> {
    let path = folder.join(pattern);
    let mut found: Vec<PathBuf> = if path.is_dir() {
        rasters_under(&path, left)?
    } else if path.exists() {
        vec![path.clone()]
    } else {
        matching(folder, pattern)?
    };
    if !found.iter().all(|file| is_auxiliary(file)) {
        found.retain(|file| !is_auxiliary(file));
    }
    if found.is_empty() { Err(FileError::invalid(&path, "there is no such elevation file")) } else { Ok(found) }
}

/// Those that are passed over are added to `left`.
fn rasters_under(folder: &Path, left: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>, FileError> {
    let all = files::walk_visible(folder)?.into_iter().filter(|file| is_any_raster(file) || ends_with(file, &[".zip"]));
    let (usual, others): (Vec<_>, Vec<_>) = all.partition(|file| is_raster(file));
    if usual.is_empty() {
        return Ok(others);
    }
    left.extend(others);
    Ok(usual)
}

/// The files and folders that match a pattern in any letter case; sorted.
pub(super) fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, FileError> {
    let path = folder.join(pattern);
    let escaped = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let any_case = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let matches =
        glob::glob_with(&escaped.to_string_lossy(), any_case).map_err(|fault| FileError::invalid(&path, fault))?;
    let mut found = matches.collect::<Result<Vec<_>, _>>().map_err(|fault| FileError::invalid(&path, fault))?;
    found.retain(|file| !files::is_from_a_mac(file));
    Ok(found)
}

/// A source's path from the project's folder. A connection string, such as `PG:dbname=osm`, stays as it is.
pub(super) fn source(folder: &Path, name: &str) -> PathBuf {
    let names_a_driver = name.split_once(':').is_some_and(|(driver, _)| !driver.contains('/'));
    Some(folder.join(name)).filter(|path| !names_a_driver || path.exists()).unwrap_or_else(|| name.into())
}
