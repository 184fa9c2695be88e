//! Chains of nodes and Bezier curves, as polylines.

use std::mem::take;

use geo::Vector2DOps;

use crate::apt_dat::airport::{Airport, Chain, Layers, LineLights, Node, Paint};
use crate::geometry::{Axis, Measured, Projection, Xy, edges, steps};

/// Paint and lights on a pavement's edge stand this far to its left, in metres.
const EDGE_INSET: f64 = 1.0;

/// A joint is mitred as far as this many times the distance to the side; a sharper one is cut off.
const MITRE_LIMIT: f64 = 2.0;

/// Points closer than this, in metres, are one.
const SAME_PLACE: f64 = 0.001;

/// The line or Bezier curve from one node to the next.
struct Span {
    /// The start, up to two control points, and the end.
    polygon: Vec<Xy>,
    paint: Layers<Paint>,
    lights: Layers<LineLights>,
}

impl Span {
    fn length(&self) -> f64 {
        self.polygon.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum()
    }

    fn ends(&self) -> (Xy, Xy) {
        (self.polygon[0], self.polygon[self.polygon.len() - 1])
    }

    fn controls(&self) -> &[Xy] {
        &self.polygon[1..self.polygon.len() - 1]
    }

    /// Whether the ends are within 5 degrees of one line, seen from each control point.
    fn is_nearly_straight(&self) -> bool {
        const SINE_OF_5_DEGREES: f64 = 0.087_155_7;
        let (from, to) = self.ends();
        self.controls()
            .iter()
            .map(|&control| (from - control, to - control))
            .all(|(back, on)| back.wedge_product(on).abs() <= SINE_OF_5_DEGREES * back.length() * on.length())
    }

    /// Adds the points after the start, for the edge of an area.
    fn trace_edge(&self, points: &mut Vec<Xy>) {
        let pieces = match self.length() {
            length if length > 800.0 || self.controls().is_empty() => (length / 100.0) as usize + 1,
            length => (length as usize + 1).min(8),
        };
        self.trace(pieces, points);
    }

    /// Adds the points after the start, for paint or lights.
    fn trace_line(&self, points: &mut Vec<Xy>) {
        let pieces = match self.length() {
            length if length > 800.0 => (length / 100.0) as usize + 1,
            _ if self.is_nearly_straight() => 1,
            length => (2 * (length as usize + 1)).min(8),
        };
        self.trace(pieces, points);
    }

    fn trace(&self, pieces: usize, points: &mut Vec<Xy>) {
        let (from, to) = self.ends();
        if self.controls().is_empty() {
            return points.extend(steps(from, to, pieces));
        }
        points.extend((1..pieces).map(|piece| bezier(&self.polygon, piece as f64 / pieces as f64)));
        points.push(to);
    }
}

fn bezier(polygon: &[Xy], share: f64) -> Xy {
    match polygon {
        [] => Xy::zero(),
        [point] => *point,
        [_, rest @ ..] => bezier(&polygon[..rest.len()], share) * (1.0 - share) + bezier(rest, share) * share,
    }
}

/// Nodes at one place make a sharp corner between curves: the first shapes the incoming curve, the last the outgoing.
fn spans(chain: &Chain, projection: &Projection) -> Vec<Span> {
    let nodes = chain
        .nodes
        .iter()
        .map(|node| (node, projection.project(node.place), node.control.map(|at| projection.project(at))));
    let nodes: Vec<_> = nodes.collect();
    let mut spans = Vec::with_capacity(nodes.len());
    let (mut paint, mut lights) = Default::default();
    for ((node, from, outgoing), (_, to, mirrored)) in edges(&nodes).take(nodes.len() - usize::from(!chain.is_closed)) {
        if node.clears_codes {
            (paint, lights) = Default::default();
        }
        (paint, lights) = (replacing(node.paint, paint), replacing(node.lights, lights));
        if (to - from).length() >= SAME_PLACE {
            let polygon = [Some(from), outgoing, mirrored.map(|control| to + to - control), Some(to)];
            let polygon = polygon.into_iter().flatten().collect();
            spans.push(Span { polygon, paint: take(&mut paint), lights: take(&mut lights) });
        }
    }
    spans
}

fn replacing<Kind>(later: Layers<Kind>, earlier: Layers<Kind>) -> Layers<Kind> {
    if later[0].is_some() { later } else { earlier }
}

/// The outline and holes of a pavement or boundary.
pub(crate) fn rings(chains: &[Chain], projection: &Projection) -> Vec<Vec<Xy>> {
    let trace = |chain| {
        let mut points = Vec::new();
        spans(chain, projection).iter().for_each(|span| span.trace_edge(&mut points));
        points
    };
    chains.iter().map(trace).filter(|ring| ring.len() >= 3).collect()
}

/// A stretch of a chain that has one kind of paint or lights.
pub(crate) struct Run<Kind> {
    pub(crate) kind: Kind,
    /// The last point of a loop is its first.
    points: Vec<Xy>,
    is_loop: bool,
}

/// A straight part of a run.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) axis: Axis,
    pub(crate) length: f64,
    /// The slants of the joints at its start and end: metres forward for each metre to the right.
    pub(crate) slants: [f64; 2],
}

impl<Kind> Run<Kind> {
    pub(crate) fn legs(&self) -> Vec<Leg> {
        let between = self.points.windows(2).map(|pair| Axis::between(pair[0], pair[1]));
        let mut legs: Vec<_> = between.map(|(axis, length)| Leg { axis, length, slants: [0.0; 2] }).collect();
        legs.retain(|leg| leg.length >= SAME_PLACE);
        for next in usize::from(!self.is_loop)..legs.len() {
            let previous = (next + legs.len() - 1) % legs.len();
            let (before, after) = (legs[previous].axis.ahead, legs[next].axis.ahead);
            let slant = before.wedge_product(after) / (1.0 + before.dot_product(after));
            if slant.abs() <= MITRE_LIMIT {
                (legs[previous].slants[1], legs[next].slants[0]) = (slant, -slant);
            }
        }
        legs
    }

    fn move_left(&mut self, metres: f64) {
        let ends = |Leg { axis, length, slants }| {
            [axis.at(-metres * slants[0], -metres), axis.at(length - metres * slants[1], -metres)]
        };
        self.points = self.legs().into_iter().flat_map(ends).collect();
        self.points.extend(self.points.first().copied().filter(|_| self.is_loop));
    }
}

fn runs<Kind: Copy + PartialEq>(
    spans: &[Span],
    is_closed: bool,
    kind_of: impl Fn(&Span) -> Option<Kind>,
) -> impl Iterator<Item = Run<Kind>> {
    let mut stretches: Vec<Vec<&Span>> =
        spans.chunk_by(|one, next| kind_of(one) == kind_of(next)).map(|stretch| stretch.iter().collect()).collect();
    let is_loop = is_closed && stretches.len() == 1;
    // A run goes on through the first node of a ring.
    if let [first, .., last] = &mut stretches[..]
        && is_closed
        && kind_of(first[0]) == kind_of(last[0])
    {
        last.append(first);
    }
    stretches.into_iter().filter_map(move |stretch| {
        let first = stretch.first()?;
        let mut run = Run { kind: kind_of(first)?, points: vec![first.ends().0], is_loop };
        stretch.iter().for_each(|span| span.trace_line(&mut run.points));
        Some(run)
    })
}

/// All the paint and lights along an airport's chains: its lines first, then the edges of its pavements.
#[derive(Default)]
pub(crate) struct Lines {
    pub(crate) paint: Vec<Run<Paint>>,
    pub(crate) lights: Vec<Run<LineLights>>,
}

impl Lines {
    pub(crate) fn of(airport: &Airport, projection: &Projection) -> Self {
        let mut lines = Self::default();
        lines.add(airport.lines.iter(), projection);
        let (paint, lights) = (lines.paint.len(), lines.lights.len());
        lines.add(airport.pavements.iter().flat_map(|pavement| &pavement.rings), projection);
        lines.paint[paint..].iter_mut().for_each(|run| run.move_left(EDGE_INSET));
        lines.lights[lights..].iter_mut().for_each(|run| run.move_left(EDGE_INSET));
        lines
    }

    fn add<'a>(&mut self, chains: impl Iterator<Item = &'a Chain>, projection: &Projection) {
        let has_codes = |node: &Node| node.paint[0].is_some() || node.lights[0].is_some();
        for chain in chains.filter(|chain| chain.nodes.iter().any(has_codes)) {
            let spans = spans(chain, projection);
            for layer in 0..2 {
                self.paint.extend(runs(&spans, chain.is_closed, |span| span.paint[layer]));
                self.lights.extend(runs(&spans, chain.is_closed, |span| span.lights[layer]));
            }
        }
    }
}
