//! Filling the voids of one grid from another.

use super::{Axis, Grid, Ground, is_void};
use crate::geodesy::LonLat;

impl Grid {
    /// Tests a whole column without branching, which compiles to SIMD instructions.
    pub(super) fn has(&self, test: impl Fn(i16) -> bool) -> bool {
        let mut columns = self.heights.chunks(self.rows.count as usize);
        columns.any(|column| column.iter().fold(false, |found, &height| found | test(height)))
    }

    /// Whether any sample off the border has a height; on an axis that is all border, any sample counts.
    pub(super) fn has_data_inside(&self) -> bool {
        let inside = |count: usize| if count > 2 { 1..count - 1 } else { 0..count };
        let rows = self.rows.count as usize;
        inside(self.columns.count as usize)
            .any(|column| self.heights[column * rows..][inside(rows)].iter().any(|&height| !is_void(height)))
    }

    /// Whether some heights of `old` inside the border will survive beneath this grid.
    pub(super) fn leaves_inside_to(&self, old: &Self) -> bool {
        let is_inside = |&(column, row): &(u32, u32)| {
            (1..self.columns.count - 1).contains(&column) && (1..self.rows.count - 1).contains(&row)
        };
        self.voids_known_to(old).iter().any(is_inside)
    }

    /// This grid on the finer steps of `old`, if it has any.
    pub(super) fn refined_to_keep(self, old: &Self) -> Self {
        let axes = [self.columns.refined(old.columns.step), self.rows.refined(old.rows.step)];
        if axes == [self.columns, self.rows] {
            return self;
        }
        // Along the edge of the new heights, the samples between them and the old ones slope from one to the other.
        let mut backed = self.clone();
        backed.fill(&self.voids_known_to(old), old);
        let mut refined = Self::void(axes);
        refined.fill(&refined.voids_known_to(&self), &backed);
        refined
    }

    /// The column and row of each void whose nearest sample in `other` has data.
    pub(super) fn voids_known_to(&self, other: &Self) -> Vec<(u32, u32)> {
        let (columns, rows) = (self.columns.matches(other.columns, true), self.rows.matches(other.rows, false));
        let (mut found, own_rows) = (Vec::new(), self.rows.count as usize);
        for &(column, other_column) in &columns {
            for &(row, other_row) in &rows {
                if is_void(self.heights[column * own_rows + row])
                    && !is_void(other.heights[other_column * other.rows.count as usize + other_row])
                {
                    found.push((column as u32, row as u32));
                }
            }
        }
        found
    }

    /// Sets the samples at these columns and rows to the heights of `other` there.
    pub(super) fn fill(&mut self, samples: &[(u32, u32)], other: &Self) {
        if samples.is_empty() {
            return;
        }
        let turn = self.columns.turn_towards(other.columns) / 3600.0;
        let Some(ground) = Ground::new(other.clone()) else { return };
        for &(column, row) in samples {
            let place = LonLat::new(self.columns.degrees(column) + turn, self.rows.degrees(row));
            self.column_mut(column as usize)[row as usize] = ground.height(place).round() as i16;
        }
    }
}

impl Axis {
    /// The same stretch in steps of `step`, if these are finer and fit it.
    fn refined(self, step: u32) -> Self {
        let span = self.step * (self.count - 1);
        if step < self.step && span.is_multiple_of(step) { Self { step, count: span / step + 1, ..self } } else { self }
    }
}
