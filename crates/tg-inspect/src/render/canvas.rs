//! The picture as it is painted.

use std::f64::consts::TAU;

use super::coverage::{Coverage, Pixel};
use crate::palette::Colour;

/// Ground is painted front to back: a shape fills only what is not yet covered. Marks go over everything.
pub(super) struct Canvas {
    width: usize,
    /// Red, green and blue premultiplied by alpha, and alpha.
    pixels: Vec<[f32; 4]>,
    shape: Coverage,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![[0.0; 4]; width * height], shape: Coverage::new(width, height) }
    }

    /// Adds an outline or a hole to the current shape.
    pub(super) fn ring(&mut self, ring: &[Pixel], is_hole: bool) {
        self.shape.add_ring(ring, is_hole);
    }

    /// Adds a straight line to the current shape.
    pub(super) fn line(&mut self, from: Pixel, to: Pixel, width: f64) {
        let (right, down) = (to[0] - from[0], to[1] - from[1]);
        let length = (right * right + down * down).sqrt();
        if length > 0.0 {
            let beside = |[x, y]: Pixel, side: f64| [x - down * side / length, y + right * side / length];
            let half = width / 2.0;
            self.ring(&[beside(from, half), beside(to, half), beside(to, -half), beside(from, -half)], false);
        }
    }

    /// Adds a disc, or a round hole, to the current shape.
    pub(super) fn disc(&mut self, [x, y]: Pixel, radius: f64, is_hole: bool) {
        let corners: [Pixel; 16] = std::array::from_fn(|corner| {
            let (sin, cos) = libm::sincos(corner as f64 * TAU / 16.0);
            [x + radius * cos, y + radius * sin]
        });
        self.ring(&corners, is_hole);
    }

    /// Paints the current shape beneath what is there, in the colour that `colour_at` gives for a pixel's centre.
    pub(super) fn fill_beneath(&mut self, colour_at: impl Fn(Pixel) -> Colour) {
        self.shape.drain(|column, row, cover| {
            let pixel = &mut self.pixels[row * self.width + column];
            let cover = cover.min(1.0 - pixel[3]);
            if cover > 0.0 {
                blend(pixel, 1.0, colour_at([column as f64 + 0.5, row as f64 + 0.5]), cover);
            }
        });
    }

    /// Paints the current shape over what is there. A `strength` above 1 brings out what is thinner than a pixel.
    pub(super) fn fill_over(&mut self, colour: Colour, strength: f32) {
        self.shape.drain(|column, row, cover| {
            let cover = (cover * strength).min(1.0);
            blend(&mut self.pixels[row * self.width + column], 1.0 - cover, colour, cover);
        });
    }

    pub(super) fn is_blank(&self) -> bool {
        self.pixels.iter().all(|&[.., cover]| cover == 0.0)
    }

    /// The bytes of the pixels, row by row, with `background` wherever nothing was painted.
    pub(super) fn into_pixels(self, background: Colour) -> Vec<u8> {
        let mut samples = Vec::with_capacity(3 * self.pixels.len());
        for [red, green, blue, cover] in self.pixels {
            samples.extend((Colour([red, green, blue]) + background * (1.0 - cover)).bytes());
        }
        samples
    }
}

fn blend(pixel: &mut [f32; 4], kept: f32, Colour([red, green, blue]): Colour, cover: f32) {
    for (channel, added) in pixel.iter_mut().zip([red, green, blue, 1.0]) {
        *channel = *channel * kept + added * cover;
    }
}
