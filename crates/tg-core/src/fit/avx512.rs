//! The scan of a triangle, sixteen rows at a time.

use std::arch::x86_64::*;

use super::field::{Field, NO_DATA, Sample};
use super::scan::Plane;
use super::spans::spans;

const LANES: usize = 16;

/// Proof that the processor has AVX-512.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx512f").then_some(Self(()))
    }

    /// The greatest scaled error, which must fit an `i32`, and the first sample that has it.
    #[inline]
    #[expect(unsafe_code, reason = "the instruction set is chosen at run time")]
    pub(super) fn worst(self, field: &Field, corners: [Sample; 3], plane: &Plane) -> (i64, Sample) {
        // SAFETY: `self` exists only where AVX-512 was detected.
        unsafe { worst(field, corners, plane) }
    }
}

/// Scaled heights may wrap around; their differences inside the triangle do not.
#[target_feature(enable = "avx512f")]
fn worst(field: &Field, corners: [Sample; 3], plane: &Plane) -> (i64, Sample) {
    let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let (scale, per_row) = (_mm512_set1_epi32(plane.scale as i32), _mm512_set1_epi32(plane.per_row as i32));
    let (rise_by_lane, rise_by_step) = (_mm512_mullo_epi32(per_row, lanes), _mm512_slli_epi32::<4>(per_row));
    let (mut worst_errors, mut worst_samples) = (_mm512_setzero_si512(), _mm512_setzero_si512());
    for span in spans(corners) {
        let mut surface = _mm512_add_epi32(_mm512_set1_epi32(plane.at_start(span) as i32), rise_by_lane);
        let mut row = span.start;
        while let Some(&[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]) = field.run::<LANES>(span.column, row) {
            let heights = _mm512_setr_epi32(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
            let is_inside = _mm512_cmpgt_epi32_mask(_mm512_set1_epi32((span.end - row) as i32), lanes);
            let counts = _mm512_mask_cmpneq_epi32_mask(is_inside, heights, _mm512_set1_epi32(NO_DATA));
            let errors = _mm512_maskz_abs_epi32(counts, _mm512_sub_epi32(_mm512_mullo_epi32(heights, scale), surface));
            let is_worse = _mm512_cmpgt_epi32_mask(errors, worst_errors);
            worst_samples = _mm512_mask_set1_epi32(worst_samples, is_worse, (span.column << 16 | row) as i32);
            worst_errors = _mm512_max_epi32(worst_errors, errors);
            surface = _mm512_add_epi32(surface, rise_by_step);
            row += LANES;
            if row >= span.end {
                break;
            }
        }
    }
    let error = _mm512_reduce_max_epi32(worst_errors);
    let tied = _mm512_cmpeq_epi32_mask(worst_errors, _mm512_set1_epi32(error));
    (error.into(), Sample(_mm512_mask_reduce_min_epu32(tied, _mm512_add_epi32(worst_samples, lanes))))
}
