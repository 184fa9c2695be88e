//! A spatial index: a grid of square cells that finds the convex polygons near a point or near another polygon.

use std::ops::RangeInclusive;

use super::planar::{Xy, bounds, edges};

/// Smaller cells, in metres, would only list the same polygons again.
const SMALLEST_CELL: f64 = 4.0;

pub(crate) struct GridIndex {
    origin: Xy,
    cells_per_metre: f64,
    columns: usize,
    rows: usize,
    /// Where each cell's polygons start in `members`, and where the last cell's end.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl GridIndex {
    /// Queries give indices into `polygons`.
    pub(crate) fn new<Polygon: AsRef<[Xy]>>(polygons: &[Polygon]) -> Self {
        let [low, high] = match polygons {
            [] => [Xy::zero(); 2],
            _ => bounds(polygons.iter().flat_map(|polygon| polygon.as_ref().iter().copied())),
        };
        let size = high - low;
        let cell = (size.x * size.y / (2 * polygons.len() + 1) as f64).sqrt().max(SMALLEST_CELL);
        let [columns, rows] = [size.x, size.y].map(|metres| (metres / cell) as usize + 1);
        let mut cells =
            Self { origin: low, cells_per_metre: 1.0 / cell, columns, rows, starts: Vec::new(), members: Vec::new() };

        let mut entries = Vec::new();
        for (index, polygon) in (0..).zip(polygons) {
            entries.extend(cells.touched(polygon.as_ref()).flatten().map(|cell| (cell, index)));
        }
        cells.starts = vec![0; columns * rows + 1];
        entries.iter().for_each(|&(cell, _)| cells.starts[cell] += 1);
        (1..cells.starts.len()).for_each(|cell| cells.starts[cell] += cells.starts[cell - 1]);
        cells.members = vec![0; entries.len()];
        for (cell, index) in entries.into_iter().rev() {
            cells.starts[cell] -= 1;
            cells.members[cells.starts[cell] as usize] = index;
        }
        cells
    }

    /// The polygons that may hold `at`.
    pub(crate) fn around(&self, at: Xy) -> impl Iterator<Item = usize> {
        let at = (at - self.origin) * self.cells_per_metre;
        let cell = clamped(at.y, self.rows) * self.columns + clamped(at.x, self.columns);
        self.listed(cell..=cell).iter().map(|&index| index as usize)
    }

    /// The polygons that may meet `polygon`, each once, in rising order.
    pub(crate) fn near(&self, polygon: &[Xy]) -> Vec<usize> {
        let mut found: Vec<_> =
            self.touched(polygon).flat_map(|cells| self.listed(cells)).map(|&index| index as usize).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn listed(&self, cells: RangeInclusive<usize>) -> &[u32] {
        &self.members[self.starts[*cells.start()] as usize..self.starts[cells.end() + 1] as usize]
    }

    /// The cells that `polygon` touches, row by row.
    fn touched(&self, polygon: &[Xy]) -> impl Iterator<Item = RangeInclusive<usize>> {
        let scaled = |at: Xy| (at - self.origin) * self.cells_per_metre;
        let [low, high] = bounds(polygon.iter().copied()).map(scaled);
        (clamped(low.y, self.rows)..=clamped(high.y, self.rows)).filter_map(move |row| {
            let sides = edges(polygon).filter_map(|(from, to)| within_row(scaled(from), scaled(to), row as f64));
            let [west, east] = sides.reduce(|[west, east], [least, most]| [west.min(least), east.max(most)])?;
            let first = row * self.columns;
            Some(first + clamped(west, self.columns)..=first + clamped(east, self.columns))
        })
    }
}

fn clamped(coordinate: f64, count: usize) -> usize {
    (coordinate as usize).min(count - 1)
}

/// The least and greatest x of the part of a side whose y is from `row` to `row + 1`.
fn within_row(from: Xy, to: Xy, row: f64) -> Option<[f64; 2]> {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    if high.y < row || low.y > row + 1.0 {
        return None;
    }
    let x_at = |y: f64| low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y);
    let start = if low.y < row { x_at(row) } else { low.x };
    let end = if high.y > row + 1.0 { x_at(row + 1.0) } else { high.x };
    Some([start.min(end), start.max(end)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Axis;
    use crate::geometry::convex::overlap;

    #[test]
    fn no_polygon_that_overlaps_is_missed() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut strip = || {
            let [from, to] = [(); 2].map(|()| Xy { x: random.f64(), y: random.f64() } * 1000.0);
            Axis::between(from, to).0.centred(1.0 + random.f64() * 400.0, 0.25 + random.f64() * 5.0)
        };
        let strips: Vec<_> = (0..400).map(|_| strip()).collect();
        let cells = GridIndex::new(&strips);
        for probe in (0..200).map(|_| strip()) {
            let near = cells.near(&probe);
            assert!(near.len() < strips.len() / 2);
            assert!((0..strips.len()).all(|index| near.contains(&index) || !overlap(&strips[index], &probe)));
        }
        assert!((0..strips.len()).all(|index| cells.around(strips[index][0]).any(|found| found == index)));
    }
}
