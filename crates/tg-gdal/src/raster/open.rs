//! Opening datasets, also inside zip and gzip files.

use std::path::{Path, PathBuf};

use gdal::{Dataset, DatasetOptions, GdalOpenFlags, Metadata};
use tg_core::files::has_extension;

use super::error::RasterError;
use crate::messages::Messages;
use crate::names;

/// GDAL opens these as rasters, but in an archive of elevation they are previews, masks, overviews or sidecars.
const NOT_HEIGHTS: [&str; 17] = [
    "png", "jpg", "jpeg", "gif", "pdf", "kml", "kmz", "xml", "ovr", "msk", "num", "prj", "hdr", "blw", "stx", "clr",
    "aux",
];

/// ASTER, ALOS, NASADEM and Copernicus end the names of their masks, counts and previews in these words.
const AUXILIARY: [&str; 12] = ["num", "msk", "mask", "stk", "swb", "att", "wbm", "edm", "flm", "hem", "qa", "ql"];

/// A member of an archive that is named so must open.
const HEIGHTS: [&str; 10] = ["tif", "tiff", "asc", "bil", "img", "dem", "dt0", "dt1", "dt2", "nc"];

/// Whether a raster is named like the masks and previews that come with elevation data, as `…_WBM.tif` is.
pub fn is_auxiliary(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    stem.rsplit_once(['_', '-', '.']).is_some_and(|(_, last)| AUXILIARY.contains(&last))
}

/// Opens a raster by the name that GDAL knows it under.
pub(crate) fn dataset(name: &Path, messages: &Messages) -> Result<Dataset, RasterError> {
    let open_flags = GdalOpenFlags::GDAL_OF_RASTER | GdalOpenFlags::GDAL_OF_VERBOSE_ERROR;
    let opened = Dataset::open_ex(name, DatasetOptions { open_flags, ..Default::default() });
    let dataset = messages.checked(opened).map_err(|fault| RasterError::CannotOpen(fault.to_string()))?;
    match (dataset.raster_count(), dataset.metadata_item("SUBDATASET_1_NAME", "SUBDATASETS")) {
        (0, Some(first)) => Err(RasterError::SeveralRasters { first }),
        (0, None) => Err(RasterError::NoRaster),
        _ => Ok(dataset),
    }
}

/// The raster that `path` is or holds, with the name that opens it again.
pub(crate) fn find(path: &Path, messages: &Messages) -> Result<(PathBuf, Dataset), RasterError> {
    let mut names = names_in(path, messages)?;
    match names.len() {
        1 => dataset(&names[0], messages).map(|dataset| (names.remove(0), dataset)),
        _ => Err(RasterError::SeveralRasters { first: names[0].display().to_string() }),
    }
}

/// The names that open the rasters that `path` is or holds. There is at least one.
pub(super) fn names_in(path: &Path, messages: &Messages) -> Result<Vec<PathBuf>, RasterError> {
    names::check(path)?;
    if !path.is_file() || !has_extension(path, &["gz", "zip"]) || dataset(path, messages).is_ok() {
        return Ok(vec![path.to_owned()]);
    }
    if has_extension(path, &["gz"]) {
        // Otherwise GDAL leaves a file beside the source.
        messages.checked(gdal::config::set_config_option("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"))?;
        return Ok(vec![format!("/vsigzip/{}", path.display()).into()]);
    }
    let mut names = members(path)?;
    names.retain(|name| has_extension(name, &HEIGHTS) || dataset(name, messages).is_ok());
    if !names.iter().all(|name| is_auxiliary(name)) {
        names.retain(|name| !is_auxiliary(name));
    }
    if names.is_empty() { Err(RasterError::NoRasterInArchive) } else { Ok(names) }
}

fn members(archive: &Path) -> Result<Vec<PathBuf>, RasterError> {
    let root = PathBuf::from(format!("/vsizip/{}", archive.display()));
    let mut names = gdal::vsi::read_dir(&root, true).map_err(|_| RasterError::DamagedArchive)?;
    names.retain(|name| {
        let file = name.file_name().unwrap_or_default().to_string_lossy();
        // macOS adds a hidden file for each real one. Every file of an ArcInfo grid opens the whole grid.
        let is_repeat =
            file.starts_with('.') || (has_extension(name, &["adf"]) && !file.eq_ignore_ascii_case("hdr.adf"));
        name.extension().is_some() && !has_extension(name, &NOT_HEIGHTS) && !is_repeat
    });
    names.sort();
    Ok(names.iter().map(|name| root.join(name)).collect())
}
