//! What lies behind a dataset: its side files and, in a VRT, the rasters that it is made of, to any depth.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gdal::{Dataset, Metadata};
use tg_core::files::has_extension;

use super::error::RasterError;
use super::{open, unit};
use crate::ffi;
use crate::messages::Messages;

/// GDAL reads no VRT that is nested deeper, and one may name itself.
const MAX_DEPTH: usize = 32;

/// With one of these a VRT changes the values of its rasters, so their unit is no longer its own.
const CONVERSIONS: [&str; 4] = ["<ScaleRatio>", "<Exponent>", "<LUT>", "<PixelFunctionType>"];

#[derive(Default)]
pub(super) struct Parts {
    /// The files on this machine whose content decides the heights.
    pub(super) files: BTreeSet<PathBuf>,
    /// Metres in one of its values, if it or its rasters say so.
    pub(super) unit: Option<f64>,
}

impl Parts {
    pub(super) fn of(dataset: &Dataset, messages: &Messages) -> Result<Self, RasterError> {
        let mut files = BTreeSet::new();
        let unit = gather(dataset, 0, &mut files, messages)?;
        Ok(Self { files, unit })
    }
}

/// Adds the files of `dataset` to `files`, and gives its unit.
fn gather(
    dataset: &Dataset,
    depth: usize,
    files: &mut BTreeSet<PathBuf>,
    messages: &Messages,
) -> Result<Option<f64>, RasterError> {
    let (own_name, is_vrt) = (dataset.description().unwrap_or_default(), dataset.driver().short_name() == "VRT");
    let mut units = Vec::new();
    for name in ffi::file_list(dataset) {
        let Some(file) = local_file(&name) else { continue };
        let is_part = is_vrt && depth < MAX_DEPTH && name != own_name && !has_extension(name.as_ref(), &["ovr", "msk"]);
        files.insert(file);
        // A raw file does not open by itself, and a damaged raster is reported when it is read.
        if let Some(part) = is_part.then(|| open::dataset(name.as_ref(), messages).ok()).flatten() {
            units.push((gather(&part, depth + 1, files, messages), name));
        }
    }
    let stated = unit::stated(dataset)?;
    let converts = || {
        let xml = unit::vrt_text(dataset);
        CONVERSIONS.iter().any(|tag| xml.contains(tag))
    };
    if stated.is_some() || units.is_empty() || converts() {
        return Ok(stated);
    }
    let mut units = units.into_iter().map(|(unit, name)| unit.map(|unit| (unit, name)));
    let Some((first, first_name)) = units.next().transpose()? else { return Ok(None) };
    for unit in units {
        let (other, name) = unit?;
        if !unit::is_same(other.unwrap_or(1.0), first.unwrap_or(1.0)) {
            return Err(RasterError::MixedUnits([first_name, name]));
        }
    }
    Ok(first)
}

/// The file that a name of GDAL's is or lies in, such as the archive of `/vsizip/a.zip/b.tif`.
fn local_file(mut name: &str) -> Option<PathBuf> {
    while let Some(inner) = ["/vsizip/", "/vsigzip/", "/vsitar/"].iter().find_map(|start| name.strip_prefix(start)) {
        name = inner.strip_prefix('{').and_then(|braced| braced.rsplit_once('}')).map_or(inner, |(archive, _)| archive);
    }
    Path::new(name).ancestors().find(|path| path.is_file()).map(Path::to_owned)
}
