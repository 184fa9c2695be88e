//! Finding the sample of a triangle that is furthest from its plane.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::field::{Field, NO_DATA, Sample};
use super::plane::ScaledPlane;
use super::spans::{Span, spans};

/// Which instructions a scan uses. All give the same result.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scanner {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Scanner {
    /// Those that this processor has, fastest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        let scanners = [
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            Some(Self::Scalar),
        ];
        scanners.into_iter().flatten()
    }

    /// The greatest error in a triangle, and the first sample that has it. With no error, the sample means nothing.
    #[inline]
    pub(super) fn worst(self, field: &Field, corners: [Sample; 3]) -> (f32, Sample) {
        // Many grids are all sea.
        if field.height_range == 0 {
            return (0.0, corners[0]);
        }
        let plane = ScaledPlane::through(field, corners);
        let fits_lanes = plane.scale * field.height_range <= i32::MAX.into();
        let (scaled_error, sample) = match if fits_lanes { self } else { Self::Scalar } {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.worst(field, corners, &plane),
            Self::Scalar => worst_by_scalars(field, corners, &plane),
        };
        ((scaled_error as f64 / plane.scale as f64) as f32, sample)
    }
}

fn worst_by_scalars(field: &Field, corners: [Sample; 3], plane: &ScaledPlane) -> (i64, Sample) {
    let mut worst = (0, corners[0]);
    for span in spans(corners) {
        let mut surface = plane.at(span.column, span.start);
        let heights = &field.heights[span.column * field.rows..][span.start..span.end];
        for (row, &height) in (span.start..).zip(heights) {
            let error = (i64::from(height) * plane.scale - surface).abs();
            if error > worst.0 && height != NO_DATA {
                worst = (error, Sample::new(span.column as u16, row as u16));
            }
            surface += plane.per_row;
        }
    }
    worst
}

/// A sample with data near the middle of a triangle's longest side, if it holds any but its corners.
pub(super) fn spare_sample(field: &Field, corners @ [a, b, c]: [Sample; 3]) -> Option<Sample> {
    let length_squared = |[x, y]: [i64; 2]| x * x + y * y;
    let (from, to) = [(a, b), (b, c), (c, a)].into_iter().max_by_key(|(p, q)| length_squared(p.offset_from(*q)))?;
    let middle = Sample::new(from.column().midpoint(to.column()) as u16, from.row().midpoint(to.row()) as u16);
    let nearest_in = |Span { column, start, end }| {
        let nearest = middle.row().clamp(start, end);
        let mut samples =
            (nearest..end).chain((start..nearest).rev()).map(|row| Sample::new(column as u16, row as u16));
        samples.find(|sample| field.has_data(*sample) && !corners.contains(sample))
    };
    spans(corners).filter_map(nearest_in).min_by_key(|sample| length_squared(sample.offset_from(middle)))
}
