//! The scan of a triangle, eight rows at a time.

use std::arch::x86_64::*;

use super::field::{Field, NO_DATA, Sample};
use super::plane::ScaledPlane;
use super::spans::spans;

const LANES: usize = 8;

/// In a box of this size, an `f32` places a side to within a fifth of [`SLACK`].
const MAX_SWEPT_SIDE: usize = 512;

/// Half the least distance along a row from a side to a sample that is not on it.
const SLACK: f32 = 0.5 / MAX_SWEPT_SIDE as f32;

/// Up to this width, crossing the whole box costs less than finding where a band starts and ends.
const MAX_UNTRIMMED_WIDTH: usize = 20;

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
    pub(super) fn worst(self, field: &Field, corners: [Sample; 3], plane: &ScaledPlane) -> (i64, Sample) {
        // SAFETY: `self` exists only where AVX2 was detected.
        unsafe { worst(field, corners, plane) }
    }
}

#[target_feature(enable = "avx2")]
fn worst(field: &Field, corners: [Sample; 3], plane: &ScaledPlane) -> (i64, Sample) {
    let shape = Shape::of(corners);
    let tag_bits = u32::BITS - (shape.width as u32).leading_zeros();
    if shape.width.max(shape.height) > MAX_SWEPT_SIDE
        || (plane.scale * field.height_range) << tag_bits > i32::MAX.into()
    {
        by_spans(field, corners, plane)
    } else if field.has_voids {
        by_bands::<true>(field, &shape, plane, tag_bits)
    } else {
        by_bands::<false>(field, &shape, plane, tag_bits)
    }
}

/// A triangle's box, and its corners from the lowest to the highest as columns and rows in that box.
struct Shape {
    left: usize,
    bottom: usize,
    width: usize,
    height: usize,
    corners: [[f32; 2]; 3],
}

impl Shape {
    #[inline(always)]
    fn of(corners: [Sample; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| corner.0.rotate_left(16));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let rising = [low, a ^ b ^ c ^ low ^ high, high].map(|turned| Sample(turned.rotate_left(16)));
        let [a, b, c] = corners;
        let (left, bottom) = (a.min(b).min(c).column(), rising[0].row());
        let (width, height) = (a.max(b).max(c).column() - left, rising[2].row() - bottom);
        let in_box =
            |corner: Sample| [corner.column() - left, corner.row() - bottom].map(|offset| offset as i32 as f32);
        Self { left, bottom, width, height, corners: rising.map(in_box) }
    }

    /// For each of `rows`, the first and the last column inside the triangle, in the box.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn columns(&self, rows: __m256i) -> [__m256i; 2] {
        let ([low, middle, high], rows, all) = (self.corners, _mm256_cvtepi32_ps(rows), |value| _mm256_set1_ps(value));
        let slope = |from: [f32; 2], to: [f32; 2]| all((to[0] - from[0]) / (to[1] - from[1]).max(1.0));
        let long = _mm256_add_ps(all(low[0]), _mm256_mul_ps(rows, slope(low, high)));
        let past_middle = _mm256_sub_ps(rows, all(middle[1]));
        let bent_slope = _mm256_blendv_ps(slope(middle, high), slope(low, middle), past_middle);
        let bent = _mm256_add_ps(all(middle[0]), _mm256_mul_ps(past_middle, bent_slope));
        [
            _mm256_cvttps_epi32(_mm256_add_ps(_mm256_min_ps(long, bent), all(1.0 - SLACK))),
            _mm256_cvttps_epi32(_mm256_add_ps(_mm256_max_ps(long, bent), all(SLACK))),
        ]
    }
}

/// Goes across the triangle in bands of rows. There are far fewer of those than of columns, and the end of each loop
/// costs a branch misprediction.
///
/// The lowest `tag_bits` of an error count the columns that are still to come, so one maximum finds the error and its column.
#[inline]
#[target_feature(enable = "avx2")]
fn by_bands<const HAS_VOIDS: bool>(field: &Field, shape: &Shape, plane: &ScaledPlane, tag_bits: u32) -> (i64, Sample) {
    let tagged = |value: i64| splat(value << tag_bits);
    let [scale, per_column, per_row] = [tagged(plane.scale), tagged(plane.per_column), tagged(plane.per_row)];
    let (width, height) = (splat(shape.width as i64), splat(shape.height as i64));
    let (mut worst_keys, mut worst_rows, mut rows) = (splat(0), splat(0), lanes());
    let mut at_left = _mm256_add_epi32(tagged(plane.at(shape.left, shape.bottom)), _mm256_mullo_epi32(per_row, rows));
    for band in 0..shape.height / LANES + 1 {
        let [firsts, lasts] = shape.columns(rows);
        let is_above = _mm256_cmpgt_epi32(rows, height);
        let (start, end) = if shape.width <= MAX_UNTRIMMED_WIDTH {
            (0, shape.width)
        } else {
            let start = across_lanes(_mm256_or_si256(firsts, is_above), |a, b| _mm256_min_epu32(a, b));
            let end = across_lanes(_mm256_andnot_si256(is_above, lasts), |a, b| _mm256_max_epu32(a, b));
            (_mm256_cvtsi256_si32(start) as usize, _mm256_cvtsi256_si32(end) as usize)
        };
        // A tag is negative past the end of its row, and above `first_tags` before the start.
        let (skipped, first_tags) = (splat(start as i64), _mm256_sub_epi32(lasts, firsts));
        let mut tags = _mm256_sub_epi32(lasts, skipped);
        let (mut surface, mut keys) = (_mm256_add_epi32(at_left, _mm256_mullo_epi32(per_column, skipped)), splat(-1));
        for heights in field.runs(shape.left + start..shape.left + end + 1, shape.bottom + band * LANES) {
            let (heights, mut is_left_out) = (load(heights), _mm256_cmpgt_epi32(tags, first_tags));
            if HAS_VOIDS {
                is_left_out = _mm256_or_si256(is_left_out, _mm256_cmpeq_epi32(heights, splat(NO_DATA.into())));
            }
            let errors = _mm256_abs_epi32(_mm256_sub_epi32(_mm256_mullo_epi32(heights, scale), surface));
            keys = _mm256_max_epi32(keys, _mm256_or_si256(errors, _mm256_or_si256(tags, is_left_out)));
            (surface, tags) = (_mm256_add_epi32(surface, per_column), _mm256_sub_epi32(tags, splat(1)));
        }
        // From here on, the tags count to the side of the box.
        let is_empty = _mm256_or_si256(is_above, _mm256_srai_epi32::<31>(keys));
        let keys = _mm256_or_si256(_mm256_add_epi32(keys, _mm256_sub_epi32(width, lasts)), is_empty);
        worst_rows = _mm256_blendv_epi8(worst_rows, rows, _mm256_cmpgt_epi32(keys, worst_keys));
        worst_keys = _mm256_max_epi32(worst_keys, keys);
        rows = _mm256_add_epi32(rows, splat(LANES as i64));
        at_left = _mm256_add_epi32(at_left, _mm256_slli_epi32::<3>(per_row));
    }
    let (key, row) = first_greatest(worst_keys, worst_rows);
    let column = shape.left + shape.width - (key & ((1 << tag_bits) - 1)) as usize;
    ((key >> tag_bits).into(), Sample::new(column as u16, (shape.bottom + row as usize) as u16))
}

/// Goes up each column of the triangle. Scaled heights may wrap around; their differences inside the triangle do not.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn by_spans(field: &Field, corners: [Sample; 3], plane: &ScaledPlane) -> (i64, Sample) {
    let lanes = lanes();
    let (scale, per_row) = (splat(plane.scale), splat(plane.per_row));
    let (rise_by_lane, rise_by_step) = (_mm256_mullo_epi32(per_row, lanes), _mm256_slli_epi32::<3>(per_row));
    let (mut worst_errors, mut worst_samples) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for span in spans(corners) {
        let mut surface = _mm256_add_epi32(splat(plane.at(span.column, span.start)), rise_by_lane);
        let mut row = span.start;
        while let Some(heights) = field.run(span.column, row) {
            let heights = load(heights);
            let is_inside = _mm256_cmpgt_epi32(splat((span.end - row) as i64), lanes);
            let counts = _mm256_andnot_si256(_mm256_cmpeq_epi32(heights, splat(NO_DATA.into())), is_inside);
            let errors = _mm256_abs_epi32(_mm256_sub_epi32(_mm256_mullo_epi32(heights, scale), surface));
            let errors = _mm256_and_si256(errors, counts);
            let first = splat((span.column << 16 | row) as i64);
            worst_samples = _mm256_blendv_epi8(worst_samples, first, _mm256_cmpgt_epi32(errors, worst_errors));
            worst_errors = _mm256_max_epi32(worst_errors, errors);
            surface = _mm256_add_epi32(surface, rise_by_step);
            row += LANES;
            if row >= span.end {
                break;
            }
        }
    }
    let (error, sample) = first_greatest(worst_errors, _mm256_add_epi32(worst_samples, lanes));
    (error.into(), Sample(sample))
}

/// The greatest of `values`, and the least of the `places` that have it.
#[inline]
#[target_feature(enable = "avx2")]
fn first_greatest(values: __m256i, places: __m256i) -> (i32, u32) {
    let greatest = across_lanes(values, |a, b| _mm256_max_epi32(a, b));
    let tied = _mm256_or_si256(places, _mm256_cmpgt_epi32(greatest, values));
    let place = across_lanes(tied, |a, b| _mm256_min_epu32(a, b));
    (_mm256_cvtsi256_si32(greatest), _mm256_cvtsi256_si32(place) as u32)
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(&[a, b, c, d, e, f, g, h]: &[i32; LANES]) -> __m256i {
    _mm256_setr_epi32(a, b, c, d, e, f, g, h)
}

/// The number of each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn lanes() -> __m256i {
    load(&[0, 1, 2, 3, 4, 5, 6, 7])
}

/// The lower 32 bits of `value`, in every lane.
#[inline]
#[target_feature(enable = "avx2")]
fn splat(value: i64) -> __m256i {
    _mm256_set1_epi32(value as i32)
}

/// All lanes combined, in every lane.
#[inline]
#[target_feature(enable = "avx2")]
fn across_lanes(values: __m256i, combine: impl Fn(__m256i, __m256i) -> __m256i) -> __m256i {
    let values = combine(values, _mm256_permute2x128_si256::<1>(values, values));
    let values = combine(values, _mm256_shuffle_epi32::<0b01_00_11_10>(values));
    combine(values, _mm256_shuffle_epi32::<0b10_11_00_01>(values))
}
