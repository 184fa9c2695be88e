//! OpenStreetMap, from PBF or XML, in the layers that GDAL's driver has.
//!
//! A file is read twice, block by block and on all cores. The first time (`survey`) stores the places of the nodes and
//! finds the relations that rules take. The second (`pass`) makes points and ways, and at its end relations, which
//! `area` joins into rings. So the elements may come in any order.

mod area;
mod column;
mod element;
mod error;
mod file;
mod layers;
mod nodes;
mod pass;
mod pbf;
mod query;
mod relations;
mod selection;
mod shapes;
mod survey;
mod xml;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::bucket::Bounds;

use self::file::OsmFile;
use self::pass::OsmPass;
pub use self::query::{Condition, ConditionError};
use self::selection::Selection;
use self::survey::Survey;
use crate::options::{Area, Options};
use crate::rules::Rule;
use crate::source::{Sink, Source};

/// Whether the file holds OpenStreetMap data, as PBF or XML: plain, gzipped, bzipped or alone in a zip archive.
pub fn is_osm(path: &Path) -> bool {
    OsmFile::recognise(path).is_some()
}

/// The box that the file says it covers, if it says so.
pub fn header_bounds(path: &Path) -> Result<Option<Bounds>, FileError> {
    let Some(file) = OsmFile::recognise(path) else { return Ok(None) };
    file.bounds().map_err(|fault| FileError::invalid(path, fault))
}

/// Whether [`Extract`] knows every column that `rule` names. It has no wildcards, and not GDAL's `z_order`.
pub fn knows_columns(rule: &Rule) -> bool {
    let is_known = |name: &str| !name.contains(['*', '?']) && !name.eq_ignore_ascii_case("z_order");
    rule.matched_columns().chain(rule.overriding_columns()).all(is_known)
}

/// A file of OpenStreetMap data, as a source.
pub struct Extract {
    path: PathBuf,
    conditions: Vec<Option<Condition>>,
}

impl Extract {
    /// `conditions` has the compiled `where` of each rule that it will be read with. This crate does not know SQL.
    pub fn new(path: &Path, conditions: Vec<Option<Condition>>) -> Self {
        Self { path: path.to_owned(), conditions }
    }
}

impl Source for Extract {
    fn read(&self, rules: &[Rule], options: &Options, sink: &mut Sink) -> Result<(), FileError> {
        let file = OsmFile::recognise(&self.path).ok_or_else(|| self.fault(&"it is not OpenStreetMap data"))?;
        let file = file.unzipped(&options.scratch).map_err(|fault| self.fault(&fault))?;
        let selection = Selection::new(rules, &self.conditions, options).map_err(|fault| self.fault(&fault))?;
        let survey = match Survey::take(&file, &selection, &options.scratch) {
            Ok(survey) => survey,
            Err(fault) => return sink.damaged(format_args!("reading failed: {fault}")),
        };
        selection.unknown_tags().try_for_each(|fault| sink.unusable(fault))?;
        let mut pass = OsmPass::new(&file, &selection, survey, Area::of(options, rules), options.start_record)
            .map_err(|fault| self.fault(&fault))?;
        sink.drain(&mut pass)?;
        pass.cut_features().for_each(|warning| sink.warn(warning));
        pass.short_layers().try_for_each(|fault| sink.unusable(fault))
    }

    fn fault(&self, cause: &dyn Display) -> FileError {
        FileError::invalid(&self.path, cause)
    }
}
