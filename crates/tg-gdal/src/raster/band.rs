//! The values of a raster, as heights.

use gdal::Dataset;
use gdal::errors::Result;
use gdal::raster::{ColorInterpretation, GdalDataType};
use tg_core::grid::{VOID, is_void};

use super::colours::ColourCode;
use super::window::Window;

/// Stored values that mean no data in any unit, declared or not.
const MARKS: [f32; 5] = [-9999.0, -32_767.0, -32_768.0, -99_999.0, -999_999.0];

/// The metres that a grid holds, once they are rounded.
const LOWEST: f32 = -9000.5;
const HIGHEST: f32 = 32_766.5;

/// How the stored values of the first band become heights.
pub(super) struct Band {
    kind: GdalDataType,
    /// Then the heights are in three bands.
    colours: Option<ColourCode>,
    no_data: f64,
    /// The greatest 16-bit values mean no data too. In a wider integer they may be decimetres or centimetres.
    high_marks: [f32; 2],
    metres_per_value: f32,
    metres_at_zero: f32,
    is_masked: bool,
    /// GDAL takes an alpha band for a mask only if it holds unsigned integers.
    alpha_band: Option<usize>,
    /// What a pixel without data becomes: NaN, or 0 in a source that leaves the sea out.
    pub(super) missing: f32,
}

impl Band {
    /// `unit` is in metres.
    pub(super) fn of(dataset: &Dataset, unit: f64, colours: Option<ColourCode>) -> Result<Self> {
        let band = dataset.rasterband(1)?;
        let flags = band.mask_flags()?;
        let is_alpha = |&number: &usize| {
            dataset.rasterband(number).is_ok_and(|band| band.color_interpretation() == ColorInterpretation::AlphaBand)
        };
        Ok(Self {
            kind: band.band_type(),
            colours,
            no_data: band.no_data_value().unwrap_or(f64::NAN),
            high_marks: match band.band_type() {
                GdalDataType::Int32 | GdalDataType::UInt32 => [f32::NAN; 2],
                GdalDataType::UInt16 => [65_535.0; 2],
                _ => [32_767.0, 65_535.0],
            },
            metres_per_value: (band.scale().unwrap_or(1.0) * unit) as f32,
            metres_at_zero: (band.offset().unwrap_or(0.0) * unit) as f32,
            is_masked: flags.is_per_dataset() || !(flags.is_all_valid() || flags.is_nodata()),
            alpha_band: (2..=dataset.raster_count()).find(is_alpha).filter(|_| !flags.is_alpha()),
            missing: f32::NAN,
        })
    }

    pub(super) fn has_whole_metres(&self) -> bool {
        self.kind.is_integer() && self.colours.is_none() && (self.metres_per_value, self.metres_at_zero) == (1.0, 0.0)
    }

    /// The metres in `window`, row by row. No-data, masked pixels and whatever a grid cannot hold are missing.
    pub(super) fn read_metres(&self, dataset: &Dataset, window: Window) -> Result<Vec<f32>> {
        let band = dataset.rasterband(1)?;
        let mut heights = match self.colours {
            Some(code) => code.read(dataset, window)?.into_iter().map(|metres| self.checked(metres, false)).collect(),
            // A wider no-data value may differ from a height only beyond single precision.
            None if self.kind.bytes() > 2 && self.kind != GdalDataType::Float32 => {
                let values = window.read::<f64>(&band)?.into_iter();
                values.map(|value| self.metres(value as f32, value == self.no_data)).collect()
            }
            None => {
                let (values, no_data) = (window.read::<f32>(&band)?.into_iter(), self.no_data as f32);
                values.map(|value| self.metres(value, value == no_data)).collect::<Vec<_>>()
            }
        };
        let masks =
            [self.is_masked.then(|| band.open_mask_band()), self.alpha_band.map(|alpha| dataset.rasterband(alpha))];
        for mask in masks.into_iter().flatten() {
            for (height, shown) in heights.iter_mut().zip(window.read::<f32>(&mask?)?) {
                *height = self.checked(*height, shown <= 0.0);
            }
        }
        Ok(heights)
    }

    /// Like [`read_metres`](Self::read_metres), in whole metres.
    pub(super) fn read(&self, dataset: &Dataset, window: Window) -> Result<Vec<i16>> {
        if self.kind != GdalDataType::Int16 || !self.has_whole_metres() || self.is_masked || self.alpha_band.is_some() {
            return Ok(self.read_metres(dataset, window)?.iter().map(|&metres| rounded(metres)).collect());
        }
        let no_data = if f64::from(self.no_data as i16) == self.no_data { self.no_data as i16 } else { VOID };
        let (values, missing) = (window.read::<i16>(&dataset.rasterband(1)?)?, rounded(self.missing));
        let is_missing = |value: i16| (value == no_data) | is_void(value) | (value == i16::MAX);
        Ok(values.into_iter().map(|value| if is_missing(value) { missing } else { value }).collect())
    }

    /// Marks are looked for before any conversion, which would make heights of them. No step branches, so that a window
    /// compiles to SIMD instructions.
    #[inline]
    fn metres(&self, value: f32, is_no_data: bool) -> f32 {
        let is_among = |marks: &[f32]| marks.iter().fold(false, |found, &mark| found | (value == mark));
        let is_mark = is_among(&MARKS) | is_among(&self.high_marks);
        self.checked(value * self.metres_per_value + self.metres_at_zero, is_no_data | is_mark)
    }

    #[inline]
    fn checked(&self, metres: f32, is_missing: bool) -> f32 {
        if !is_missing & (metres > LOWEST) & (metres < HIGHEST) { metres } else { self.missing }
    }
}

/// Rounds half away from zero, as GDAL does. Unlike `round` and `as`, these steps compile to SIMD instructions.
fn rounded(metres: f32) -> i16 {
    /// Adding this rounds a small number half to even, and leaves it in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = metres.abs() + ROUNDER;
    let size = (rounded.to_bits() as i16).wrapping_add((metres.abs() - (rounded - ROUNDER) == 0.5).into());
    let height = if metres < 0.0 { size.wrapping_neg() } else { size };
    if metres.is_nan() { VOID } else { height }
}
