//! Terrain files in the formats of other programs.

mod geopackage;
mod geotiff;
mod gltf;

use std::error::Error;
use std::path::Path;

use tg_core::report::Reporter;
use tg_core::{FileError, files};

use crate::catalogue::{self, Entry, Kind};

/// The bytes of an export, or why there are none.
type Encoded = Result<Vec<u8>, Box<dyn Error>>;

/// A format to export to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF.
    Glb,
    /// glTF as text, with its buffer inside.
    Gltf,
    /// Heights as a raster.
    GeoTiff,
    /// Vector layers.
    GeoPackage,
}

impl Format {
    /// The format that the extension of `path` stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "glb" => Some(Self::Glb),
            "gltf" => Some(Self::Gltf),
            "tif" | "tiff" => Some(Self::GeoTiff),
            "gpkg" => Some(Self::GeoPackage),
            _ => None,
        }
    }
}

/// Writes what `format` can hold of the terrain files under `path` to `output`. Returns how many files that was.
///
/// A file that cannot be read is reported and left out.
pub fn export(path: &Path, output: &Path, format: Format, reporter: &dyn Reporter) -> Result<usize, FileError> {
    let entries = select(catalogue::all(path, reporter)?, format).map_err(|fault| FileError::invalid(path, fault))?;
    reporter.begin("exporting files", entries.len() as u64);
    let encoded = match format {
        Format::Glb => gltf::Scene::of(&entries, reporter).and_then(gltf::Scene::into_binary),
        Format::Gltf => gltf::Scene::of(&entries, reporter).and_then(gltf::Scene::into_text),
        Format::GeoTiff => geotiff::encode(&entries, reporter),
        Format::GeoPackage => geopackage::encode(&entries, reporter),
    };
    files::write(output, &encoded.map_err(|fault| FileError::invalid(output, format!("not written: {fault}")))?)?;
    Ok(entries.len())
}

/// A work folder holds the same ground as grids, fits and meshes. glTF and GeoTIFF can take only one of these.
fn select(mut entries: Vec<Entry>, format: Format) -> Result<Vec<Entry>, &'static str> {
    entries.retain(|entry| entry.kind != Kind::Cell);
    if entries.is_empty() {
        return Err("holds only World Scenery 3.0, which is not exported: export the 2.0 tiles");
    }
    if format == Format::GeoPackage {
        entries.retain(|entry| entry.kind != Kind::Grid);
        return if entries.is_empty() { Err("holds only grids: export them as .tif") } else { Ok(entries) };
    }
    let has_tiles = entries.iter().any(|entry| entry.tile().is_some());
    let order = match format {
        _ if has_tiles => [Kind::Mesh; 3],
        Format::GeoTiff => [Kind::Grid, Kind::Fit, Kind::Mesh],
        _ => [Kind::Fit, Kind::Grid, Kind::Mesh],
    };
    let kind = order.into_iter().find(|&kind| entries.iter().any(|entry| entry.kind == kind));
    entries.retain(|entry| Some(entry.kind) == kind);
    if entries.is_empty() { Err("holds no grid, fit or mesh: export it as .gpkg") } else { Ok(entries) }
}
