//! The content of one record, after the ESRI Shapefile Technical Description (1998).

use geo::{Coord, Geometry, LineString, Point, Rect};
use tg_core::bytes::Cursor;

use super::rings;

/// The type and the box come first.
pub(super) const BOX_END: u64 = 36;

/// What a record holds.
pub(super) enum Record {
    Shapes(Vec<Geometry>),
    Null,
    /// Damaged, degenerate or against the rules of the format.
    Doubtful,
}

/// The type of a file's shapes: points, lines, polygons or multipoints, each plain, with heights or with measures.
#[derive(Clone, Copy)]
pub(super) struct Kind(u32);

const POINT: u32 = 1;
const LINES: u32 = 3;
const POLYGONS: u32 = 5;
const POINTS: u32 = 8;

impl Kind {
    pub(super) fn of(code: u32) -> Option<Self> {
        (code < 30 && [POINT, LINES, POLYGONS, POINTS].contains(&(code % 10))).then_some(Self(code))
    }

    fn flat(self) -> u32 {
        self.0 % 10
    }

    /// The bytes that must follow `count` points. Measures may be left out.
    fn height_bytes(self, count: usize) -> usize {
        let range = if self.flat() == POINT { 0 } else { 16 };
        if self.0 / 10 == 1 { range + 8 * count } else { 0 }
    }
}

/// Whether the start of a record shows that it lies outside `area`.
pub(super) fn misses(start: &[u8], kind: Kind, area: Rect) -> bool {
    let cursor = &mut Cursor::new(start);
    let is_outside = |corners: Vec<Coord>| {
        let (low, high) = (corners[0], corners[corners.len() - 1]);
        // Some writers leave the box at zero.
        let is_trusted = kind.flat() == POINT || (low.x < high.x && low.y < high.y);
        is_trusted && (high.x < area.min().x || high.y < area.min().y || low.x > area.max().x || low.y > area.max().y)
    };
    let count = if kind.flat() == POINT { 1 } else { 2 };
    number(cursor) == Some(kind.0 as usize) && points(cursor, count).is_some_and(is_outside)
}

pub(super) fn read(content: &[u8], kind: Kind) -> Record {
    let cursor = &mut Cursor::new(content);
    match number(cursor) {
        Some(0) => Record::Null,
        Some(code) if code == kind.0 as usize => shapes(cursor, kind).map_or(Record::Doubtful, Record::Shapes),
        _ => Record::Doubtful,
    }
}

fn shapes(cursor: &mut Cursor, kind: Kind) -> Option<Vec<Geometry>> {
    let (part_count, point_count) = match kind.flat() {
        POINT => (0, 1),
        flat => {
            cursor.take(32).ok()?;
            (if flat == POINTS { 0 } else { number(cursor)? }, number(cursor).filter(|&count| count > 0)?)
        }
    };
    let starts: Vec<usize> = (0..part_count).map(|_| number(cursor)).collect::<Option<_>>()?;
    let shapes = if [POINT, POINTS].contains(&kind.flat()) {
        points(cursor, point_count)?.into_iter().map(|at| Point(at).into()).collect()
    } else {
        starts.first().filter(|&&first| first == 0)?;
        let ends = starts[1..].iter().chain([&point_count]);
        let part = |(start, end): (&usize, &usize)| {
            points(cursor, end.checked_sub(*start).filter(|&count| count >= 2)?).map(LineString)
        };
        let parts: Vec<LineString> = starts.iter().zip(ends).map(part).collect::<Option<_>>()?;
        match kind.flat() {
            LINES => parts.into_iter().map(Geometry::from).collect(),
            _ => rings::polygons(parts)?.into_iter().map(Geometry::from).collect(),
        }
    };
    (cursor.rest().len() >= kind.height_bytes(point_count)).then_some(shapes)
}

fn number(cursor: &mut Cursor) -> Option<usize> {
    Some(cursor.u32().ok()? as usize)
}

fn points(cursor: &mut Cursor, count: usize) -> Option<Vec<Coord>> {
    let pairs = cursor.take(count.checked_mul(16)?).ok()?.as_chunks().0.as_chunks().0;
    let points: Vec<Coord> = pairs.iter().map(|pair: &[_; 2]| pair.map(f64::from_le_bytes).into()).collect();
    points.iter().all(|point| point.x.is_finite() && point.y.is_finite()).then_some(points)
}
