//! The scan of a triangle, eight rows at a time.

use std::arch::x86_64::*;

use super::field::{Field, NO_DATA, Sample};
use super::scan::Plane;
use super::spans::spans;

const LANES: usize = 8;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// The greatest scaled error, which must fit an `i32`, and the first sample that has it.
    #[inline]
    #[expect(unsafe_code, reason = "the instruction set is chosen at run time")]
    pub(super) fn worst(self, field: &Field, corners: [Sample; 3], plane: &Plane) -> (i64, Sample) {
        // SAFETY: `self` exists only where AVX2 was detected.
        unsafe { worst(field, corners, plane) }
    }
}

/// Scaled heights may wrap around; their differences inside the triangle do not.
#[target_feature(enable = "avx2")]
fn worst(field: &Field, corners: [Sample; 3], plane: &Plane) -> (i64, Sample) {
    let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let (scale, per_row) = (_mm256_set1_epi32(plane.scale as i32), _mm256_set1_epi32(plane.per_row as i32));
    let (rise_by_lane, rise_by_step) = (_mm256_mullo_epi32(per_row, lanes), _mm256_slli_epi32::<3>(per_row));
    let (mut worst_errors, mut worst_samples) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for span in spans(corners) {
        let mut surface = _mm256_add_epi32(_mm256_set1_epi32(plane.at(span.column, span.start) as i32), rise_by_lane);
        let mut row = span.start;
        while let Some(&[a, b, c, d, e, f, g, h]) = field.run::<LANES>(span.column, row) {
            let heights = _mm256_setr_epi32(a, b, c, d, e, f, g, h);
            let is_inside = _mm256_cmpgt_epi32(_mm256_set1_epi32((span.end - row) as i32), lanes);
            let counts = _mm256_andnot_si256(_mm256_cmpeq_epi32(heights, _mm256_set1_epi32(NO_DATA)), is_inside);
            let errors = _mm256_abs_epi32(_mm256_sub_epi32(_mm256_mullo_epi32(heights, scale), surface));
            let errors = _mm256_and_si256(errors, counts);
            let first = _mm256_set1_epi32((span.column << 16 | row) as i32);
            worst_samples = _mm256_blendv_epi8(worst_samples, first, _mm256_cmpgt_epi32(errors, worst_errors));
            worst_errors = _mm256_max_epi32(worst_errors, errors);
            surface = _mm256_add_epi32(surface, rise_by_step);
            row += LANES;
            if row >= span.end {
                break;
            }
        }
    }
    let error = across_lanes(worst_errors, |a, b| _mm256_max_epi32(a, b));
    let tied = _mm256_or_si256(_mm256_add_epi32(worst_samples, lanes), _mm256_cmpgt_epi32(error, worst_errors));
    let sample = across_lanes(tied, |a, b| _mm256_min_epu32(a, b));
    (_mm256_cvtsi256_si32(error).into(), Sample(_mm256_cvtsi256_si32(sample) as u32))
}

/// All lanes combined, in every lane.
#[inline]
#[target_feature(enable = "avx2")]
fn across_lanes(values: __m256i, combine: impl Fn(__m256i, __m256i) -> __m256i) -> __m256i {
    let values = combine(values, _mm256_permute2x128_si256::<1>(values, values));
    let values = combine(values, _mm256_shuffle_epi32::<0b01_00_11_10>(values));
    combine(values, _mm256_shuffle_epi32::<0b10_11_00_01>(values))
}
