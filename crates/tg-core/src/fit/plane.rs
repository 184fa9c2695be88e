//! The plane through three samples, in exact integers.

use super::field::{Field, Sample, double_area};

/// The plane through a triangle's corners. Its heights are multiplied by `scale`, which makes them whole numbers.
#[derive(Clone, Copy)]
pub(super) struct ScaledPlane {
    /// Twice the triangle's area.
    pub(super) scale: i64,
    at_origin: i64,
    pub(super) per_column: i64,
    pub(super) per_row: i64,
}

impl ScaledPlane {
    #[inline(always)]
    pub(super) fn through(field: &Field, corners @ [a, b, c]: [Sample; 3]) -> Self {
        let ([bx, by], [cx, cy]) = (b.offset_from(a), c.offset_from(a));
        let base = i64::from(field.height(a));
        let (bz, cz) = (i64::from(field.height(b)) - base, i64::from(field.height(c)) - base);
        let (scale, per_column, per_row) = (double_area(corners), bz * cy - cz * by, cz * bx - bz * cx);
        let at_origin = base * scale - per_column * a.column() as i64 - per_row * a.row() as i64;
        Self { scale, at_origin, per_column, per_row }
    }

    /// The scaled height at a sample.
    #[inline(always)]
    pub(super) fn at(&self, column: usize, row: usize) -> i64 {
        self.at_origin + self.per_column * column as i64 + self.per_row * row as i64
    }
}
