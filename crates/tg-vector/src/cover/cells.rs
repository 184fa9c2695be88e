//! The classes in one bucket, cell by cell and in runs.

use std::ops::Range;

/// The value of a pixel.
pub type CoverClass = u16;

/// The greatest value that a pixel may have.
pub const MAX_CLASS: CoverClass = 65_000;

/// A cell with no pixel, or with one that has no value.
pub const NO_DATA: CoverClass = CoverClass::MAX;

/// A cell beyond the bucket.
pub(super) const OUTSIDE: CoverClass = NO_DATA - 1;

/// The rings of cells around a bucket that [`BucketCells::close`] marks.
const FRAME: usize = 2;

/// A bucket's cells and a margin, row by row from the north.
pub(super) struct BucketCells {
    pub(super) classes: Vec<CoverClass>,
    /// The columns and rows of the bucket itself.
    pub(super) size: [usize; 2],
    margin: usize,
}

impl BucketCells {
    pub(super) fn new(classes: Vec<CoverClass>, size: [usize; 2], margin: usize) -> Self {
        Self { classes, size, margin }
    }

    /// A bucket that is one cell.
    pub(super) fn single(class: CoverClass) -> Self {
        let mut cells = Self::new(vec![class; (1 + 2 * FRAME).pow(2)], [1, 1], FRAME);
        cells.close();
        cells
    }

    /// The step in `classes` from one row to the next.
    pub(super) fn stride(&self) -> isize {
        (self.size[0] + 2 * self.margin) as isize
    }

    /// Columns and rows count from the bucket's north-west cell.
    pub(super) fn index(&self, column: isize, row: isize) -> usize {
        ((row + self.margin as isize) * self.stride() + column + self.margin as isize) as usize
    }

    /// The column and row of an index.
    pub(super) fn place(&self, index: usize) -> [isize; 2] {
        [index as isize % self.stride(), index as isize / self.stride()].map(|at| at - self.margin as isize)
    }

    /// The eight cells around one, clockwise from the north. Those at even places share a side with it.
    pub(super) fn around(&self, index: usize) -> [usize; 8] {
        let row = self.stride();
        [-row, 1 - row, 1, row + 1, row, row - 1, -1, -row - 1].map(|step| index.wrapping_add_signed(step))
    }

    /// Marks the cells next to the bucket as [`OUTSIDE`].
    pub(super) fn close(&mut self) {
        let ([columns, rows], frame) = (self.size.map(|cells| cells as isize), FRAME as isize);
        for row in -frame..rows + frame {
            let inner = if (0..rows).contains(&row) { columns } else { 0 };
            for (from, to) in [(-frame, 0), (inner, columns + frame)] {
                let span = self.index(from, row)..self.index(to, row);
                self.classes[span].fill(OUTSIDE);
            }
        }
    }
}

/// Cells of one class in a row.
#[derive(Clone, Copy)]
pub(super) struct ClassRun {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) class: CoverClass,
}

/// All runs of a closed bucket. Each row ends with one cell that is [`OUTSIDE`].
pub(super) struct ClassRuns {
    pub(super) all: Vec<ClassRun>,
    row_starts: Vec<usize>,
}

impl ClassRuns {
    pub(super) fn of(cells: &BucketCells) -> Self {
        let (mut all, mut row_starts) = (Vec::new(), vec![0]);
        for row in 0..cells.size[1] as isize {
            let line = &cells.classes[cells.index(0, row)..][..=cells.size[0]];
            let mut start = 0;
            while let Some(&class) = line.get(start) {
                let end = start + run_length(&line[start..], class);
                all.push(ClassRun { start: start as u32, end: end as u32, class });
                start = end;
            }
            row_starts.push(all.len());
        }
        Self { all, row_starts }
    }

    /// The numbers of the runs in a row.
    pub(super) fn row(&self, row: usize) -> Range<usize> {
        self.row_starts[row]..self.row_starts[row + 1]
    }

    /// The number of the run that starts at this cell.
    pub(super) fn starting_at(&self, column: u32, row: usize) -> usize {
        self.row_starts[row] + self.all[self.row(row)].partition_point(|run| run.start < column)
    }
}

fn run_length(line: &[CoverClass], class: CoverClass) -> usize {
    const LANES: usize = 16;
    // Without an early exit, a chunk is compared in one vector.
    let is_same =
        |chunk: &&[CoverClass; LANES]| chunk.iter().fold(0, |differing, other| differing | (other ^ class)) == 0;
    let whole = line.as_chunks().0.iter().take_while(is_same).count() * LANES;
    whole + line[whole..].iter().take_while(|&&other| other == class).count()
}
