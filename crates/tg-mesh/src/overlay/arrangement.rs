//! Shapes, and their planar arrangement: their edges, split wherever they meet, with coincident parts merged.

use rustc_hash::FxHashMap;
use tg_core::lattice::Point;

use super::MeshError;
use super::groups::Groups;
use super::snap::{self, Place, Segment};

/// Areas that may overlap each other and themselves, on any integer grid.
#[derive(Debug, Default)]
pub struct Shapes {
    vertices: Vertices,
    sides: Vec<Side>,
    count: u32,
}

/// One side of one shape.
#[derive(Clone, Copy, Debug, Default)]
struct Side {
    ends: [u32; 2],
    shape: u32,
}

/// Points, each stored once.
#[derive(Debug, Default)]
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
}

/// The part of one input segment between two vertices. Other pieces touch it only at its ends, or coincide with it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub(super) ends: [u32; 2],
    pub(super) segment: u32,
    /// For each end, whether a shape has a corner there. If not, only a cut put the vertex there.
    pub(super) is_corner: [bool; 2],
}

impl Piece {
    /// The same piece, run from the given one of its ends.
    pub(super) fn starting_at(self, start: u32) -> Self {
        let Self { ends: [from, to], segment, is_corner: [at_start, at_end] } = self;
        if from == start { self } else { Self { ends: [to, from], segment, is_corner: [at_end, at_start] } }
    }
}

pub(super) struct Arrangement {
    pub(super) origin: Point,
    pub(super) places: Vec<Place>,
    /// Sorted by their ends, of which the lower comes first. An edge is known by the first piece that lies along it.
    pub(super) pieces: Vec<Piece>,
    /// For each segment, the shapes that have it as a side, as often as they do.
    shapes: Groups<u32>,
}

impl Arrangement {
    pub(super) fn new(shapes: &Shapes) -> Result<Self, MeshError> {
        let origin = super::south_west(&shapes.vertices.points);
        let (segments, shapes) = segments(shapes, origin)?;
        let starts: Vec<Place> = segments.iter().map(|segment| segment.start).collect();
        let (places, stops) = snap::stops(segments)?;
        let mut routes = Groups::new(shapes.len(), || stops.iter().map(|stop| (stop.segment, stop.vertex)));
        drop(stops);
        for (segment, [x, y]) in starts.into_iter().enumerate() {
            let progress = |[to_x, to_y]: Place| to_x.abs_diff(x) + to_y.abs_diff(y);
            if let route @ [_, _, _, ..] = routes.get_mut(segment) {
                route.sort_unstable_by_key(|&vertex| progress(places[vertex as usize]));
            }
        }
        Ok(Self { origin, pieces: pieces(&routes, places.len()), places, shapes })
    }

    /// Each edge's index, and its first piece.
    pub(super) fn edges(&self) -> impl Iterator<Item = (u32, &Piece)> {
        let is_first =
            |&(index, piece): &(u32, &Piece)| index == 0 || self.pieces[index as usize - 1].ends != piece.ends;
        (0..).zip(&self.pieces).filter(is_first)
    }

    /// The shapes that have a side along an edge, as often as they do.
    pub(super) fn shapes_along(&self, edge: usize) -> impl Iterator<Item = usize> {
        let along = self.pieces[edge..].iter().take_while(move |piece| piece.ends == self.pieces[edge].ends);
        along.flat_map(|piece| self.shapes.get(piece.segment as usize)).map(|&shape| shape as usize)
    }
}

/// The sides without repeats, and the shapes that have each.
fn segments(shapes: &Shapes, origin: Point) -> Result<(Vec<Segment>, Groups<u32>), MeshError> {
    let points = &shapes.vertices.points;
    let place = |vertex: u32| -> Result<Place, MeshError> {
        let point = points[vertex as usize];
        let narrow = |value: i64, least: i64| i32::try_from(value.abs_diff(least)).map_err(|_| MeshError::TooWide);
        Ok([narrow(point.x, origin.x)?, narrow(point.y, origin.y)?])
    };
    let mut sides = Groups::new(points.len(), || shapes.sides.iter().map(|&side| (side.ends[0], side)));
    (0..sides.len()).for_each(|start| sides.get_mut(start).sort_by_key(|side| side.ends[1]));
    let sides = sides.into_items();
    let alike = || (0..).zip(sides.chunk_by(|one, next| one.ends == next.ends));
    let segments = alike()
        .map(|(index, sides)| Ok(Segment { start: place(sides[0].ends[0])?, end: place(sides[0].ends[1])?, index }));
    let segments = segments.collect::<Result<Vec<_>, MeshError>>()?;
    let shapes = || alike().flat_map(|(index, sides)| sides.iter().map(move |side| (index, side.shape)));
    let shapes = Groups::new(segments.len(), shapes);
    Ok((segments, shapes))
}

fn pieces(routes: &Groups<u32>, vertex_count: usize) -> Vec<Piece> {
    let of_segment = |segment: usize| {
        let route = routes.get(segment);
        (1..route.len()).map(move |end| {
            let (ends, is_corner) = ([route[end - 1], route[end]], [end == 1, end + 1 == route.len()]);
            let start = ends[0].min(ends[1]);
            (start, Piece { ends, segment: segment as u32, is_corner }.starting_at(start))
        })
    };
    let mut by_start = Groups::new(vertex_count, || (0..routes.len()).flat_map(of_segment));
    (0..vertex_count).for_each(|start| by_start.get_mut(start).sort_by_key(|piece| piece.ends[1]));
    let mut pieces = by_start.into_items();
    for coincident in pieces.chunk_by_mut(|one, next| one.ends == next.ends).filter(|pieces| pieces.len() > 1) {
        coincident[0].is_corner = [0, 1].map(|end| coincident.iter().any(|piece| piece.is_corner[end]));
    }
    pieces
}
