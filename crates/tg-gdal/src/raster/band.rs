//! The values of a raster, as whole metres.

use gdal::Dataset;
use gdal::errors::Result;
use gdal::raster::{GdalDataType, GdalType, RasterBand};
use tg_core::grid::{VOID, is_void};

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) corner: [usize; 2],
    pub(super) size: [usize; 2],
}

/// How the stored values of the first band become heights.
pub(super) struct Band {
    no_data: f32,
    metres_per_value: f32,
    metres_at_zero: f32,
    is_whole_metres: bool,
    is_masked: bool,
}

impl Band {
    pub(super) fn of(dataset: &Dataset) -> Result<Self> {
        let band = dataset.rasterband(1)?;
        let unit = metres_in(&band.unit());
        let (scale, offset) = (band.scale().unwrap_or(1.0) * unit, band.offset().unwrap_or(0.0) * unit);
        Ok(Self {
            no_data: band.no_data_value().map_or(f32::NAN, |value| value as f32),
            metres_per_value: scale as f32,
            metres_at_zero: offset as f32,
            is_whole_metres: band.band_type() == GdalDataType::Int16 && (scale, offset) == (1.0, 0.0),
            is_masked: band.mask_flags().is_ok_and(|flags| flags.is_per_dataset()),
        })
    }

    /// The heights in `window`, row by row. No-data, NaN, masked pixels and whatever a grid cannot hold are void.
    pub(super) fn read(&self, dataset: &Dataset, window: Window) -> Result<Vec<i16>> {
        let band = dataset.rasterband(1)?;
        let mut heights = if self.is_whole_metres {
            let no_data = if f32::from(self.no_data as i16) == self.no_data { self.no_data as i16 } else { VOID };
            read_window::<i16>(&band, window)?.into_iter().map(|value| checked(value, value == no_data)).collect()
        } else {
            read_window::<f32>(&band, window)?.iter().map(|&value| self.height(value)).collect::<Vec<_>>()
        };
        if self.is_masked {
            for (height, shown) in heights.iter_mut().zip(read_window::<u8>(&band.open_mask_band()?, window)?) {
                *height = checked(*height, shown == 0);
            }
        }
        Ok(heights)
    }

    /// Rounds half away from zero, as GDAL does. Unlike `round` and `as`, these steps compile to SIMD instructions.
    fn height(&self, value: f32) -> i16 {
        /// Adding this rounds a small number half to even, and leaves it in the lowest bits.
        const ROUNDER: f32 = 12_582_912.0;
        let metres = value * self.metres_per_value + self.metres_at_zero;
        let rounded = metres.abs() + ROUNDER;
        let size = (rounded.to_bits() as i16).wrapping_add((metres.abs() - (rounded - ROUNDER) == 0.5).into());
        let fits = metres.abs() < 32_767.0;
        checked(if metres < 0.0 { size.wrapping_neg() } else { size }, !fits | (value == self.no_data))
    }
}

/// 32767 is a common mark for no data, declared or not.
fn checked(height: i16, is_missing: bool) -> i16 {
    if is_missing | is_void(height) | (height == i16::MAX) { VOID } else { height }
}

fn read_window<T: Copy + GdalType>(band: &RasterBand, Window { corner, size }: Window) -> Result<Vec<T>> {
    let buffer = band.read_as((corner[0] as isize, corner[1] as isize), size.into(), size.into(), None)?;
    Ok(buffer.into_shape_and_vec().1)
}

fn metres_in(unit: &str) -> f64 {
    match unit.trim().to_ascii_lowercase().as_str() {
        "ft" | "foot" | "feet" | "international foot" => 0.3048,
        "us survey foot" | "us survey feet" | "foot_us" | "ftus" | "us-ft" => 1200.0 / 3937.0,
        "dm" | "decimetre" | "decimeter" => 0.1,
        "cm" | "centimetre" | "centimeter" => 0.01,
        _ => 1.0,
    }
}
