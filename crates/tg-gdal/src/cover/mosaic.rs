//! Several rasters of classes as one.

use std::sync::Mutex;

use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_vector::cover::{CellWindow, ClassRaster, Classes, CoverClass, NO_DATA, PixelSize};

use super::chunks::{Chunks, locked};
use super::error::CoverError;
use super::file::CoverFile;
use super::sample::WindowSampler;
use crate::messages::Messages;
use crate::raster::open;
use crate::raster::source::Handle;

/// A window meets up to four tiles of a product.
const OPEN_FILES_PER_THREAD: usize = 4;

/// Chunks are kept here, so GDAL needs to keep little more than the blocks of one.
const GDAL_CACHE_BYTES_PER_THREAD: i64 = 4 << 20;

pub(super) struct CoverMosaic {
    /// At least one. The last that has a value shows.
    files: Vec<CoverFile>,
    backgrounds: Vec<CoverClass>,
    chunks: Chunks,
    /// Open files that no thread is using, by their numbers; the last used is last.
    idle: Mutex<Vec<(usize, Handle)>>,
}

impl CoverMosaic {
    /// `backgrounds` are values to read as no data.
    #[expect(unsafe_code, reason = "the gdal crate does not wrap the cache")]
    pub(super) fn new(files: Vec<CoverFile>, backgrounds: Vec<CoverClass>) -> Self {
        if std::env::var_os("GDAL_CACHEMAX").is_none() {
            // SAFETY: it takes a plain number, and locks the cache itself. GDAL was loaded to open the files.
            unsafe { gdal_sys::GDALSetCacheMax64(GDAL_CACHE_BYTES_PER_THREAD * rayon::current_num_threads() as i64) }
        }
        Self { files, backgrounds, chunks: Chunks::default(), idle: Mutex::default() }
    }

    /// Gives the cells that have no data the classes of one file.
    fn fill(&self, number: usize, window: &CellWindow, samples: &mut Classes) -> Result<(), CoverError> {
        let (file, messages) = (&self.files[number], &Messages::listen()?);
        let handle = match self.take_idle(number) {
            Some(handle) => handle,
            None => Handle {
                dataset: open::dataset(&file.name, messages)?,
                projection: messages.checked(file.placement.projection())?,
            },
        };
        let chunk = |at: [usize; 2]| {
            let packed = || Some((number, file.extent(at)[1], file.packed_if_small(&handle.dataset, at)?));
            self.chunks.get((number, at), packed, || file.read(&handle.dataset, at, &self.backgrounds, messages))
        };
        WindowSampler { file, projection: handle.projection.as_ref(), messages, chunk: &chunk, window }
            .fill(samples)?;
        let mut idle = locked(&self.idle);
        idle.push((number, handle));
        if idle.len() > OPEN_FILES_PER_THREAD * rayon::current_num_threads() {
            idle.remove(0);
        }
        Ok(())
    }

    fn take_idle(&self, number: usize) -> Option<Handle> {
        let mut idle = locked(&self.idle);
        let place = idle.iter().rposition(|(other, _)| *other == number)?;
        Some(idle.remove(place).1)
    }
}

impl ClassRaster for CoverMosaic {
    fn pixel_size(&self) -> PixelSize {
        let sizes = self.files.iter().map(|file| file.pixel_size);
        let finer = |one: PixelSize, other: PixelSize| match other.per_eighth()[1] > one.per_eighth()[1] {
            true => other,
            false => one,
        };
        sizes.fold(self.files[0].pixel_size, finer)
    }

    fn bounds(&self) -> Vec<Bounds> {
        self.files.iter().map(CoverFile::bounds).collect()
    }

    fn sample(&self, window: &CellWindow) -> Result<Classes, FileError> {
        let (wanted, mut samples) = (window.bounds(), Classes::Uniform(NO_DATA));
        for (number, file) in self.files.iter().enumerate().rev().filter(|(_, file)| meet(file.bounds(), wanted)) {
            self.fill(number, window, &mut samples).map_err(|fault| fault.of(&file.name))?;
        }
        Ok(samples)
    }
}

fn meet(one: Bounds, other: Bounds) -> bool {
    let meet_after = |turn: f64| one.west <= other.east + turn && other.west + turn <= one.east;
    one.south <= other.north && other.south <= one.north && [-720.0, -360.0, 0.0, 360.0].into_iter().any(meet_after)
}
