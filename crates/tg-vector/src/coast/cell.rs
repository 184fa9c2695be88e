//! Closing the pieces of a coastline against the sides of a rectangle.

use tg_core::bucket::Bucket;
use tg_core::lattice::Point;

use super::coastline::Segment;

/// The rectangle is taken as moved by these parts of a grid step, so that no vertex lies on a side and no segment
/// passes through a corner. Rounding moves it back.
const SHIFT: [f64; 2] = [-0.327_1, -0.141_7];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    low: Point,
    high: Point,
}

/// A stretch of coastline in a cell. Places on the perimeter run anticlockwise from 0 to 4, a unit for each side.
struct Piece {
    entry: Option<f64>,
    points: Vec<Point>,
    exit: Option<f64>,
}

impl Cell {
    pub(super) fn of(bucket: Bucket) -> Self {
        let [low, high] = bucket.corners();
        Self { low, high }
    }

    pub(super) fn corners(self) -> [Point; 2] {
        [self.low, self.high]
    }

    pub(super) fn centre(self) -> [f64; 2] {
        [(self.low.x + self.high.x) as f64 / 2.0, (self.low.y + self.high.y) as f64 / 2.0]
    }

    pub(super) fn ring(self) -> Vec<Point> {
        vec![self.low, Point::new(self.high.x, self.low.y), self.high, Point::new(self.low.x, self.high.y)]
    }

    pub(super) fn divided(self, parts: i64) -> impl Iterator<Item = Self> {
        let (Self { low, high }, places) = (self, (0..parts).flat_map(move |x| (0..parts).map(move |y| (x, y))));
        let at = move |x, y| Point::new(low.x + (high.x - low.x) * x / parts, low.y + (high.y - low.y) * y / parts);
        places.map(move |(x, y)| Self { low: at(x, y), high: at(x + 1, y + 1) })
    }

    /// The land in it. `None` if the coastline ends inside it, or contradicts itself. `segments` are sorted.
    pub(super) fn land(self, segments: &[Segment], is_on_land: impl Fn([f64; 2]) -> bool) -> Option<Vec<Vec<Point>>> {
        let (mut rings, mut through) = (Vec::new(), Vec::new());
        for piece in segments.chunk_by(|one, next| one.chain == next.chain).flat_map(|chain| self.pieces(chain)) {
            match (piece.entry, piece.exit) {
                (Some(entry), Some(exit)) => through.push((entry, exit, piece.points)),
                (None, None) if piece.points.first() == piece.points.last() => rings.push(piece.points),
                _ => return None,
            }
        }
        if through.is_empty() {
            rings.extend(is_on_land(self.shifted()[0]).then(|| self.ring()));
            return Some(rings);
        }
        // Land is on the left, so it follows the perimeter anticlockwise from each exit to the next entry.
        let ends = through.iter().enumerate().flat_map(|(index, piece)| [(piece.0, Some(index)), (piece.1, None)]);
        let mut ends: Vec<(f64, Option<usize>)> = ends.collect();
        ends.sort_by(|one, other| one.0.total_cmp(&other.0));
        if ends.windows(2).any(|pair| pair[0].1.is_some() == pair[1].1.is_some()) {
            return None;
        }
        let (corners, mut is_used) = (self.ring(), vec![false; through.len()]);
        for start in 0..through.len() {
            let (mut ring, mut index) = (Vec::new(), start);
            while !std::mem::replace(&mut is_used[index], true) {
                let (_, exit, points) = &through[index];
                let (entry, next) = ends[ends.partition_point(|end| end.0 <= *exit) % ends.len()];
                let passed = *exit as usize + 1..=(if entry < *exit { entry + 4.0 } else { entry }) as usize;
                ring.extend(points.iter().copied().chain(passed.map(|corner| corners[corner % 4])));
                index = next?;
            }
            rings.extend(Some(ring).filter(|ring| !ring.is_empty()));
        }
        Some(rings)
    }

    fn shifted(self) -> [[f64; 2]; 2] {
        [self.low, self.high].map(|corner| [corner.x as f64 + SHIFT[0], corner.y as f64 + SHIFT[1]])
    }

    /// What lies inside of the segments of one chain.
    fn pieces(self, segments: &[Segment]) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        for &Segment { ends, .. } in segments {
            let Some([(from, entry), (to, exit)]) = self.clip(ends) else { continue };
            match pieces.last_mut() {
                Some(piece) if piece.exit.is_none() => {
                    piece.points.push(to);
                    piece.exit = exit;
                }
                _ => pieces.push(Piece { entry, points: vec![from, to], exit }),
            }
        }
        // A closed chain that starts inside comes back to its first piece.
        if let [first, .., last] = &pieces[..]
            && (first.entry, last.exit) == (None, None)
            && first.points.first() == last.points.last()
            && let Some(mut last) = pieces.pop()
        {
            last.points.append(&mut pieces[0].points);
            pieces[0] = Piece { exit: pieces[0].exit, ..last };
        }
        pieces
    }

    /// The ends of the part of a segment that lies inside, each with its place on the perimeter if it was cut there.
    fn clip(self, [from, to]: [Point; 2]) -> Option<[(Point, Option<f64>); 2]> {
        let [low, high] = self.shifted();
        let (start, step) = ([from.x as f64, from.y as f64], [(to.x - from.x) as f64, (to.y - from.y) as f64]);
        let (mut entry, mut exit) = ((0.0, None), (1.0, None));
        for (axis, sides) in [(0, [3, 1]), (1, [0, 2])] {
            // Along a side these are infinite, with signs that tell inside from outside.
            let [at_low, at_high] = [(low, sides[0]), (high, sides[1])]
                .map(|(corner, side)| ((corner[axis] - start[axis]) / step[axis], Some(side)));
            let (near, far) = if at_low.0 <= at_high.0 { (at_low, at_high) } else { (at_high, at_low) };
            (entry, exit) = (if near.0 > entry.0 { near } else { entry }, if far.0 < exit.0 { far } else { exit });
        }
        let end = |(share, side): (f64, Option<u8>)| {
            let [x, y] = [0, 1].map(|axis| start[axis] + step[axis] * share);
            let [east, north] = [(x - low[0]) / (high[0] - low[0]), (y - low[1]) / (high[1] - low[1])];
            let along = |side: u8| f64::from(side) + [east, north, 1.0 - east, 1.0 - north][usize::from(side)];
            (Point::new(x.round() as i64, y.round() as i64), side.map(along))
        };
        (entry.0 < exit.0).then(|| [end(entry), end(exit)])
    }
}
