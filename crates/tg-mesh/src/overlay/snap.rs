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

/// A hot centre that a segment must pass, or one of its ends.
pub(super) struct Stop {
    pub(super) segment: u32,
    pub(super) vertex: u32,
}

/// The grid points from `low` to `high`, both included.
#[derive(Clone, Copy)]
struct Cell {
    low: Place,
    high: Place,
}

impl Cell {
    const NONE: Self = Self { low: [i32::MAX; 2], high: [0; 2] };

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

/// The hot centres, and the stops of all `segments` at them. Centres that lie close together have close indices.
pub(super) fn stops(segments: Vec<Segment>) -> Result<(Vec<Place>, Vec<Stop>), MeshError> {
    let all = segments.iter().map(Segment::bounds).fold(Cell::NONE, Cell::joined);
    let mut search = Search { max_stops: MAX_CUTS + 2 * segments.len(), stack: segments, ..Search::default() };
    search.divide(all, 0, 0)?;
    Ok((search.places, search.stops))
}

#[derive(Default)]
struct Search {
    /// The segments of each cell that is yet to be searched, the current one last.
    stack: Vec<Segment>,
    lower: Vec<Segment>,
    bounds: Vec<Cell>,
    hot: Vec<Place>,
    places: Vec<Place>,
    stops: Vec<Stop>,
    max_stops: usize,
}

impl Search {
    /// Finds the stops in `cell`, and takes its segments, which start at `first`, off the stack.
    fn divide(&mut self, cell: Cell, first: usize, futile_splits: u32) -> Result<(), MeshError> {
        let count = self.stack.len() - first;
        let extent = [0, 1].map(|axis| cell.high[axis] - cell.low[axis]);
        let axis = usize::from(extent[1] > extent[0]);
        if count <= LEAF_SIZE || futile_splits >= MAX_FUTILE_SPLITS || extent[axis] <= 0 {
            self.search_pairs(cell, first);
            self.stack.truncate(first);
            return if self.stops.len() > self.max_stops { Err(MeshError::TooManyCrossings) } else { Ok(()) };
        }
        let ([lower, upper], lower_first) = self.halve(cell, axis, first);
        let shared = (self.stack.len() - first).saturating_sub(count);
        let futile_splits = futile_splits + u32::from(shared * 5 > count * 4);
        self.divide(lower, lower_first, futile_splits)?;
        self.divide(upper, first, futile_splits)
    }

    /// Replaces the segments of `cell` with those of its upper half, and then those of its lower half. Gives the
    /// halves, shrunk to their segments, and where the lower one starts on the stack.
    fn halve(&mut self, cell: Cell, axis: usize, first: usize) -> ([Cell; 2], usize) {
        let middle = cell.low[axis].midpoint(cell.high[axis]);
        let (mut halves, mut used, mut end) = ([cell; 2], [Cell::NONE; 2], first);
        (halves[0].high[axis], halves[1].low[axis]) = (middle, middle + 1);
        for index in first..self.stack.len() {
            let segment = self.stack[index];
            let bounds = segment.bounds();
            let [is_lower, is_upper] = match [bounds.low[axis] <= middle, bounds.high[axis] > middle] {
                [true, true] => halves.map(|half| segment.nears(half)),
                side => side,
            };
            if is_lower {
                self.lower.push(segment);
                used[0] = used[0].joined(bounds);
            }
            if is_upper {
                (self.stack[end], end) = (segment, end + 1);
                used[1] = used[1].joined(bounds);
            }
        }
        self.stack.truncate(end);
        self.stack.append(&mut self.lower);
        ([0, 1].map(|half| used[half].within(halves[half])), end)
    }

    fn search_pairs(&mut self, cell: Cell, first: usize) {
        let Self { stack, bounds, hot, places, stops, .. } = self;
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
            let first = hot.partition_point(|place| place[0] < own.low[0]);
            let near = ((places.len() + first) as u32..).zip(&hot[first..]);
            for (vertex, &place) in near.take_while(|(_, place)| place[0] <= own.high[0]) {
                if own.holds(place) & segment.touches(place) {
                    stops.push(Stop { segment: segment.index, vertex });
                }
            }
        }
        places.extend_from_slice(hot);
    }
}
