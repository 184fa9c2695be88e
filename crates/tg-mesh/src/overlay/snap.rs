//! Snap rounding: where segments must be cut so that, on the grid, they meet only at their ends.
//!
//! The unit square around each end and each rounded crossing is *hot*, and a segment is routed through the centre of
//! every hot square that it touches. That makes no new crossing (Hobby, 1999). All tests are exact.

use super::MeshError;

pub(super) const MAX_CUTS: usize = 40_000_000;

/// A cell with no more segments than this is searched pair by pair.
const LEAF_SIZE: usize = 24;

/// Halving a cell does not separate a bundle of near-parallel segments, so it stops after this many such splits.
const MAX_FUTILE_SPLITS: u32 = 4;

/// Steps from the south-west corner of all segments. Below 2^31, so that cross products fit in 64 bits.
pub(super) type Place = [i32; 2];

#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) start: Place,
    pub(super) end: Place,
    pub(super) index: u32,
}

/// A hot centre that a segment must pass between its ends.
pub(super) struct Cut {
    pub(super) segment: u32,
    pub(super) place: Place,
}

/// The grid points from `low` to `high`, both included.
#[derive(Clone, Copy)]
struct Cell {
    low: Place,
    high: Place,
}

impl Cell {
    const ALL: Self = Self { low: [0; 2], high: [i32::MAX; 2] };

    fn holds(&self, place: Place) -> bool {
        self.meets(&Self { low: place, high: place })
    }

    fn meets(&self, other: &Self) -> bool {
        // No short-circuiting: the branches would be unpredictable.
        (self.low[0] <= other.high[0])
            & (other.low[0] <= self.high[0])
            & (self.low[1] <= other.high[1])
            & (other.low[1] <= self.high[1])
    }

    fn joined(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    fn within(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].max(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].min(other.high[axis])),
        }
    }
}

impl Segment {
    fn bounds(&self) -> Cell {
        Cell { low: self.start, high: self.start }.joined(Cell { low: self.end, high: self.end })
    }

    fn offset_to(&self, place: Place) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(place[axis]) - i64::from(self.start[axis]))
    }

    /// Twice the area of the triangle with `place`; positive if that is to the left.
    fn side_of(&self, place: Place) -> i64 {
        let ([dx, dy], [x, y]) = (self.offset_to(self.end), self.offset_to(place));
        dx * y - dy * x
    }

    /// How far along `place` is, in a unit that only serves for sorting.
    pub(super) fn progress(&self, place: Place) -> i64 {
        self.offset_to(place).iter().map(|offset| offset.abs()).sum()
    }

    /// Whether its line touches the square around `place`, which includes only its south-west corner.
    fn touches(&self, place: Place) -> bool {
        let ([dx, dy], twice_side) = (self.offset_to(self.end), 2 * self.side_of(place));
        twice_side.abs() < dx.abs() + dy.abs() || twice_side == dx - dy
    }

    /// Whether its line touches the square around any point of `cell`.
    fn nears(&self, cell: Cell) -> bool {
        let [dx, dy] = self.offset_to(self.end).map(|delta| i128::from(delta.abs()));
        let [width, height] = [0, 1].map(|axis| i128::from(cell.high[axis] - cell.low[axis]) + 1);
        (i128::from(self.side_of(cell.low)) + i128::from(self.side_of(cell.high))).abs() <= dx * height + dy * width
    }

    /// The grid point nearest to where the two cross, if they do between their ends.
    fn crossing(&self, other: &Self) -> Option<Place> {
        let (before, after) = (other.side_of(self.start), other.side_of(self.end));
        let parts = |one: i64, another: i64| one.signum() * another.signum() < 0;
        (parts(before, after) && parts(self.side_of(other.start), self.side_of(other.end))).then(|| {
            let (part, whole) = (i128::from(before.abs()), i128::from(before.abs()) + i128::from(after.abs()));
            let delta = self.offset_to(self.end);
            [0, 1].map(|axis| {
                self.start[axis] + (2 * i128::from(delta[axis]) * part + whole).div_euclid(2 * whole) as i32
            })
        })
    }
}

/// The cuts of all `segments`, in no order.
pub(super) fn cuts(segments: &[Segment]) -> Result<Vec<Cut>, MeshError> {
    let mut search = Search { stack: segments.to_vec(), bounds: Vec::new(), hot: Vec::new(), cuts: Vec::new() };
    search.divide(Cell::ALL, 0, 0)?;
    Ok(search.cuts)
}

struct Search {
    /// The segments of each cell on the way down, the current one last.
    stack: Vec<Segment>,
    bounds: Vec<Cell>,
    hot: Vec<Place>,
    cuts: Vec<Cut>,
}

impl Search {
    /// Finds the cuts in `cell`, whose segments are on the stack from `first`.
    fn divide(&mut self, cell: Cell, first: usize, futile_splits: u32) -> Result<(), MeshError> {
        let end = self.stack.len();
        if end - first <= LEAF_SIZE || futile_splits >= MAX_FUTILE_SPLITS {
            return self.search_pairs(cell, first);
        }
        let cell =
            self.stack[first..].iter().map(Segment::bounds).reduce(Cell::joined).map_or(cell, |used| used.within(cell));
        let extent = [0, 1].map(|axis| cell.high[axis] - cell.low[axis]);
        let axis = usize::from(extent[1] > extent[0]);
        if extent[axis] <= 0 {
            return self.search_pairs(cell, first);
        }
        let middle = cell.low[axis] + extent[axis] / 2;
        let mut halves = [cell; 2];
        (halves[0].high[axis], halves[1].low[axis]) = (middle, middle + 1);
        let straddles = |segment: &Segment| (segment.start[axis] > middle) != (segment.end[axis] > middle);
        let shared = self.stack[first..]
            .iter()
            .filter(|segment| straddles(segment) && halves.iter().all(|&half| segment.nears(half)));
        let futile_splits = futile_splits + u32::from(shared.count() * 5 > (end - first) * 4);
        for (half, is_upper) in halves.into_iter().zip([false, true]) {
            for index in first..end {
                let segment = self.stack[index];
                if if straddles(&segment) { segment.nears(half) } else { (segment.start[axis] > middle) == is_upper } {
                    self.stack.push(segment);
                }
            }
            self.divide(half, end, futile_splits)?;
            self.stack.truncate(end);
        }
        Ok(())
    }

    fn search_pairs(&mut self, cell: Cell, first: usize) -> Result<(), MeshError> {
        let Self { stack, bounds, hot, cuts } = self;
        let segments = &stack[first..];
        bounds.clear();
        bounds.extend(segments.iter().map(|segment| segment.bounds().within(cell)));
        hot.clear();
        for (index, (segment, own)) in segments.iter().zip(bounds.iter()).enumerate() {
            hot.extend([segment.start, segment.end].into_iter().filter(|&place| cell.holds(place)));
            let near = segments[..index].iter().zip(bounds.iter()).filter(|(_, theirs)| own.meets(theirs));
            hot.extend(near.filter_map(|(other, _)| segment.crossing(other)).filter(|&place| cell.holds(place)));
        }
        hot.sort_unstable_by_key(|&[x, y]| i64::from(x) << 32 | i64::from(y));
        hot.dedup();
        for (segment, own) in segments.iter().zip(bounds.iter()) {
            let inner =
                hot.iter().filter(|&&place| own.holds(place) & (place != segment.start) & (place != segment.end));
            cuts.extend(
                inner.filter(|&&place| segment.touches(place)).map(|&place| Cut { segment: segment.index, place }),
            );
        }
        if cuts.len() > MAX_CUTS { Err(MeshError::TooManyCrossings) } else { Ok(()) }
    }
}
