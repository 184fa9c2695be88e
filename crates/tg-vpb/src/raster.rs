//! A rectangle of samples.

/// Samples row by row from the south, each row from the west.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster<T> {
    width: usize,
    pub(crate) values: Vec<T>,
}

impl<T: Copy> Raster<T> {
    /// `values` must fill whole rows, and at least one.
    pub(crate) fn new(width: usize, values: Vec<T>) -> Self {
        Self { width, values }
    }

    pub(crate) fn filled([width, height]: [usize; 2], value: T) -> Self {
        Self::new(width, vec![value; width * height])
    }

    /// The samples in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    /// All samples.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The sample in column `x` and row `y`, or the nearest one if that is outside.
    pub fn nearest(&self, x: usize, y: usize) -> T {
        self.row(y.min(self.height() - 1))[x.min(self.width - 1)]
    }

    pub(crate) fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.width..][..self.width]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.values[y * self.width..][..self.width]
    }

    /// A copy of the square that has its south-west corner at `[x, y]`.
    pub(crate) fn square(&self, [x, y]: [usize; 2], side: usize) -> Self {
        Self::new(side, Vec::from_iter((y..y + side).map(|y| &self.row(y)[x..x + side])).concat())
    }

    /// Copies `part` in, with its south-west corner at `[x, y]`.
    pub(crate) fn paste(&mut self, [x, y]: [usize; 2], part: &Self) {
        for (row, values) in part.values.chunks(part.width).enumerate() {
            self.row_mut(y + row)[x..x + part.width].copy_from_slice(values);
        }
    }

    /// A raster of half the width and height, whose samples `merge` makes from four each.
    pub(crate) fn halved(&self, merge: impl Fn([T; 4]) -> T) -> Self {
        let mut values = Vec::with_capacity(self.values.len() / 4);
        for rows in self.values.chunks_exact(2 * self.width) {
            let (south, north) = rows.split_at(self.width);
            let pairs = south.as_chunks::<2>().0.iter().zip(north.as_chunks::<2>().0);
            values.extend(pairs.map(|(&[a, b], &[c, d])| merge([a, b, c, d])));
        }
        Self::new(self.width / 2, values)
    }
}
