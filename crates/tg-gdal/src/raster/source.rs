//! A raster as a source of grids, for any number of threads.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gdal::Dataset;
use gdal::spatial_ref::CoordTransform;
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::grid::{Grid, Reader, Source, WeightedGrid};

use super::band::Band;
use super::colours::{self, ColourCode};
use super::error::RasterError;
use super::parts::Parts;
use super::placement::Placement;
use super::sample::Sampler;
use super::{open, unit};
use crate::messages::Messages;
use crate::secrets::Secrets;

/// The least and the most of GDAL's block cache that a thread is given.
const CACHE_BYTES: [i64; 2] = [16 << 20, 256 << 20];

pub(super) struct Raster {
    /// As the user named it.
    path: PathBuf,
    /// What GDAL opens; it differs from `path` for an archive.
    name: PathBuf,
    files: Vec<PathBuf>,
    placement: Placement,
    band: Band,
    /// What had to be guessed to read it.
    guess: Option<String>,
}

impl Raster {
    /// The raster that `path` is, or all those in an archive.
    pub(super) fn open_all(path: &Path) -> Result<Vec<Self>, FileError> {
        Self::describe_all(path).map_err(|fault| invalid(path, &fault))
    }

    /// A raster whose name puts it within `bounds`, and whose pixels without data are sea.
    pub(super) fn open_without_sea(path: &Path, bounds: Bounds) -> Result<Self, FileError> {
        let describe = || {
            let messages = &Messages::listen()?;
            let (name, dataset) = open::find(path, messages)?;
            let placement = match Placement::of(&dataset, messages) {
                Err(RasterError::NoPosition | RasterError::NoCoordinateSystem) => {
                    Placement::within(&dataset, bounds, messages)?
                }
                placement => placement?,
            };
            if (placement.bounds.west - bounds.west).abs().max((placement.bounds.north - bounds.north).abs()) > 0.5 {
                return Err(RasterError::NotAsNamed(placement.bounds));
            }
            let mut raster = Self::describe(path, name, &dataset, placement, messages)?;
            raster.band.missing = 0.0;
            Ok(raster)
        };
        describe().map_err(|fault| invalid(path, &fault))
    }

    fn describe_all(path: &Path) -> Result<Vec<Self>, RasterError> {
        let messages = &Messages::listen()?;
        let describe = |name: &PathBuf| {
            let dataset = open::dataset(name, messages)?;
            Self::describe(path, name.clone(), &dataset, Placement::of(&dataset, messages)?, messages)
        };
        let names = open::names_in(path, messages)?;
        let mut rasters: Vec<Self> = Vec::new();
        for name in &names {
            let member = |fault| RasterError::InMember { name: name.file_name().unwrap_or_default().into(), fault };
            let raster =
                describe(name).map_err(|fault| if names.len() > 1 { member(Box::new(fault)) } else { fault })?;
            // Tiles lie side by side. Of two rasters of one place, either may be the heights.
            if let Some(twin) = rasters.iter().find(|other| other.placement.bounds == raster.placement.bounds) {
                return Err(RasterError::SeveralRasters { first: twin.name.display().to_string() });
            }
            rasters.push(raster);
        }
        Ok(rasters)
    }

    fn describe(
        path: &Path,
        name: PathBuf,
        dataset: &Dataset,
        placement: Placement,
        messages: &Messages,
    ) -> Result<Self, RasterError> {
        let Parts { files, unit } = Parts::of(dataset, messages)?;
        let code = || messages.checked(ColourCode::of(dataset))?.ok_or(RasterError::Picture);
        let colours = colours::is_picture(dataset).then(code).transpose()?;
        let has_palette = dataset.rasterband(1).is_ok_and(|band| band.color_table().is_some());
        let guess = match colours {
            Some(code) => Some(format!("its colours are read as heights in the {} code", code.name())),
            None if has_palette => {
                Some("has a table of colours, as a map has; its numbers are taken as heights".into())
            }
            None => unit::doubt(dataset, unit),
        };
        let band = messages.checked(Band::of(dataset, unit.unwrap_or(1.0), colours))?;
        size_cache(dataset, &placement);
        let files = std::iter::once(path.to_owned()).chain(files.into_iter().filter(|part| part != path)).collect();
        Ok(Self { path: path.to_owned(), name, files, placement, band, guess })
    }

    /// A warning that names the raster, if something had to be guessed to read it.
    pub(super) fn guess(&self) -> Option<String> {
        self.guess.as_ref().map(|guess| invalid(&self.path, guess).to_string())
    }

    fn handle(&self, messages: &Messages) -> Result<Handle, RasterError> {
        let projection = messages.checked(self.placement.projection())?;
        Ok(Handle { dataset: open::dataset(&self.name, messages)?, projection })
    }
}

/// The name of a dataset may be a connection string, whose password must not show.
fn invalid(path: &Path, fault: &impl ToString) -> FileError {
    let name = path.to_string_lossy();
    let secrets = Secrets::of(&name);
    FileError::invalid(Path::new(&secrets.hide(&name)), secrets.hide(&fault.to_string()))
}

/// By default GDAL caches blocks until they fill 5% of the machine's memory. Only those that one bucket shares with the
/// next are read again. In a file of strips, those are all the strips across a row of buckets.
#[expect(unsafe_code, reason = "the gdal crate does not wrap the cache")]
fn size_cache(dataset: &Dataset, placement: &Placement) {
    static LARGEST: Mutex<i64> = Mutex::new(0);
    let (Ok(band), None) = (dataset.rasterband(1), std::env::var_os("GDAL_CACHEMAX")) else { return };
    let (block_columns, block_rows) = band.block_size();
    let [columns, rows] = placement.pixel(placement.bounds.south).map(|seconds| 900.0 / seconds);
    let pixels =
        (columns + 2.0 * block_columns as f64).min(placement.size[0] as f64) * (rows * 0.6 + block_rows as f64);
    let bytes = (pixels * f64::from(band.band_type().bytes())) as i64;
    let mut largest = locked(&LARGEST);
    *largest = bytes.clamp(CACHE_BYTES[0], CACHE_BYTES[1]).max(*largest);
    // SAFETY: it takes a plain number, and locks the cache itself.
    unsafe { gdal_sys::GDALSetCacheMax64(*largest * rayon::current_num_threads() as i64) }
}

impl Source for Raster {
    fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn bounds(&self) -> Bounds {
        self.placement.bounds
    }

    fn pixel(&self, lat: f64) -> [f64; 2] {
        self.placement.pixel(lat)
    }

    fn is_aligned(&self) -> bool {
        self.placement.is_aligned()
    }

    fn has_whole_metres(&self) -> bool {
        self.band.has_whole_metres()
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(Handles { raster: self, idle: Mutex::default() })
    }
}

/// GDAL's objects for one raster, which no two threads may use at once.
pub(crate) struct Handle {
    pub(crate) dataset: Dataset,
    pub(crate) projection: Option<CoordTransform>,
}

#[expect(unsafe_code, reason = "making a transformation for each bucket costs as much as chopping it")]
// SAFETY: GDAL lets a transformation move between threads: each call binds it to the caller's PROJ context.
unsafe impl Send for Handle {}

struct Handles<'a> {
    raster: &'a Raster,
    idle: Mutex<Vec<Handle>>,
}

impl Reader for Handles<'_> {
    fn fill_voids(&self, grid: &mut Grid) -> Result<(), FileError> {
        self.sample(|sampler| sampler.fill(grid))
    }

    fn resample(&self, grid: &mut WeightedGrid) -> Result<(), FileError> {
        self.sample(|sampler| sampler.resample(grid))
    }
}

impl Handles<'_> {
    fn sample(&self, mut read: impl FnMut(Sampler) -> Result<(), RasterError>) -> Result<(), FileError> {
        let Raster { path, placement, band, .. } = self.raster;
        let messages = &Messages::listen().map_err(|fault| invalid(path, &fault))?;
        let idle = locked(&self.idle).pop();
        let handle = idle.map_or_else(|| self.raster.handle(messages), Ok).map_err(|fault| invalid(path, &fault))?;
        let (dataset, projection) = (&handle.dataset, handle.projection.as_ref());
        let sampler = |turn| Sampler { dataset, band, placement, projection, messages, turn };
        let filled = placement.turns().iter().try_for_each(|&turn| read(sampler(turn)));
        locked(&self.idle).push(handle);
        filled.map_err(|fault| invalid(path, &fault))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
