//! Shapes, and their planar arrangement: their edges, split wherever they meet, with coincident parts merged.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tg_core::lattice::Point;

use super::MeshError;
use super::snap::{self, Place, Segment};

/// Areas that may overlap each other and themselves, on any integer grid.
#[derive(Debug, Default)]
pub struct Shapes {
    vertices: Vertices,
    sides: Vec<Side>,
    count: u32,
}

/// One side of one shape.
#[derive(Clone, Copy, Debug)]
struct Side {
    ends: [u32; 2],
    shape: u32,
}

/// Points, each stored once.
#[derive(Clone, Debug, Default)]
struct Vertices {
    points: Vec<Point>,
    indices: FxHashMap<Point, u32>,
}

impl Vertices {
    fn index_of(&mut self, point: Point) -> u32 {
        *self.indices.entry(point).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}

impl Shapes {
    /// Adds the area that an odd number of `rings` surround, and gives its index: 0 for the first.
    ///
    /// Rings close by themselves and may wind either way.
    pub fn push(&mut self, rings: impl IntoIterator<Item = impl IntoIterator<Item = Point>>) -> usize {
        for ring in rings {
            let mut corners = ring.into_iter().map(|point| self.vertices.index_of(point));
            let Some(first) = corners.next() else { continue };
            let mut from = first;
            for to in corners.chain([first]) {
                if from != to {
                    self.sides.push(Side { ends: [from.min(to), from.max(to)], shape: self.count });
                }
                from = to;
            }
        }
        self.count += 1;
        self.count as usize - 1
    }

    pub(super) fn points(&self) -> &[Point] {
        &self.vertices.points
    }
}

/// An edge of the arrangement. Others touch it only at its ends.
#[derive(Clone, Debug)]
pub(super) struct ArrangedEdge {
    /// The lower index first.
    pub(super) ends: [u32; 2],
    /// One of the input segments that run along it.
    pub(super) segment: u32,
    /// For each end, whether such a segment ends there. If not, only a cut put the vertex there.
    pub(super) is_segment_end: [bool; 2],
    shapes: Range<u32>,
}

pub(super) struct Arrangement {
    pub(super) edges: Vec<ArrangedEdge>,
    shapes: Vec<u32>,
}

/// The part of one segment between two cuts.
struct Piece {
    ends: [u32; 2],
    segment: u32,
}

fn sort_key([low, high]: [u32; 2]) -> u64 {
    u64::from(low) << 32 | u64::from(high)
}

impl Arrangement {
    /// Also gives the points that the edges refer to: those of the shapes, and then the crossings.
    pub(super) fn new(shapes: &Shapes) -> Result<(Vec<Point>, Self), MeshError> {
        let mut sides = shapes.sides.clone();
        // Rings leave long sorted runs, which this sort makes use of.
        sides.sort_by_key(|side| sort_key(side.ends));
        let segments: Vec<&[Side]> = sides.chunk_by(|one, next| one.ends == next.ends).collect();
        let mut vertices = shapes.vertices.clone();
        let mut pieces = cut_up(&segments, &mut vertices)?;
        pieces.sort_by_key(|piece| sort_key(piece.ends));

        let mut arrangement = Self { edges: Vec::with_capacity(pieces.len()), shapes: Vec::new() };
        for coincident in pieces.chunk_by(|one, next| one.ends == next.ends) {
            let Piece { ends, segment } = coincident[0];
            let along = || coincident.iter().flat_map(|piece| segments[piece.segment as usize]);
            let first = arrangement.shapes.len() as u32;
            arrangement.shapes.extend(along().map(|side| side.shape));
            let is_segment_end = ends.map(|end| along().any(|side| side.ends.contains(&end)));
            arrangement.edges.push(ArrangedEdge {
                ends,
                segment,
                is_segment_end,
                shapes: first..arrangement.shapes.len() as u32,
            });
        }
        Ok((vertices.points, arrangement))
    }

    /// The shapes that have a side along an edge, as often as they do.
    pub(super) fn shapes_along(&self, edge: usize) -> impl Iterator<Item = usize> {
        self.edges[edge].shapes.clone().map(|index| self.shapes[index as usize] as usize)
    }
}

fn cut_up(segments: &[&[Side]], vertices: &mut Vertices) -> Result<Vec<Piece>, MeshError> {
    let origin = super::south_west(&vertices.points);
    let place = |vertex: u32| -> Result<Place, MeshError> {
        let point = vertices.points[vertex as usize];
        let narrow = |value: i64, least: i64| i32::try_from(value.abs_diff(least)).map_err(|_| MeshError::TooWide);
        Ok([narrow(point.x, origin.x)?, narrow(point.y, origin.y)?])
    };
    let placed = (0..)
        .zip(segments)
        .map(|(index, sides)| Ok(Segment { start: place(sides[0].ends[0])?, end: place(sides[0].ends[1])?, index }));
    let placed = placed.collect::<Result<Vec<_>, MeshError>>()?;
    let mut cuts = snap::cuts(&placed)?;
    cuts.sort_by_cached_key(|cut| (cut.segment, placed[cut.segment as usize].progress(cut.place)));

    let mut pieces = Vec::with_capacity(segments.len() + cuts.len());
    let mut cuts = cuts.into_iter().peekable();
    for (segment, sides) in (0..).zip(segments) {
        let [mut from, end] = sides[0].ends;
        let own_cuts = std::iter::from_fn(|| cuts.next_if(|cut| cut.segment == segment));
        let stops = own_cuts.map(|cut| {
            vertices.index_of(Point::new(origin.x + i64::from(cut.place[0]), origin.y + i64::from(cut.place[1])))
        });
        for to in stops.chain([end]) {
            pieces.push(Piece { ends: [from.min(to), from.max(to)], segment });
            from = to;
        }
    }
    Ok(pieces)
}
