//! A picture in which each sample keeps the nearest thing drawn on it.

use std::ops::Range;

use rayon::prelude::*;
use tg_core::geodesy::Vector;

use super::projection::{NEAR, Projection};
use crate::palette::Colour;
use crate::render::coverage::Pixel;

/// A pixel is the mean of this many samples each way.
pub(super) const SAMPLES: usize = 2;

#[derive(Clone, Copy)]
struct Sample {
    /// Metres ahead of the eye; infinite where nothing is drawn.
    depth: f32,
    colour: [u8; 3],
}

pub(super) struct DepthBuffer {
    size: [usize; 2],
    samples: Vec<Sample>,
}

/// A triangle in eye coordinates, as the rays from the eye meet it.
pub(super) struct Face {
    corners: [Vector; 3],
    /// The normal of the plane through the eye and the edge opposite each corner, towards that corner.
    sides: [Vector; 3],
    /// Six times the volume between the eye and the triangle.
    volume: f64,
}

impl Face {
    /// `None` for a triangle seen from behind, which the simulator does not draw either.
    pub(super) fn new(corners @ [a, b, c]: [Vector; 3]) -> Option<Self> {
        let sides = [c.cross(b), a.cross(c), b.cross(a)];
        let volume = sides[0].dot(a);
        (volume > 0.0).then_some(Self { corners, sides, volume })
    }

    /// The weight of each corner where `ray` meets the triangle's plane, and the depth there.
    pub(super) fn hit(&self, ray: Vector) -> ([f64; 3], f64) {
        let parts = self.sides.map(|side| side.dot(ray));
        let scale = 1.0 / (parts[0] + parts[1] + parts[2]);
        (parts.map(|part| part * scale), self.volume * scale)
    }

    /// Whether `ray` passes within `angle` radians of an edge.
    pub(super) fn is_near_edge(&self, ray: Vector, angle: f64) -> bool {
        self.sides.iter().any(|side| side.dot(ray).powi(2) < angle * angle * (side.x * side.x + side.y * side.y))
    }

    /// The corners of the part that lies ahead of the eye.
    fn clipped(&self) -> impl Iterator<Item = Vector> {
        let corners = self.corners;
        (0..3).flat_map(move |index| {
            let (from, to) = (corners[index], corners[(index + 1) % 3]);
            let cut = || from + (to - from) * ((NEAR - from.z) / (to.z - from.z));
            (from.z >= NEAR).then_some(from).into_iter().chain(((from.z >= NEAR) != (to.z >= NEAR)).then(cut))
        })
    }

    /// The columns of a row whose rays are inside every side.
    fn columns(&self, projection: &Projection, row: usize, mut columns: Range<usize>) -> Range<usize> {
        let first_ray = projection.ray([0.5, row as f64 + 0.5]);
        for side in self.sides {
            let (at_first, per_column) = (side.dot(first_ray), side.x / projection.focal_length);
            if per_column > 0.0 {
                columns.start = columns.start.max((-at_first / per_column).ceil() as usize);
            } else if per_column < 0.0 {
                columns.end = columns.end.min((1.0 - at_first / per_column) as usize);
            } else if at_first < 0.0 {
                columns.end = 0;
            }
        }
        columns
    }
}

impl DepthBuffer {
    /// `size` is in samples.
    pub(super) fn new(size: [usize; 2]) -> Self {
        Self { size, samples: vec![Sample { depth: f32::INFINITY, colour: [0; 3] }; size[0] * size[1]] }
    }

    /// Draws a triangle as if it were nearer by the `lift` of its depth. `colour` is given a sample's ray.
    pub(super) fn triangle(
        &mut self,
        projection: &Projection,
        face: &Face,
        lift: impl Fn(f64) -> f64,
        colour: impl Fn(Vector) -> Colour,
    ) {
        let [columns, rows] = self.around(face.clipped().map(|corner| projection.pixel(corner)));
        for row in rows {
            for column in face.columns(projection, row, columns.clone()) {
                let ray = projection.ray([column as f64 + 0.5, row as f64 + 0.5]);
                let depth = face.hit(ray).1;
                self.draw([column, row], depth - lift(depth), || colour(ray));
            }
        }
    }

    /// Draws the samples whose distance from `centre` is within `radii`.
    pub(super) fn ring(&mut self, centre @ [x, y]: Pixel, radii: Range<f64>, depth: f64, colour: Colour) {
        let [columns, rows] = self.around([-radii.end, radii.end].into_iter().map(|reach| centre.map(|at| at + reach)));
        for row in rows {
            for column in columns.clone() {
                if radii.contains(&libm::hypot(column as f64 + 0.5 - x, row as f64 + 0.5 - y)) {
                    self.draw([column, row], depth, || colour);
                }
            }
        }
    }

    fn draw(&mut self, [column, row]: [usize; 2], depth: f64, colour: impl FnOnce() -> Colour) {
        let sample = &mut self.samples[row * self.size[0] + column];
        if depth as f32 <= sample.depth {
            *sample = Sample { depth: depth as f32, colour: colour().bytes() };
        }
    }

    /// The columns and rows of the samples in the box around `points`.
    fn around(&self, points: impl Iterator<Item = Pixel>) -> [Range<usize>; 2] {
        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for point in points {
            (low, high) =
                ([0, 1].map(|axis| low[axis].min(point[axis])), [0, 1].map(|axis| high[axis].max(point[axis])));
        }
        [0, 1].map(|axis| (low[axis] - 0.5).ceil() as usize..((high[axis] + 0.5) as usize).min(self.size[axis]))
    }

    pub(super) fn is_blank(&self) -> bool {
        self.samples.iter().all(|sample| sample.depth.is_infinite())
    }

    /// The bytes of the pixels, row by row, with `background` wherever nothing was drawn.
    pub(super) fn into_pixels(self, background: impl Fn(Pixel) -> Colour + Sync) -> Vec<u8> {
        let [width, height] = self.size.map(|samples| samples / SAMPLES);
        let pixel = |index: usize| {
            let mut sum = [0; 3];
            for part in 0..SAMPLES * SAMPLES {
                let (column, row) =
                    (index % width * SAMPLES + part % SAMPLES, index / width * SAMPLES + part / SAMPLES);
                let Sample { depth, colour } = self.samples[row * self.size[0] + column];
                let colour = if depth.is_finite() { colour } else { background([column as f64, row as f64]).bytes() };
                sum = [0, 1, 2].map(|channel| sum[channel] + usize::from(colour[channel]));
            }
            sum.map(|total| (total / (SAMPLES * SAMPLES)) as u8)
        };
        (0..width * height).into_par_iter().map(pixel).collect::<Vec<_>>().into_flattened()
    }
}
