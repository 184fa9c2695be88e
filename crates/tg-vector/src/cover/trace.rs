//! Following the borders between classes, as arcs from junction to junction.
//!
//! An arc passes through the middles of the cells' sides, as in marching squares. So no two touch but at a junction.

use rustc_hash::FxHashSet;

use super::cells::{BucketCells, ClassRuns, CoverClass, OUTSIDE};

/// Quarter turns clockwise from east.
pub(super) type Heading = usize;

const SOUTH: Heading = 1;
const NORTH: Heading = 3;
const STEPS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The north-west corner of the cell in this column and row.
pub(super) type CellCorner = [i32; 2];

/// A border between two classes. One without a junction is closed.
pub(super) struct BorderArc {
    pub(super) left: CoverClass,
    pub(super) right: CoverClass,
    /// In half cells. A closed arc ends with its first point.
    pub(super) points: Vec<[i32; 2]>,
    /// The junctions at its start and its end, each with the heading in which it leaves them.
    pub(super) ends: Option<[(CellCorner, Heading); 2]>,
    /// The first of the runs whose western end it passes.
    pub(super) first_run: usize,
}

pub(super) struct Traced {
    pub(super) arcs: Vec<BorderArc>,
    /// The arc at the western end of each run.
    pub(super) arc_of_run: Vec<u32>,
}

const UNTRACED: u32 = u32::MAX;

pub(super) fn trace(cells: &BucketCells, runs: &ClassRuns) -> Traced {
    let mut tracer =
        Tracer { cells, runs, traced: Traced { arcs: Vec::new(), arc_of_run: vec![UNTRACED; runs.all.len()] } };
    let starts = || {
        let rows = 0..cells.size[1];
        rows.flat_map(|row| runs.row(row).map(move |run| (run, [runs.all[run].start as i32, row as i32])))
    };
    let mut used = FxHashSet::default();
    for corner in starts().flat_map(|(_, [x, y])| [[x, y], [x, y + 1]]) {
        let around = tracer.around(corner);
        for heading in (0..4).filter(|_| is_junction(around)) {
            if around[heading] != around[(heading + 1) % 4] && !used.contains(&(corner, heading)) {
                used.extend(tracer.follow(corner, heading, true).into_iter().flatten());
            }
        }
    }
    for (run, corner) in starts() {
        if tracer.traced.arc_of_run[run] == UNTRACED {
            tracer.follow(corner, SOUTH, false);
        }
    }
    tracer.traced
}

/// Three classes meet there, and none passes through on a diagonal; or it is a corner of the bucket.
fn is_junction(around @ [a, b, c, d]: [CoverClass; 4]) -> bool {
    let is_straight = (a == b && c == d) || (a == d && b == c);
    (a != c && b != d && !is_straight) || around.iter().filter(|&&class| class == OUTSIDE).count() == 3
}

struct Tracer<'a> {
    cells: &'a BucketCells,
    runs: &'a ClassRuns,
    traced: Traced,
}

impl Tracer<'_> {
    /// The cells at a corner. The one at the place of a heading lies ahead on the left, and the next on the right.
    fn around(&self, [x, y]: CellCorner) -> [CoverClass; 4] {
        let south_east = self.cells.index(x as isize, y as isize);
        let north_east = south_east - self.cells.stride() as usize;
        [north_east, south_east, south_east - 1, north_east - 1].map(|cell| self.cells.classes[cell])
    }

    /// Adds the arc that leaves `start`, and returns its ends.
    fn follow(&mut self, start: CellCorner, first: Heading, from_junction: bool) -> Option<[(CellCorner, Heading); 2]> {
        let [left, right] = [first, (first + 1) % 4].map(|at| self.around(start)[at]);
        let mut points = Vec::from_iter(from_junction.then_some(start.map(|at| 2 * at)));
        let (mut corner, mut heading, mut first_run) = (start, first, usize::MAX);
        let ends = loop {
            let next = [0, 1].map(|axis| corner[axis] + STEPS[heading][axis]);
            extend(&mut points, [corner[0] + next[0], corner[1] + next[1]]);
            if matches!(heading, SOUTH | NORTH) {
                let run = self.runs.starting_at(corner[0] as u32, corner[1].min(next[1]) as usize);
                (self.traced.arc_of_run[run], first_run) = (self.traced.arcs.len() as u32, first_run.min(run));
            }
            corner = next;
            let around = self.around(corner);
            if is_junction(around) {
                extend(&mut points, corner.map(|at| 2 * at));
                break Some([(start, first), (corner, (heading + 2) % 4)]);
            }
            heading += match (around[heading] == right, around[(heading + 1) % 4] == left) {
                (false, false) => 0,
                (true, true) if self.is_rarer(right, left, corner) => 3,
                (true, false) => 3,
                (_, true) => 1,
            };
            heading %= 4;
            if (corner, heading) == (start, first) {
                let first_point = points[0];
                extend(&mut points, first_point);
                break None;
            }
        };
        self.traced.arcs.push(BorderArc { left, right, points, ends, first_run });
        ends
    }

    /// Where two classes cross at a corner, the rarer one nearby is a thin line, and passes through.
    fn is_rarer(&self, class: CoverClass, other: CoverClass, [x, y]: CellCorner) -> bool {
        let near = (0..16).map(|at| self.cells.index(x as isize + at % 4 - 2, y as isize + at / 4 - 2));
        let count = |class: CoverClass| near.clone().filter(|&cell| self.cells.classes[cell] == class).count();
        (count(class), class) < (count(other), other)
    }
}

/// Adds a point, in place of the last if the line runs straight on.
fn extend(points: &mut Vec<[i32; 2]>, new: [i32; 2]) {
    match &mut points[..] {
        [.., a, b] if (b[0] - a[0]) * (new[1] - b[1]) == (b[1] - a[1]) * (new[0] - b[0]) => *b = new,
        _ => points.push(new),
    }
}
