//! The values of a raster, as whole metres.

use gdal::Dataset;
use gdal::errors::Result;
use gdal::raster::RasterBand;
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
    is_masked: bool,
}

impl Band {
    pub(super) fn of(dataset: &Dataset) -> Result<Self> {
        let band = dataset.rasterband(1)?;
        let unit = metres_in(&band.unit());
        Ok(Self {
            no_data: band.no_data_value().map_or(f32::NAN, |value| value as f32),
            metres_per_value: (band.scale().unwrap_or(1.0) * unit) as f32,
            metres_at_zero: (band.offset().unwrap_or(0.0) * unit) as f32,
            is_masked: band.mask_flags().is_ok_and(|flags| flags.is_per_dataset()),
        })
    }

    /// The values in `window`, row by row. Those that a mask hides are NaN.
    pub(super) fn read(&self, dataset: &Dataset, window: Window) -> Result<Vec<f32>> {
        let band = dataset.rasterband(1)?;
        let mut values = read_window(&band, window)?;
        if self.is_masked {
            for (value, shown) in values.iter_mut().zip(read_window(&band.open_mask_band()?, window)?) {
                *value = if shown == 0.0 { f32::NAN } else { *value };
            }
        }
        Ok(values)
    }

    /// Rounds half away from zero. No-data, NaN and whatever a grid cannot hold are void.
    #[inline]
    pub(super) fn height(&self, value: f32) -> i16 {
        let metres = value * self.metres_per_value + self.metres_at_zero;
        let rounded = (metres + 0.5_f32.copysign(metres)) as i16;
        // 32767 is a common mark for no data, and higher values end up there.
        if value == self.no_data || metres.is_nan() || is_void(rounded) || rounded == i16::MAX { VOID } else { rounded }
    }
}

fn read_window(band: &RasterBand, Window { corner, size }: Window) -> Result<Vec<f32>> {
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
