//! Choosing the steps of a bucket's grid and of its fine grid.

use crate::bucket::{Bounds, Bucket};
use crate::geodesy::metres_per_degree;
use crate::grid::fine::MAX_PER_SECOND;
use crate::grid::{Axis, FineAxis, Source};

/// A raster whose corners were rounded has pixels slightly under their nominal size, such as 2.9999997 for 3.
pub(super) const PIXEL_ALLOWANCE: f64 = 1.005;

/// A pixel of 30 m is 0.97 arc-seconds high, which is not worth twice the samples.
pub(super) const FINE_ALLOWANCE: f64 = 0.95;

/// A fine grid has no more samples, unless one arc-second already gives more. That is about 4 m between them.
const MAX_FINE_SAMPLES: usize = 1 << 24;

/// The columns and rows with the longest steps that divide `bucket` and are within `pixel`.
pub(super) fn axes(bucket: Bucket, pixel: [f64; 2]) -> [Axis; 2] {
    let Bounds { west, south, east, north } = bucket.bounds();
    [(west, east, pixel[0]), (south, north, pixel[1])].map(|(low, high, pixel)| {
        let span = ((high - low) * 3600.0) as u32;
        let step = longest_divisor(span, pixel);
        Axis { origin: (low * 3600.0) as i32, step, count: span / step + 1 }
    })
}

fn longest_divisor(span: u32, pixel: f64) -> u32 {
    let longest = ((pixel * PIXEL_ALLOWANCE) as u32).min(span);
    (1..=longest).rev().find(|&step| span.is_multiple_of(step)).unwrap_or(1)
}

/// The steps that keep the detail of `source` in `bucket`: whole or half arc-seconds, or a whole part of one.
pub(super) fn fine_steps(bucket: Bucket, source: &dyn Source) -> [f64; 2] {
    let (pixel, spans) = (source.pixel(bucket.centre().lat), axes(bucket, [1.0; 2]).map(|axis| axis.count - 1));
    [0, 1].map(|axis| {
        // Samples between the pixels' centres would blunt every peak, so coarse data gets twice as many.
        let wanted = if source.is_aligned() { pixel[axis] } else { (pixel[axis] / 2.0).max(pixel[axis].min(1.0)) };
        if wanted < FINE_ALLOWANCE {
            return (FINE_ALLOWANCE / wanted).ceil().min(MAX_PER_SECOND).recip();
        }
        f64::from(longest_divisor(2 * spans[axis], 2.0 * wanted.max(1.0))) / 2.0
    })
}

/// The axes with these `steps`, or with the nearest that keep within the limit.
pub(super) fn fine_axes(bucket: Bucket, mut steps: [f64; 2]) -> [FineAxis; 2] {
    let (whole, metres) = (axes(bucket, [1.0; 2]).map(FineAxis::from), metres_per_degree(bucket.centre().lat));
    loop {
        let axes = [0, 1].map(|axis| whole[axis].in_steps_of(steps[axis]));
        let spacing = |&axis: &usize| steps[axis] * metres[axis];
        let finest = (0..2).filter(|&axis| steps[axis] < 1.0).min_by(|a, b| spacing(a).total_cmp(&spacing(b)));
        match finest.filter(|_| axes[0].count * axes[1].count > MAX_FINE_SAMPLES) {
            Some(axis) => steps[axis] = (steps[axis].recip().round() - 1.0).recip(),
            None => return axes,
        }
    }
}
