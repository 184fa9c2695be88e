//! Heights that are packed into red, green and blue, as in the tiles of web maps.

use gdal::Dataset;
use gdal::errors::Result;
use gdal::raster::{ColorInterpretation, GdalDataType};

use super::window::Window;

/// The side of each of the nine windows that are looked at to tell the code.
const PROBE_SIDE: usize = 64;

/// Metres, from the deepest sea to the highest mountain.
const ON_EARTH: std::ops::Range<f32> = -11_100.0..9000.0;

/// A file does not name its code, but only one of them can give heights that the earth has.
#[derive(Clone, Copy)]
pub(crate) enum ColourCode {
    Terrarium,
    TerrainRgb,
}

/// Whether the first three bands are the bytes of a colour.
pub(crate) fn is_picture(dataset: &Dataset) -> bool {
    let is_byte = |number| dataset.rasterband(number).is_ok_and(|band| band.band_type() == GdalDataType::UInt8);
    let is_alpha = |number| {
        dataset.rasterband(number).is_ok_and(|band| band.color_interpretation() == ColorInterpretation::AlphaBand)
    };
    dataset.raster_count() >= 3 && (1..=3).all(is_byte) && !is_alpha(2)
}

impl ColourCode {
    /// The code of a picture, unless it is a map, a photograph or a shaded relief.
    pub(crate) fn of(dataset: &Dataset) -> Result<Option<Self>> {
        let whole: [usize; 2] = dataset.raster_size().into();
        let size = whole.map(|pixels| pixels.min(PROBE_SIDE));
        let mut colours = Vec::new();
        for part in (0..9).map(|index| [index % 3, index / 3]) {
            let corner = [0, 1].map(|axis| (whole[axis] - size[axis]) * (2 * part[axis] + 1) / 6);
            colours.extend(read_colours(dataset, Window { corner, size })?);
        }
        // Black and white fill what has no data.
        colours.retain(|&colour| colour != [0; 3] && colour != [255; 3]);
        let is_grey = colours.iter().all(|&[red, green, blue]| red == green && green == blue);
        let fits = |code: &Self| {
            let heights: Vec<f32> = colours.iter().map(|&colour| code.metres(colour)).collect();
            let jumps = heights.windows(2).filter(|pair| (pair[0] - pair[1]).abs() > 250.0).count();
            heights.iter().all(|height| ON_EARTH.contains(height)) && 4 * jumps <= heights.len()
        };
        Ok([Self::Terrarium, Self::TerrainRgb].into_iter().find(fits).filter(|_| !is_grey))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Terrarium => "Terrarium",
            Self::TerrainRgb => "Terrain-RGB",
        }
    }

    /// The metres in `window`, row by row.
    pub(super) fn read(self, dataset: &Dataset, window: Window) -> Result<Vec<f32>> {
        Ok(read_colours(dataset, window)?.into_iter().map(|colour| self.metres(colour)).collect())
    }

    fn metres(self, [red, green, blue]: [u8; 3]) -> f32 {
        let level = f64::from(u32::from_be_bytes([0, red, green, blue]));
        match self {
            Self::Terrarium => (level / 256.0 - 32_768.0) as f32,
            Self::TerrainRgb => (level / 10.0 - 10_000.0) as f32,
        }
    }
}

fn read_colours(dataset: &Dataset, window: Window) -> Result<Vec<[u8; 3]>> {
    let channel = |number| window.read::<u8>(&dataset.rasterband(number)?);
    let (red, green, blue) = (channel(1)?, channel(2)?, channel(3)?);
    Ok(red.into_iter().zip(green).zip(blue).map(|((red, green), blue)| [red, green, blue]).collect())
}
