//! The edges that show, less the vertices that only hidden ones made.

use rustc_hash::FxHashSet;
use tg_core::lattice::Point;

use super::MeshError;
use super::arrangement::{Arrangement, Piece, Shapes};
use super::faces::Faces;

/// A piece of a segment that lies between two owners.
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub(super) piece: Piece,
    /// To its left and to its right, as indices of owners.
    pub(super) faces: [u32; 2],
}

impl Border {
    /// The same border, run from the given one of its ends.
    pub(super) fn starting_at(self, start: u32) -> Self {
        let Self { piece, faces: [left, right] } = self;
        if piece.ends[0] == start { self } else { Self { piece: piece.starting_at(start), faces: [right, left] } }
    }
}

/// Some of the edges of an arrangement, with the owners of its faces.
pub(super) struct Borders<Owner> {
    pub(super) points: Vec<Point>,
    pub(super) borders: Vec<Border>,
    pub(super) owners: Vec<Owner>,
}

impl<Owner: Copy> Borders<Owner> {
    /// `is_kept` is given the owners on the two sides of an edge.
    pub(super) fn new(
        shapes: &Shapes,
        owner: impl FnMut(&[usize]) -> Owner,
        is_kept: impl Fn([Owner; 2]) -> bool,
    ) -> Result<Self, MeshError> {
        let arrangement = Arrangement::new(shapes)?;
        let Faces { beside, owners } = Faces::new(&arrangement, owner);
        let all = arrangement.edges().map(|(edge, &piece)| Border { piece, faces: beside[edge as usize] });
        let kept = all.filter(|border| is_kept(border.faces.map(|face| owners[face as usize]))).collect();
        let Arrangement { origin, places, .. } = { arrangement };
        drop(beside);
        let (points, borders) = straighten(kept, places.len(), |vertex| {
            let [x, y] = places[vertex as usize];
            Point::new(origin.x + i64::from(x), origin.y + i64::from(y))
        });
        Ok(Self { points, borders, owners })
    }
}

/// The borders that meet at a vertex.
#[derive(Clone, Copy, Default)]
struct Junction {
    /// The first two.
    borders: [u32; 2],
    count: u8,
    /// Whether a shape has a corner here, or the borders lie on different segments.
    is_corner: bool,
    /// Whether a border leads from here to a redundant vertex.
    starts_run: bool,
}

impl Junction {
    /// Whether it only splits one straight segment, and so can be dropped.
    fn is_redundant(&self) -> bool {
        self.count == 2 && !self.is_corner
    }
}

/// Joins the borders that continue each other along one segment, and keeps the points that are left.
pub(super) fn straighten(
    borders: Vec<Border>,
    vertex_count: usize,
    point: impl Fn(u32) -> Point,
) -> (Vec<Point>, Vec<Border>) {
    let mut straight = join_runs(&borders, vertex_count);
    drop(borders);
    (used_points(&mut straight, vertex_count, point), straight)
}

/// Snap rounding leaves no vertex between a segment and its pieces, so a straight edge in their place crosses nothing.
/// It may coincide with another, though; then the pieces stay.
fn join_runs(borders: &[Border], vertex_count: usize) -> Vec<Border> {
    let junctions = junctions(borders, vertex_count);
    let is_redundant = |vertex: u32| junctions[vertex as usize].is_redundant();
    let unordered = |[from, to]: [u32; 2]| [from.min(to), from.max(to)];
    let all_ends = borders.iter().map(|border| border.piece.ends);
    let starts_run = |&end: &u32| junctions[end as usize].starts_run && !is_redundant(end);
    let between_runs = all_ends.filter(|ends| ends.iter().all(starts_run));
    let mut joined: FxHashSet<[u32; 2]> = between_runs.map(unordered).collect();

    let (mut straight, mut is_used, mut run) = (Vec::new(), vec![false; borders.len()], Vec::new());
    for (first, &border) in borders.iter().enumerate() {
        let mut whole = match border.piece.ends.map(is_redundant) {
            [false, false] => {
                straight.push(border);
                continue;
            }
            [from, to] if from == to || is_used[first] => continue,
            [from, _] => border.starting_at(border.piece.ends[usize::from(from)]),
        };
        let mut index = first;
        run.push(border);
        while is_redundant(whole.piece.ends[1]) {
            let [one, other] = junctions[whole.piece.ends[1] as usize].borders.map(|border| border as usize);
            index = if one == index { other } else { one };
            let onward = borders[index].piece.starting_at(whole.piece.ends[1]);
            (whole.piece.ends[1], whole.piece.is_corner[1]) = (onward.ends[1], onward.is_corner[1]);
            run.push(borders[index]);
        }
        is_used[index] = true;
        let is_new = joined.insert(unordered(whole.piece.ends));
        straight.extend_from_slice(if is_new { std::slice::from_ref(&whole) } else { &run });
        run.clear();
    }
    straight
}

fn junctions(borders: &[Border], vertex_count: usize) -> Vec<Junction> {
    let mut junctions = vec![Junction::default(); vertex_count];
    for (index, Border { piece, .. }) in (0..).zip(borders) {
        for (end, is_corner) in piece.ends.into_iter().zip(piece.is_corner) {
            let junction = &mut junctions[end as usize];
            junction.is_corner |= is_corner
                || (junction.count > 0 && borders[junction.borders[0] as usize].piece.segment != piece.segment);
            junction.borders[usize::from(junction.count > 0)] = index;
            junction.count = junction.count.saturating_add(1);
        }
    }
    for border in borders {
        let [from, to] = border.piece.ends.map(|end| end as usize);
        junctions[from].starts_run |= junctions[to].is_redundant();
        junctions[to].starts_run |= junctions[from].is_redundant();
    }
    junctions
}

/// The points that `borders` use, which are renumbered to match.
fn used_points(borders: &mut [Border], vertex_count: usize, point: impl Fn(u32) -> Point) -> Vec<Point> {
    const UNUSED: u32 = u32::MAX;
    let (mut points, mut indices) = (Vec::new(), vec![UNUSED; vertex_count]);
    for end in borders.iter_mut().flat_map(|border| &mut border.piece.ends) {
        let index = &mut indices[*end as usize];
        if *index == UNUSED {
            *index = points.len() as u32;
            points.push(point(*end));
        }
        *end = *index;
    }
    points
}
