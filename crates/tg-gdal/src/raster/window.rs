//! A rectangle of pixels.

use gdal::errors::Result;
use gdal::raster::{GdalType, RasterBand};

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) corner: [usize; 2],
    pub(super) size: [usize; 2],
}

impl Window {
    /// Its values in `band`, row by row.
    pub(super) fn read<Value: Copy + GdalType>(self, band: &RasterBand) -> Result<Vec<Value>> {
        let Self { corner, size } = self;
        let buffer = band.read_as((corner[0] as isize, corner[1] as isize), size.into(), size.into(), None)?;
        Ok(buffer.into_shape_and_vec().1)
    }
}
