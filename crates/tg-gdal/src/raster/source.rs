//! A raster as a source of grids, for any number of threads.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gdal::Dataset;
use gdal::spatial_ref::CoordTransform;
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::grid::{Grid, Reader, Source};

use super::band::Band;
use super::error::RasterError;
use super::open;
use super::placement::Placement;
use super::sample::Sampler;
use crate::ffi;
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
}

impl Raster {
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        Self::describe(path).map_err(|fault| invalid(path, &fault))
    }

    fn describe(path: &Path) -> Result<Self, RasterError> {
        let messages = &Messages::listen()?;
        let (name, dataset) = open::find(path, messages)?;
        let placement = Placement::of(&dataset, messages)?;
        let band = messages.checked(Band::of(&dataset))?;
        size_cache(&dataset, &placement);
        let parts = ffi::file_list(&dataset).into_iter().map(PathBuf::from);
        let files =
            std::iter::once(path.to_owned()).chain(parts.filter(|part| part != path && part.is_file())).collect();
        Ok(Self { path: path.to_owned(), name, files, placement, band })
    }

    fn handle(&self, messages: &Messages) -> Result<Handle, RasterError> {
        let projection = messages.checked(self.placement.projection())?;
        Ok(Handle { dataset: open::dataset(&self.name, messages)?, projection })
    }
}

/// The name of a dataset may be a connection string, whose password must not show.
fn invalid(path: &Path, fault: &RasterError) -> FileError {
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
        let Raster { path, placement, band, .. } = self.raster;
        let messages = &Messages::listen().map_err(|fault| invalid(path, &fault.into()))?;
        let idle = locked(&self.idle).pop();
        let handle = idle.map_or_else(|| self.raster.handle(messages), Ok).map_err(|fault| invalid(path, &fault))?;
        let (dataset, projection) = (&handle.dataset, handle.projection.as_ref());
        let sampler = |turn| Sampler { dataset, band, placement, projection, messages, turn };
        let filled = placement.turns().iter().try_for_each(|&turn| sampler(turn).fill(grid));
        locked(&self.idle).push(handle);
        filled.map_err(|fault| invalid(path, &fault))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
