//! Smoothing and simplifying arcs by segment collapse.
//!
//! Two vertices become one, placed so that neither side gains area. That takes the stairs out, and shrinks no small
//! patch, as dropping vertices or averaging them would. Junctions stay where they are.

use geo::Coord;
use tg_core::lattice::Point;

use super::grid::CellScale;
use super::network::{Network, VertexId};

/// How far an arc may lie from the traced line. Stairs lie within half a pixel and half a cell of a straight border.
const TOLERANCE_IN_PIXELS: f64 = 0.55;
const TOLERANCE_IN_CELLS: f64 = 0.4;

/// The share of the tolerance that each pass allows. Small errors go first, and so spread evenly.
const PASSES: [f64; 9] = [0.35, 0.55, 0.55, 0.75, 0.75, 1.0, 1.0, 1.0, 1.0];

/// An arc's only inner vertex cannot go without a change of area. It goes within this share of the tolerance.
const STRAIGHTENING: f64 = 0.6;

/// The inner vertices that a closed arc keeps.
const LEAST_IN_LOOP: usize = 4;

/// A corner is rounded, in up to two passes, if that moves it by more than this many metres. Only coarse pixels have
/// such corners.
const VISIBLE_CORNER: f64 = 12.0;
const ROUNDING_PASSES: usize = 2;

/// Rounding starts at most this many pixels from a corner, and this share of the way to the next.
const ROUNDING_PIXELS: f64 = 1.2;
const ROUNDING_SHARE: f64 = 0.27;

pub(super) fn simplify(network: &mut Network, scale: &CellScale) {
    let [pixel, cell] = [scale.pixel, scale.cell].map(|[east, north]| east.max(north));
    let tolerance = TOLERANCE_IN_PIXELS * pixel + TOLERANCE_IN_CELLS * cell;
    let count = network.len() as VertexId;
    let traced = (0..count).map(|vertex| metres(network, vertex)).collect();
    let mut arcs = Simplifier { network, traced, origins: (0..count).collect(), errors: vec![0.0; count as usize] };
    let starts = arcs.network.starts.clone();
    for share in PASSES {
        starts.iter().for_each(|&start| arcs.collapse_along(start, share * tolerance));
    }
    starts.iter().for_each(|&start| arcs.straighten(start, STRAIGHTENING * tolerance));
    for _ in (0..ROUNDING_PASSES).filter(|_| ROUNDING_PIXELS * pixel > 4.0 * VISIBLE_CORNER) {
        starts.iter().for_each(|&start| round_corners(network, start, ROUNDING_PIXELS * pixel));
    }
}

struct Simplifier<'a> {
    network: &'a mut Network,
    /// Each vertex as it was traced, in metres.
    traced: Vec<Coord>,
    /// The traced vertex that each stands for.
    origins: Vec<VertexId>,
    /// The squared error of collapsing the two vertices after each, or 0 if that is not known.
    errors: Vec<f32>,
}

impl Simplifier<'_> {
    fn collapse_along(&mut self, start: VertexId, tolerance: f64) {
        let (count, end) = self.network.chain(start).fold((0, start), |(count, _), vertex| (count + 1, vertex));
        let least = if self.network.at(start) == self.network.at(end) { LEAST_IN_LOOP } else { 1 };
        let mut spare = usize::saturating_sub(count, 2 + least);
        let (mut before, mut first) = ([start; 2], start);
        while spare > 0
            && let Some(path @ [a, b, _, d]) = path_from(self.network, first)
        {
            if f64::from(self.errors[a as usize]) <= tolerance * tolerance && self.collapse(path, tolerance) {
                [before[0], before[1], a, b].into_iter().for_each(|vertex| self.errors[vertex as usize] = 0.0);
                (before, first, spare) = ([a, b], d, spare - 1);
            } else {
                (before, first) = ([before[1], a], b);
            }
        }
    }

    fn collapse(&mut self, path: [VertexId; 4], tolerance: f64) -> bool {
        let [a, b, c, d] = path.map(|vertex| metres(self.network, vertex));
        let (chord, to_b, to_c) = (d - a, b - a, c - a);
        // The vertex that lies further from the chord has more say in how far along it the new one goes.
        let [weight_b, weight_c] = [to_b, to_c].map(|to| cross(chord, to).abs() + f64::EPSILON);
        let along = (dot(chord, to_b) * weight_b + dot(chord, to_c) * weight_c) / (weight_b + weight_c);
        let across = cross(to_b, to_c) + cross(to_c, chord);
        let new = a + (chord * along + Coord { x: chord.y, y: -chord.x } * across) / dot(chord, chord);

        let between = self.origins[path[0] as usize] + 1..self.origins[path[3] as usize];
        let (before, after) = (Chord::new(a, new), Chord::new(new, d));
        let (mut error, mut nearest) = (Chord::new(b, c).squared_distance(new), (f64::INFINITY, between.start));
        for vertex in between {
            let point = self.traced[vertex as usize];
            error = error.max(before.squared_distance(point).min(after.squared_distance(point)));
            let distance = dot(point - new, point - new);
            nearest = if distance < nearest.0 { (distance, vertex) } else { nearest };
        }
        self.errors[path[0] as usize] = error as f32;
        let is_done = error <= tolerance * tolerance && self.network.replace(&path, &[steps(self.network, new)]);
        if is_done {
            self.origins[path[1] as usize] = nearest.1;
        }
        is_done
    }

    fn straighten(&mut self, start: VertexId, tolerance: f64) {
        if let Some(path @ [_, _, end]) = path_from(self.network, start)
            && self.network.next(end).is_none()
        {
            let [a, b, c] = path.map(|vertex| metres(self.network, vertex));
            if Chord::new(a, c).squared_distance(b) <= tolerance * tolerance {
                self.network.replace(&path, &[]);
            }
        }
    }
}

/// Cuts each sharp corner off, at most `reach` metres from it, and moves the cut outwards to make up the area.
fn round_corners(network: &mut Network, start: VertexId, reach: f64) {
    let mut first = start;
    while let Some(path @ [_, corner, last]) = path_from(network, first) {
        let [a, b, c] = path.map(|vertex| metres(network, vertex));
        let [p, q] = [a - b, c - b].map(|side| b + side * ROUNDING_SHARE.min(reach / dot(side, side).sqrt()));
        let (chord, outwards) = (c - a, Coord { x: (q - p).y, y: (p - q).x });
        let twice_area = |p: Coord, q: Coord| cross(p - a, q - a) + cross(q - a, chord);
        let lost = cross(b - a, chord) - twice_area(p, q);
        let share = lost / (twice_area(p + outwards, q + outwards) - twice_area(p, q));
        let new = [p, q].map(|point| steps(network, point + outwards * share));
        let depth = Chord::new(p, q).squared_distance(b);
        let is_worth_it = depth > VISIBLE_CORNER * VISIBLE_CORNER && dot(outwards, outwards) * share * share < depth;
        let is_done = is_worth_it && network.replace(&path, &new);
        first = network.next(corner).filter(|&next| is_done && next != last).unwrap_or(corner);
    }
}

/// `first` and the vertices after it, if the arc has enough.
fn path_from<const COUNT: usize>(network: &Network, first: VertexId) -> Option<[VertexId; COUNT]> {
    let mut path = [first; COUNT];
    for at in 1..COUNT {
        path[at] = network.next(path[at - 1])?;
    }
    Some(path)
}

fn metres(network: &Network, vertex: VertexId) -> Coord {
    let Point { x, y } = network.at(vertex);
    Coord { x: x as f64 * network.step[0], y: y as f64 * network.step[1] }
}

fn steps(network: &Network, metres: Coord) -> Point {
    Point::new((metres.x / network.step[0] + 0.5) as i64, (metres.y / network.step[1] + 0.5) as i64)
}

struct Chord {
    start: Coord,
    span: Coord,
    per_squared_length: f64,
}

impl Chord {
    fn new(start: Coord, end: Coord) -> Self {
        let span = end - start;
        Self { start, span, per_squared_length: 1.0 / dot(span, span).max(f64::EPSILON) }
    }

    fn squared_distance(&self, point: Coord) -> f64 {
        let from_start = point - self.start;
        let off = from_start - self.span * (dot(from_start, self.span) * self.per_squared_length).clamp(0.0, 1.0);
        dot(off, off)
    }
}

fn dot(one: Coord, other: Coord) -> f64 {
    one.x * other.x + one.y * other.y
}

fn cross(one: Coord, other: Coord) -> f64 {
    one.x * other.y - one.y * other.x
}
