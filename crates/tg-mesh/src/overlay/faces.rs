//! The faces of an arrangement, and the shapes that cover each. No triangles are needed for that.

use std::cmp::Ordering;

use disjoint::DisjointSet;
use rustc_hash::FxHashMap;

use super::arrangement::Arrangement;
use super::groups::Groups;
use super::snap::Place;

/// An edge's index times two, plus one if it is run from its second end.
type HalfEdge = u32;

/// The face around all shapes.
pub(super) const OUTSIDE: u32 = 0;

const UNREACHED: u32 = u32::MAX;

pub(super) struct Faces<Owner> {
    /// The faces to the left and to the right of each edge.
    pub(super) beside: Vec<[u32; 2]>,
    pub(super) owners: Vec<Owner>,
}

impl<Owner> Faces<Owner> {
    /// Walks from the outside through all faces, depth first. Crossing a shape's edge enters that shape or leaves it.
    pub(super) fn new(arrangement: &Arrangement, mut owner: impl FnMut(&[usize]) -> Owner) -> Self {
        let Boundaries { next, outermost } = Boundaries::new(arrangement);
        let (mut beside, mut owners) = (vec![[UNREACHED; 2]; next.len() / 2], vec![owner(&[])]);
        let (left_of, mut cover) = (beside.as_flattened_mut(), Vec::new());
        let cross = |cover: &mut Vec<usize>, side: HalfEdge| {
            for shape in arrangement.shapes_along(side as usize / 2) {
                match cover.binary_search(&shape) {
                    Ok(place) => drop(cover.remove(place)),
                    Err(place) => cover.insert(place, shape),
                }
            }
        };
        let around = |first: HalfEdge| {
            let next = &next;
            std::iter::successors(Some(first), move |&side| Some(next[side as usize]).filter(|&side| side != first))
        };
        outermost.iter().flat_map(|&first| around(first)).for_each(|side| left_of[side as usize] = OUTSIDE);
        // The side by which each face on the way was entered.
        let mut entrances: Vec<HalfEdge> = Vec::new();
        for mut side in outermost.into_iter().flat_map(around) {
            loop {
                if left_of[side as usize ^ 1] == UNREACHED {
                    side ^= 1;
                    cross(&mut cover, side);
                    around(side).for_each(|side| left_of[side as usize] = owners.len() as u32);
                    owners.push(owner(&cover));
                    entrances.push(side);
                } else if entrances.pop_if(|&mut entrance| entrance == side).is_some() {
                    cross(&mut cover, side);
                    side ^= 1;
                }
                if entrances.is_empty() {
                    break;
                }
                side = next[side as usize];
            }
        }
        Self { beside, owners }
    }
}

/// One circuit of half-edges for each face, which takes in the islands that lie in it.
struct Boundaries {
    next: Vec<HalfEdge>,
    /// An outer side of each island that lies in no face of another.
    outermost: Vec<HalfEdge>,
}

/// A connected component of the edges.
struct Island {
    westernmost: Place,
    outer_side: HalfEdge,
    /// The first edge due west of it.
    shore: Option<Shore>,
}

impl Boundaries {
    fn new(arrangement: &Arrangement) -> Self {
        let (mut next, mut islands) = circuits(arrangement);
        find_shores(arrangement, &mut islands);
        let mut outermost = Vec::new();
        for Island { outer_side, shore, .. } in islands {
            match shore {
                Some(shore) => next.swap(outer_side as usize, shore.east_side as usize),
                None => outermost.push(outer_side),
            }
        }
        Self { next, outermost }
    }
}

/// The half-edge that follows each, with the same face to its left; and the islands from south to north.
fn circuits(arrangement: &Arrangement) -> (Vec<HalfEdge>, Vec<Island>) {
    let Arrangement { places, pieces, .. } = arrangement;
    let halves =
        || arrangement.edges().flat_map(|(edge, piece)| [(piece.ends[0], 2 * edge), (piece.ends[1], 2 * edge + 1)]);
    let mut spokes = Groups::new(places.len(), halves);
    let mut joined = DisjointSet::with_len(places.len());
    arrangement.edges().for_each(|(_, piece)| _ = joined.join(piece.ends[0] as usize, piece.ends[1] as usize));

    let (mut next, mut islands) = (vec![0; 2 * pieces.len()], FxHashMap::<usize, (Place, HalfEdge)>::default());
    for (vertex, &place) in places.iter().enumerate() {
        let direction =
            |spoke: HalfEdge| offset(place, places[pieces[spoke as usize / 2].ends[!spoke as usize & 1] as usize]);
        let spokes = spokes.get_mut(vertex);
        spokes.sort_unstable_by(|&one, &other| anticlockwise_from_south(direction(one), direction(other)));
        let Some(&last) = spokes.last() else { continue };
        spokes.iter().fold(last, |before, &spoke| {
            next[spoke as usize ^ 1] = before;
            spoke
        });
        if direction(last) > [0, 0] {
            let westernmost = islands.entry(joined.root_of(vertex)).or_insert((place, last));
            *westernmost = (place, last).min(*westernmost);
        }
    }
    let island = |(westernmost, outer_side)| Island { westernmost, outer_side, shore: None };
    let mut islands: Vec<Island> = islands.into_values().map(island).collect();
    islands.sort_unstable_by_key(|island| (island.westernmost[1], island.westernmost[0]));
    (next, islands)
}

fn offset(from: Place, to: Place) -> [i64; 2] {
    [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]))
}

fn anticlockwise_from_south(one: [i64; 2], other: [i64; 2]) -> Ordering {
    (one < [0, 0]).cmp(&(other < [0, 0])).then((one[1] * other[0]).cmp(&(one[0] * other[1])))
}

/// An edge that rises from `low`, as an island to the east sees it.
#[derive(Clone, Copy)]
struct Shore {
    low: Place,
    high: Place,
    east_side: HalfEdge,
}

impl Shore {
    /// Where it is at `y`, times its rise.
    fn x_at(&self, y: i32) -> i64 {
        let [run, rise] = offset(self.low, self.high);
        i64::from(self.low[0]) * rise + run * (i64::from(y) - i64::from(self.low[1]))
    }

    /// Whether it lies east of `other` just north of `y`.
    fn is_east_of(&self, other: &Self, y: i32) -> bool {
        let ([run, rise], [other_run, other_rise]) = (offset(self.low, self.high), offset(other.low, other.high));
        let scaled = |shore: &Self, rise: i64| i128::from(shore.x_at(y)) * i128::from(rise);
        (scaled(self, other_rise), run * other_rise) > (scaled(other, rise), other_run * rise)
    }
}

fn find_shores(arrangement: &Arrangement, islands: &mut [Island]) {
    let rows: Vec<i32> = islands.iter().map(|island| island.westernmost[1]).collect();
    // The stretch of each island's row in which a nearer shore can still lie.
    let mut open: Vec<[i32; 2]> = islands.iter().map(|island| [0, island.westernmost[0]]).collect();
    for (edge, piece) in arrangement.edges() {
        let [from, to] = piece.ends.map(|end| arrangement.places[end as usize]);
        let shore = match from[1] < to[1] {
            true => Shore { low: from, high: to, east_side: 2 * edge + 1 },
            false => Shore { low: to, high: from, east_side: 2 * edge },
        };
        let (west, east) = (from[0].min(to[0]), from[0].max(to[0]));
        let first = rows.partition_point(|&y| y < shore.low[1]);
        for number in (first..rows.len()).take_while(|&number| rows[number] < shore.high[1]) {
            if (east >= open[number][0]) & (west < open[number][1]) {
                let Island { westernmost: [x, y], shore: nearest, .. } = &mut islands[number];
                let is_west = shore.x_at(*y) < i64::from(*x) * offset(shore.low, shore.high)[1];
                if is_west && nearest.is_none_or(|nearest| shore.is_east_of(&nearest, *y)) {
                    (*nearest, open[number][0]) = (Some(shore), west);
                }
            }
        }
    }
}
