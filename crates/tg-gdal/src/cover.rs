//! Land cover rasters of any format and projection, as a source of polygons.
//!
//! `names` finds the files, a `mosaic` of them is read in `chunks`, and `sample` takes their classes to the cells of
//! [`tg_vector::cover`].

mod chunks;
mod error;
mod file;
mod identify;
mod mosaic;
mod names;
mod sample;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::FileError;
use tg_vector::cover::ClassTable;
pub use tg_vector::cover::Legend;
use tg_vector::source::Sink;
use tg_vector::{Options, Rule};

use self::error::CoverError;
use self::file::CoverFile;
pub use self::identify::{Identity, RasterContent, identify};
use self::mosaic::CoverMosaic;
pub(crate) use self::names::{files, is_only_raster, is_raster, is_source};
use crate::messages::Messages;

/// Rasters, and folders and archives of them. Where they overlap, the last that has a value shows.
pub(crate) struct Rasters<'a> {
    pub(crate) paths: &'a [PathBuf],
    /// Names them in messages.
    pub(crate) source: &'a dyn tg_vector::Source,
}

impl tg_vector::Source for Rasters<'_> {
    fn read(&self, rules: &[Rule], options: &Options, sink: &mut Sink) -> Result<(), FileError> {
        let mut files = Vec::new();
        for path in self.paths {
            files.extend(open_all(path, sink)?);
        }
        let table = ClassTable::new(rules).map_err(|fault| self.fault(&fault))?;
        if let Some(layer) = options.layers.first() {
            return Err(self.fault(&format_args!("a raster has no layer {layer}; name several by their folder")));
        }
        let legends = table.legends();
        let mut named = files.iter().filter_map(|file| identify::legend_in(&names::words(&file.name)));
        if let Some((legend, meant)) = named.find(|legend| !legends.contains(legend)).zip(legends.first()) {
            sink.warn(format_args!("it is named like {legend}, but the rules take the classes of {meant}"));
        }
        tg_vector::cover::read(&CoverMosaic::new(files, table.backgrounds()), &table, options, sink)
    }

    fn fault(&self, cause: &dyn Display) -> FileError {
        self.source.fault(cause)
    }
}

/// The rasters that `path` is or holds. Of several, those that are no land cover are left out with a warning.
fn open_all(path: &Path, sink: &mut Sink) -> Result<Vec<CoverFile>, FileError> {
    let names = names::rasters(path).map_err(|fault| fault.of(path))?;
    let open = |name: &PathBuf| {
        let messages = &Messages::listen()?;
        let (name, dataset) = crate::raster::open::find(name, messages)?;
        if names.len() > 1
            && let Identity { content: RasterContent::Heights | RasterContent::Picture, reason, .. } =
                identify::examine(&name, &dataset, messages)?
        {
            return Ok(Err(reason));
        }
        CoverFile::new(name, &dataset, messages).map(Ok)
    };
    let opened: Vec<Result<_, CoverError>> = names.par_iter().map(open).collect();
    let mut files = Vec::new();
    for (name, outcome) in names.iter().zip(opened) {
        match outcome.map_err(|fault| fault.of(name))? {
            Ok(file) => files.push(file),
            Err(reason) => sink.warn(format_args!("{} is left out, as no land cover: {reason}", name.display())),
        }
    }
    if files.is_empty() { Err(CoverError::NoCover.of(path)) } else { Ok(files) }
}
