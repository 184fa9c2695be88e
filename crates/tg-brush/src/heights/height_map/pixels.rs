//! The samples that every decoder gives, and their reduction to one level for each pixel.

use super::error::HeightMapError;
use crate::settings::Encoding;

/// Samples row by row from the bottom, each row from the left. NaN is a void.
#[derive(Debug)]
pub(super) struct Pixels {
    pub(super) width: usize,
    pub(super) height: usize,
    /// 1, or 3 for red, green and blue.
    pub(super) channels: usize,
    pub(super) samples: Vec<f32>,
    pub(super) scale: Unit,
}

/// What a picture is read for, which decides whether its palette counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::heights) enum Purpose {
    Heights(Option<Encoding>),
    Layers,
}

/// What the samples mean, which decides the default black and white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    /// Whole numbers from 0 to `white`.
    Levels { white: u16 },
    /// Indices into a palette of 256.
    Indices,
    /// Whole numbers of any range.
    Metres,
    /// Fractions from 0 to 1, or elevations.
    Real,
}

impl Pixels {
    /// Takes interleaved samples from the top row down, and drops alpha.
    pub(super) fn from_top<Sample: Copy>(
        [width, height]: [usize; 2],
        stored_channels: usize,
        stored: &[Sample],
        scale: Unit,
        value: impl Fn(Sample) -> f32,
    ) -> Self {
        let channels = if stored_channels < 3 { 1 } else { 3 };
        let pixels =
            stored.chunks_exact(width * stored_channels).rev().flat_map(|row| row.chunks_exact(stored_channels));
        let mut samples = Vec::with_capacity(width * height * channels);
        pixels.for_each(|pixel| samples.extend(pixel[..channels].iter().map(|&sample| value(sample))));
        Self { width, height, channels, samples, scale }
    }

    /// Turns colours into elevations by `encoding`, or else into their luma.
    pub(super) fn into_levels(self, encoding: Option<Encoding>, warn: &dyn Fn(&str)) -> Result<Self, HeightMapError> {
        let is_rgb8 = self.channels == 3 && self.scale == Unit::Levels { white: 255 };
        let colours = self.samples.as_chunks::<3>().0.iter().map(|colour| colour.map(f64::from));
        let (samples, scale) = match encoding {
            Some(Encoding::TerrainRgb | Encoding::Terrarium) if !is_rgb8 => return Err(HeightMapError::NotRgb),
            Some(Encoding::TerrainRgb) => {
                (colours.map(|[r, g, b]| ((r * 65536.0 + g * 256.0 + b) / 10.0 - 10000.0) as f32).collect(), Unit::Real)
            }
            Some(Encoding::Terrarium) => {
                (colours.map(|[r, g, b]| (r * 256.0 + g + b / 256.0 - 32768.0) as f32).collect(), Unit::Real)
            }
            _ if self.channels == 1 => return Ok(self),
            _ => {
                if let Some(name) = is_rgb8.then(|| self.likely_encoding()).flatten() {
                    warn(&format!("read by brightness, but the colours look like elevations: try --encoding {name}"));
                }
                let round = if self.scale == Unit::Real { std::convert::identity } else { f64::round };
                (colours.map(|colour| round(luma(colour)) as f32).collect(), self.scale)
            }
        };
        Ok(Self { channels: 1, samples, scale, ..self })
    }

    /// On Earth, red hardly varies in either encoding.
    fn likely_encoding(&self) -> Option<&'static str> {
        let colours = self.samples.as_chunks::<3>().0;
        let has_red_within = |low: f32, high: f32| colours.iter().all(|colour| (low..=high).contains(&colour[0]));
        if colours.iter().all(|[red, green, blue]| (red - green).abs().max((red - blue).abs()) < 32.0) {
            None
        } else if has_red_within(1.0, 2.0) {
            Some("terrain-rgb")
        } else {
            has_red_within(96.0, 162.0).then_some("terrarium")
        }
    }

    /// Fills each void from the left, or else the right; then whole rows likewise. Returns the number of voids.
    pub(super) fn fill_voids(&mut self) -> Result<usize, HeightMapError> {
        let voids = self.samples.iter().filter(|sample| sample.is_nan()).count();
        if voids == 0 {
            return Ok(0);
        }
        for row in self.samples.chunks_mut(self.width) {
            let mut last = row.iter().copied().find(|sample| !sample.is_nan()).unwrap_or(f32::NAN);
            for sample in row {
                last = if sample.is_nan() { last } else { *sample };
                *sample = last;
            }
        }
        let mut last = self.samples.iter().position(|sample| !sample.is_nan()).ok_or(HeightMapError::AllVoid)?;
        for start in (0..self.samples.len()).step_by(self.width) {
            if self.samples[start].is_nan() {
                self.samples.copy_within(last..last + self.width, start);
            } else {
                last = start;
            }
        }
        Ok(voids)
    }

    /// The lowest and the highest sample.
    pub(super) fn range(&self) -> [f64; 2] {
        self.samples.iter().fold([f32::MAX, f32::MIN], |[low, high], &at| [low.min(at), high.max(at)]).map(f64::from)
    }
}

/// `sample`, or NaN if it is one of the values that elevation files use for a void without saying so.
pub(super) fn elevation(sample: f32) -> f32 {
    if sample.abs() > 1e30 || [-32768.0, -32767.0, -9999.0].contains(&sample) { f32::NAN } else { sample }
}

/// The palette index in `column` of a row that has `bits` for each.
pub(super) fn index_at(row: &[u8], column: usize, bits: usize) -> u16 {
    let first_bit = column * bits;
    u16::from(row[first_bit / 8] << (first_bit % 8) >> (8 - bits))
}

/// ITU-R 601. Grey keeps its level.
pub(super) fn luma([red, green, blue]: [f64; 3]) -> f64 {
    (299.0 * red + 587.0 * green + 114.0 * blue) / 1000.0
}
