//! Opening datasets, also inside zip and gzip files.

use std::path::{Path, PathBuf};

use gdal::{Dataset, DatasetOptions, GdalOpenFlags, Metadata};
use tg_core::files::has_extension;

use super::error::RasterError;
use crate::messages::Messages;
use crate::names;

/// GDAL opens these as rasters, but in an archive of elevation they are previews, masks or overviews.
const NOT_HEIGHTS: [&str; 7] = ["png", "jpg", "jpeg", "pdf", "ovr", "msk", "num"];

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
    names::check(path)?;
    let named = |name: PathBuf| dataset(&name, messages).map(|dataset| (name, dataset));
    match named(path.to_owned()) {
        Err(_) if path.is_file() && has_extension(path, &["gz"]) => {
            // Otherwise GDAL leaves a file beside the source.
            messages.checked(gdal::config::set_config_option("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"))?;
            named(format!("/vsigzip/{}", path.display()).into())
        }
        Err(_) if path.is_file() && has_extension(path, &["zip"]) => {
            let mut rasters = members(path)?.into_iter().filter_map(|name| named(name).ok());
            match (rasters.next(), rasters.next()) {
                (None, _) => Err(RasterError::NoRasterInArchive),
                (Some(only), None) => Ok(only),
                // Two tiles cannot be told from heights and their quality mask.
                (Some((first, _)), Some(_)) => Err(RasterError::SeveralRasters { first: first.display().to_string() }),
            }
        }
        opened => opened,
    }
}

fn members(archive: &Path) -> Result<Vec<PathBuf>, RasterError> {
    let root = PathBuf::from(format!("/vsizip/{}", archive.display()));
    let mut names = gdal::vsi::read_dir(&root, true).map_err(|_| RasterError::DamagedArchive)?;
    names.retain(|name| name.extension().is_some() && !has_extension(name, &NOT_HEIGHTS));
    names.sort();
    Ok(names.iter().map(|name| root.join(name)).collect())
}
