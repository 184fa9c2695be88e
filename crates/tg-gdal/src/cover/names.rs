//! Which files hold a source's rasters.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use gdal::{Dataset, DatasetOptions, GdalOpenFlags};
use tg_core::FileError;
use tg_core::files::{self, has_extension};
use tg_vector::Rule;
use tg_vector::cover::{ClassTable, Legend};

use super::error::CoverError;
use crate::ffi;
use crate::messages::Messages;
use crate::raster::error::RasterError;
use crate::raster::open;

/// What is looked for in a folder or an archive.
const RASTERS: [&str; 5] = ["tif", "tiff", "img", "asc", "bil"];

/// A folder or an archive with one of these is a vector source, as a rule.
const VECTORS: [&str; 10] = ["shp", "gdbtable", "gpkg", "geojson", "fgb", "gml", "kml", "tab", "mif", "pbf"];

/// Files beside a raster that hold its pixels, its position or its no-data value.
const SIDECARS: [&str; 11] = ["xml", "aux", "ige", "hdr", "prj", "tfw", "tifw", "igw", "blw", "wld", "msk"];

/// Whether `path` is one raster, by its name; or a VRT of rasters.
pub(crate) fn is_raster(path: &Path) -> bool {
    if has_extension(path, &["vrt"]) {
        let mut head = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head));
        return read.is_ok() && String::from_utf8_lossy(&head).contains("<VRTDataset");
    }
    let unpacked = if has_extension(path, &["gz"]) { path.with_extension("") } else { path.to_owned() };
    has_extension(&unpacked, &RASTERS) && !path.is_dir()
}

/// Whether `rules` are to be applied to rasters in `path`, and not to vectors.
pub(crate) fn is_source(path: &Path, rules: &[Rule]) -> bool {
    let Ok(Some(members)) = members(path) else { return is_raster(path) };
    let holds = |extensions: &[&str]| members.iter().any(|member| has_extension(member, extensions));
    let prefers_rasters = match ClassTable::new(rules).map(|table| table.legends()) {
        // NLCD comes with shapefiles that describe it.
        Ok(legends) => !holds(&VECTORS) || legends.iter().any(|&legend| legend != Legend::Corine),
        Err(_) => !holds(&VECTORS) && !holds(&["csv"]),
    };
    prefers_rasters && rasters(path).is_ok_and(|rasters| !rasters.is_empty())
}

/// Whether `path` is a raster and has no vector layers, in a format that its name does not show, such as a GeoPackage.
pub(crate) fn is_only_raster(path: &Path) -> bool {
    let has_layers = |_messages: Messages| {
        let options = DatasetOptions { open_flags: GdalOpenFlags::GDAL_OF_VECTOR, ..Default::default() };
        Dataset::open_ex(path, options).is_ok_and(|dataset| dataset.layer_count() > 0)
    };
    !has_extension(path, &["zip", "gz"]) && opens(path) && !Messages::listen().is_ok_and(has_layers)
}

/// Whether GDAL opens the file or folder at `path` as a raster.
fn opens(path: &Path) -> bool {
    path.exists() && Messages::listen().is_ok_and(|messages| open::find(path, &messages).is_ok())
}

/// The rasters in a folder or an archive, sorted and however deep; or else `path` itself.
pub(super) fn rasters(path: &Path) -> Result<Vec<PathBuf>, CoverError> {
    let Some(members) = members(path)? else { return Ok(vec![path.to_owned()]) };
    let mut found = Vec::new();
    for member in members {
        if has_extension(&member, &["zip"]) {
            found.extend(rasters(&member)?);
        } else if is_raster(&member) && !has_extension(&member, &["vrt"]) {
            found.push(member);
        }
    }
    Ok(if found.is_empty() && path.is_dir() && opens(path) { vec![path.to_owned()] } else { found })
}

/// The visible files in `path`, if it is a folder or an archive.
fn members(path: &Path) -> Result<Option<Vec<PathBuf>>, CoverError> {
    if path.is_dir() {
        return files::walk_visible(path).map(Some).map_err(|error| CoverError::Raster(error.to_string()));
    }
    if !has_extension(path, &["zip"]) || !(path.is_file() || path.starts_with("/vsizip")) {
        return Ok(None);
    }
    let _messages = Messages::listen()?;
    let root = PathBuf::from(format!("/vsizip/{{{}}}", path.display()));
    let mut names = gdal::vsi::read_dir(&root, true).map_err(|_| RasterError::DamagedArchive)?;
    names.retain(|name| !files::is_from_a_mac(name));
    names.sort();
    Ok(Some(names.iter().map(|name| root.join(name)).collect()))
}

/// The files whose content makes up the raster, folder or archive at `path`. `local` finds the file behind a name.
pub(crate) fn files(path: &Path, local: &dyn Fn(&Path) -> Option<PathBuf>) -> Result<Vec<PathBuf>, FileError> {
    let (mut found, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![path.to_owned()]);
    while let Some(name) = pending.pop() {
        let Some(path) = local(&name) else { continue };
        found.extend(files::walk(&path)?);
        if !path.is_file() || !seen.insert(path.canonicalize().map_err(|error| FileError::read(&path, error))?) {
            continue;
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let stem = [path.file_stem().unwrap_or_default().as_encoded_bytes(), b"."].concat();
        let sidecars = files::list(folder)?.into_iter().filter(|other| has_extension(other, &SIDECARS));
        let sidecars = sidecars.filter_map(|other| other.file_name().map(ToOwned::to_owned));
        found.extend(
            sidecars
                .filter(|other| other.as_encoded_bytes().starts_with(&stem))
                .map(|other| path.with_file_name(other)),
        );
        if has_extension(&path, &["vrt"]) {
            pending.extend(parts(&path).map_err(|fault| fault.of(&path))?);
        }
    }
    Ok(found.into_iter().collect())
}

fn parts(vrt: &Path) -> Result<Vec<PathBuf>, CoverError> {
    let messages = &Messages::listen()?;
    Ok(ffi::file_list(&open::dataset(vrt, messages)?).into_iter().map(PathBuf::from).collect())
}

/// The file's name in lower case, with a blank before, between and after its runs of letters.
pub(super) fn words(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    format!(" {} ", Vec::from_iter(words).join(" "))
}
