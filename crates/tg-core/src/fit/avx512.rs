//! The scan of a triangle, sixteen rows at a time.

use std::arch::x86_64::*;
use std::cmp::Reverse;
use std::hint::select_unpredictable as select;
use std::ops::Range;

use super::field::{Field, NO_DATA, Sample, double_area};
use super::scan::Plane;
use super::spans::{Span, spans};

const LANES: usize = 16;

/// Up to this height, sweeping a triangle's whole box costs less than finding its spans.
const MAX_SWEPT_ROWS: usize = 3 * LANES;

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

#[target_feature(enable = "avx512f")]
fn worst(field: &Field, corners: [Sample; 3], plane: &Plane) -> (i64, Sample) {
    let range = |[a, b, c]: [usize; 3]| a.min(b).min(c)..a.max(b).max(c) + 1;
    let (columns, rows) = (range(corners.map(Sample::column)), range(corners.map(Sample::row)));
    if rows.len() > MAX_SWEPT_ROWS {
        return by_spans(field, corners, plane);
    }
    let mut worst = (0, corners[0]);
    for row in rows.step_by(LANES) {
        let (error, sample) = sweep(field, corners, plane, columns.clone(), row);
        worst = select((error, Reverse(sample)) > (worst.0, Reverse(worst.1)), (error, sample), worst);
    }
    worst
}

/// Goes up each column of the triangle.
#[inline]
#[target_feature(enable = "avx512f")]
fn by_spans(field: &Field, corners: [Sample; 3], plane: &Plane) -> (i64, Sample) {
    let (rise_by_lane, rise_by_step) = (ramp(0, plane.per_row), splat(plane.per_row * LANES as i64));
    let mut worst = Worst::new(plane);
    for Span { column, start: mut row, end } in spans(corners) {
        let mut surface = _mm512_add_epi32(splat(plane.at(column, row)), rise_by_lane);
        while let Some(heights) = field.run(column, row) {
            let is_inside = _mm512_cmpgt_epi32_mask(splat((end - row) as i64), ramp(0, 1));
            worst.note(heights, surface, is_inside, splat((column << 16 | row) as i64));
            surface = _mm512_add_epi32(surface, rise_by_step);
            row += LANES;
            if row >= end {
                break;
            }
        }
    }
    worst.result()
}

/// Goes across the triangle's box in one band of rows, and tests each sample against the three sides.
#[inline]
#[target_feature(enable = "avx512f")]
fn sweep(field: &Field, [a, b, c]: [Sample; 3], plane: &Plane, columns: Range<usize>, row: usize) -> (i64, Sample) {
    let start = Sample::new(columns.start as u16, row as u16);
    // Each is a value for every lane, and what it gains from one column to the next.
    let side = |from: Sample, to: Sample| {
        let [run, rise] = to.offset_from(from);
        (ramp(double_area([from, to, start]), run), splat(-rise))
    };
    let mut sides = [side(a, b), side(b, c), side(c, a)];
    let (mut surface, mut first) = (ramp(plane.at(columns.start, row), plane.per_row), splat(start.0.into()));
    let mut worst = Worst::new(plane);
    for heights in columns.map_while(|column| field.run(column, row)) {
        let signs = _mm512_or_si512(_mm512_or_si512(sides[0].0, sides[1].0), sides[2].0);
        worst.note(heights, surface, _mm512_cmpge_epi32_mask(signs, splat(0)), first);
        for (value, gain) in &mut sides {
            *value = _mm512_add_epi32(*value, *gain);
        }
        (surface, first) =
            (_mm512_add_epi32(surface, splat(plane.per_column)), _mm512_add_epi32(first, splat(1 << 16)));
    }
    worst.result()
}

/// The greatest error so far in each lane, and the first lane's sample at the time.
struct Worst {
    scale: __m512i,
    errors: __m512i,
    firsts: __m512i,
}

impl Worst {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn new(plane: &Plane) -> Self {
        Self { scale: splat(plane.scale), errors: splat(0), firsts: splat(0) }
    }

    /// Scaled heights may wrap around; their differences inside the triangle do not.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn note(&mut self, heights: &[i32; LANES], surface: __m512i, is_inside: __mmask16, first: __m512i) {
        let &[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = heights;
        let heights = _mm512_setr_epi32(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
        let counts = _mm512_mask_cmpneq_epi32_mask(is_inside, heights, splat(NO_DATA.into()));
        let errors = _mm512_maskz_abs_epi32(counts, _mm512_sub_epi32(_mm512_mullo_epi32(heights, self.scale), surface));
        self.firsts = _mm512_mask_mov_epi32(self.firsts, _mm512_cmpgt_epi32_mask(errors, self.errors), first);
        self.errors = _mm512_max_epi32(self.errors, errors);
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn result(self) -> (i64, Sample) {
        let error = _mm512_reduce_max_epi32(self.errors).into();
        let tied = _mm512_cmpeq_epi32_mask(self.errors, splat(error));
        (error, Sample(_mm512_mask_reduce_min_epu32(tied, _mm512_add_epi32(self.firsts, ramp(0, 1)))))
    }
}

/// The lower 32 bits of `value`, in every lane.
#[inline]
#[target_feature(enable = "avx512f")]
fn splat(value: i64) -> __m512i {
    _mm512_set1_epi32(value as i32)
}

/// `start` in the first lane, and `step` more in each of the next.
#[inline]
#[target_feature(enable = "avx512f")]
fn ramp(start: i64, step: i64) -> __m512i {
    let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    _mm512_add_epi32(splat(start), _mm512_mullo_epi32(splat(step), lanes))
}
