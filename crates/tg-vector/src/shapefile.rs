//! Shapefiles in WGS84, read without GDAL, which takes longer to load than most of them take to cut.
//!
//! A feature has the shapes that GDAL would give it. The caller needs another reader for a source that a rule reads a
//! column of or whose files are out of the ordinary, and gives a [`Fallback`] for records that are damaged or ambiguous.

mod files;
mod prj;
mod record;
mod rings;

use std::error::Error;
use std::fmt::Display;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use geo::Geometry;
use tg_core::FileError;

use self::files::{Records, Shapefile};
use self::record::Record;
use crate::feature::{Attributes, Feature, FeatureError, Layer};
use crate::options::{Area, Options};
use crate::rules::Rule;
use crate::select::Selected;
use crate::source::{Pass, PassError, Sink, Source};

/// Another reader, for single records that are damaged or ambiguous.
pub trait Fallback: Default {
    /// Why a file cannot be read.
    type Error: Error + Send + Sync + 'static;

    /// The geometry of record `id`. One value of the type serves one file.
    fn geometry(&mut self, path: &Path, id: u64) -> Result<Result<Vec<Geometry>, FeatureError>, Self::Error>;

    /// Its warnings since the last call.
    fn take_warnings(&mut self) -> Vec<String>;
}

/// A shapefile, or a folder of them.
pub struct Shapefiles<F> {
    path: PathBuf,
    /// In the order of reading.
    files: Vec<Shapefile>,
    fallback: PhantomData<F>,
}

impl<F: Fallback> Shapefiles<F> {
    /// `None` if this reader cannot apply `rules` and `options` to what is at `path`.
    pub fn open(path: &Path, rules: &[Rule], options: &Options) -> Option<Self> {
        if options.start_record > 0 || rules.iter().any(Rule::reads_columns) {
            return None;
        }
        let mut files = Shapefile::all_in(path)?;
        let mut named = options.layers.iter().chain(rules.iter().flat_map(|rule| &rule.layer));
        let is_faster_by_index = Area::of(options, rules).is_some() && files.iter().any(Shapefile::has_spatial_index);
        if is_faster_by_index || !named.all(|name| files.iter().any(|file| *file.name == **name)) {
            return None;
        }
        if options.layers.is_empty() {
            files.retain(|file| rules.iter().any(|rule| applies(rule, file)));
        } else {
            let place = |file: &Shapefile| options.layers.iter().position(|name| **name == *file.name);
            files.retain(|file| place(file).is_some());
            files.sort_by_key(place);
        }
        Some(Self { path: path.to_owned(), files, fallback: PhantomData })
    }

    /// A pass for each layer.
    pub fn passes(&self, rules: &[Rule], options: &Options) -> impl Iterator<Item = impl Pass> {
        let area = Area::of(options, rules);
        (0..).zip(&self.files).map(move |(number, file)| Reader {
            file,
            layer: Layer { name: Arc::clone(&file.name), number },
            rules: (0..rules.len()).filter(|&rule| applies(&rules[rule], file)).collect(),
            area,
            records: None,
            count: 0,
            fallback: F::default(),
        })
    }
}

fn applies(rule: &Rule, file: &Shapefile) -> bool {
    rule.layer.as_ref().is_none_or(|name| **name == *file.name)
}

impl<F: Fallback> Source for Shapefiles<F> {
    fn read(&self, rules: &[Rule], options: &Options, sink: &mut Sink) -> Result<(), FileError> {
        self.passes(rules, options).try_for_each(|mut pass| sink.drain(&mut pass))
    }

    fn fault(&self, cause: &dyn Display) -> FileError {
        FileError::invalid(&self.path, cause)
    }
}

/// One pass over a layer.
struct Reader<'a, F> {
    file: &'a Shapefile,
    layer: Layer,
    rules: Arc<[usize]>,
    area: Option<Area>,
    /// Opened with the first feature, so that a fault is reported like any other in the layer.
    records: Option<Records>,
    count: u64,
    fallback: F,
}

impl<F> Reader<'_, F> {
    fn next_record(&mut self) -> std::io::Result<Option<(u64, Record)>> {
        let records = match &mut self.records {
            Some(records) => records,
            None => self.records.insert(self.file.records()?),
        };
        records.next(self.area.map(Area::envelope))
    }
}

impl<F: Fallback> Pass for Reader<'_, F> {
    fn next_feature(&mut self) -> Result<Option<Selected>, PassError> {
        let features = self.count;
        let damaged = |cause| PassError::Damaged { features, cause };
        while let Some((id, record)) = self.next_record().map_err(|error| damaged(error.into()))? {
            let geometry = match record {
                Record::Shapes(shapes) => Ok(shapes),
                Record::Null => Err(FeatureError::NoGeometry),
                Record::Doubtful => {
                    self.fallback.geometry(&self.file.path, id).map_err(|error| damaged(error.into()))?
                }
            };
            if self.area.is_none_or(|area| geometry.as_ref().is_ok_and(|shapes| area.meets(shapes))) {
                self.count += 1;
                let feature = Feature::new(id as i64, geometry, Attributes::default());
                return Ok(Some(Selected { layer: self.layer.clone(), feature, rules: Arc::clone(&self.rules) }));
            }
        }
        Ok(None)
    }

    fn layers(&self) -> Vec<Layer> {
        vec![self.layer.clone()]
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.fallback.take_warnings()
    }
}
