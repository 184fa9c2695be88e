//! A tile's water raster, which draws shores more finely than its land classes do.

use std::io;

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Filter, Transformations};

use crate::class::LandClass;
use crate::raster::Raster;

/// FlightGear takes a pixel for water if its blue is above 5%.
const LEAST_BLUE: u8 = 13;

/// No simulator would load a larger picture for each tile.
const MAX_SIDE: usize = 4096;

/// Where a tile has water.
#[derive(Clone, Debug, PartialEq)]
pub struct WaterMask {
    side: usize,
    /// Eight pixels to the byte, the westernmost in the highest bit.
    bits: Raster<u8>,
}

impl WaterMask {
    /// The water of a square raster.
    pub(crate) fn of(classes: &Raster<LandClass>) -> Self {
        Self::new(classes.width(), &classes.values, |class| class.is_water())
    }

    fn new<T>(side: usize, pixels: &[T], is_water: impl Fn(&T) -> bool) -> Self {
        let byte = |eight: &[T]| (0..8).rev().zip(eight).map(|(bit, pixel)| u8::from(is_water(pixel)) << bit).sum();
        let bytes = pixels.chunks(side).flat_map(|row| row.chunks(8)).map(byte).collect();
        Self { side, bits: Raster::new(side.div_ceil(8), bytes) }
    }

    /// Whether there is water at these shares of the tile's width and height, from its south-west corner.
    pub fn is_water(&self, shares: [f64; 2]) -> bool {
        let [x, y] = shares.map(|share| ((share * self.side as f64) as usize).min(self.side - 1));
        self.bits.nearest(x / 8, y) & 0x80 >> (x % 8) != 0
    }

    /// A PNG file with a palette of black and blue. Its first row is the southernmost.
    pub(crate) fn encode(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, self.side as u32, self.side as u32);
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(BitDepth::One);
        encoder.set_palette(&[0, 0, 0, 0, 0, 255][..]);
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.bits.values)?;
        writer.finish()?;
        Ok(file)
    }

    pub(crate) fn decode(file: &[u8]) -> io::Result<Self> {
        let mut decoder = Decoder::new(io::Cursor::new(file));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let (side, channels) = (reader.info().width as usize, reader.output_color_type().0.samples());
        if side > MAX_SIDE || reader.info().height as usize != side || channels < 3 {
            return Err(io::Error::other(format!("not a square colour picture of up to {MAX_SIDE} pixels a side")));
        }
        let mut samples = vec![0; side * side * channels];
        reader.next_frame(&mut samples)?;
        let blues: Vec<u8> = samples.into_iter().skip(2).step_by(channels).collect();
        Ok(Self::new(side, &blues, |&blue| blue >= LEAST_BLUE))
    }
}
