//! Airports and other objects without the terrain, for a format that holds the terrain elsewhere.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tg_core::bucket::Bucket;
use tg_core::{FileError, files};

use crate::input::{Catalogue, Settings};
use crate::output::stg::Objects;

/// The `.btg` files in the load directories that the lists of `tiles` name, one of each name.
pub fn airport_models(settings: &Settings, tiles: &[Bucket]) -> Result<Vec<PathBuf>, FileError> {
    let (catalogue, mut by_name) = (Catalogue::new(&settings.load_dirs), BTreeMap::new());
    for &bucket in tiles {
        for model in Objects::read(&catalogue.inputs(bucket)?.object_lists)?.btg_models() {
            by_name.entry(model.file_name().unwrap_or_default().to_owned()).or_insert_with(|| model.clone());
        }
    }
    Ok(by_name.into_values().collect())
}

/// Writes the `.stg` files of those `tiles` that have objects, and copies their models. Gives the number of copies.
///
/// A tile that is in the output folder stays in its list.
pub fn place_objects(settings: &Settings, tiles: &[Bucket]) -> Result<usize, FileError> {
    let (catalogue, output, mut copies) = (Catalogue::new(&settings.load_dirs), &settings.output_dir, 0);
    for &bucket in tiles {
        let objects = Objects::read(&catalogue.inputs(bucket)?.object_lists)?;
        if !objects.is_empty() {
            objects.check_models()?;
            copies += objects.copy_models(&output.join(bucket.folder()))?;
            let terrain = bucket.file(output, "btg.gz").exists().then_some(bucket);
            files::write(&bucket.file(output, "stg"), objects.list(terrain).as_bytes())?;
        }
    }
    Ok(copies)
}
