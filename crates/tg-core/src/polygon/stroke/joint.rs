//! The corners of a wide line at each of its points.

use geo::{Coord, Vector2DOps};

use crate::geodesy::{EnuFrame, LonLat};
use crate::polygon::outline::Edge;

/// Metres added at each end, so that lines which meet there overlap.
const OVERLAP: f64 = 0.1;

/// The cosine of the sharpest turn, 120 degrees, that gets a whole mitre. Its tip is then one width from the line.
const MITRE_LIMIT: f64 = -0.5;

/// One end of a segment's polygon.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub(super) left: LonLat,
    /// The middle of a clipped mitre.
    tip: Option<LonLat>,
    right: LonLat,
}

impl Section {
    pub(super) fn left_to_right(&self) -> impl DoubleEndedIterator<Item = LonLat> {
        [Some(self.left), self.tip, Some(self.right)].into_iter().flatten()
    }
}

/// A point of the line, with the ends of the polygons that meet there.
pub(super) struct Joint {
    pub(super) place: LonLat,
    sections: [Section; 2],
}

impl Joint {
    pub(super) fn arriving(&self) -> &Section {
        &self.sections[0]
    }

    pub(super) fn leaving(&self) -> &Section {
        &self.sections[1]
    }
}

/// The joint at each of `places`, of which no two in a row coincide. A line that ends where it began has no ends.
pub(super) fn along(places: &[LonLat], half_width: f64) -> Vec<Joint> {
    let edges: Vec<Edge> = places.windows(2).map(|ends| Edge::shortest(ends[0], ends[1])).collect();
    let last = edges.len();
    let is_loop = last > 2 && super::coincide(places[0], places[last]);
    let edges_at = |point: usize| match point {
        _ if is_loop && point.is_multiple_of(last) => [last - 1, 0],
        _ => [point.saturating_sub(1), point.min(last - 1)],
    };
    let bend_at = |(point, place): (usize, &LonLat)| Bend::new(edges_at(point).map(|edge| edges[edge]), *place);
    let bends: Vec<Bend> = places.iter().enumerate().map(bend_at).collect();

    // Inner mitres that take up more than the whole side of a segment would turn its polygon inside out.
    let has_room = |edge: usize, side: f64| {
        (bends[edge].setback(side) + bends[edge + 1].setback(side)) * half_width < edges[edge].length()
    };
    let joint_at = |(point, bend): (usize, &Bend)| match point {
        0 if !is_loop => bend.end(half_width, -OVERLAP),
        _ if !is_loop && point == last => bend.end(half_width, OVERLAP),
        _ => bend.joint(half_width, edges_at(point).into_iter().all(|edge| has_room(edge, bend.inner_side))),
    };
    bends.iter().enumerate().map(joint_at).collect()
}

/// The directions of the line before and after a point.
struct Bend {
    place: LonLat,
    /// Unit vectors, east and north.
    directions: [Coord; 2],
    /// Of the angle that the line turns through.
    cosine: f64,
    /// 1 for a turn to the left, -1 for one to the right.
    inner_side: f64,
}

impl Bend {
    fn new(edges: [Edge; 2], place: LonLat) -> Self {
        let north = Coord { x: 0.0, y: 1.0 };
        let directions = edges.map(|edge| Coord::from(edge.metres_at(place.lat)).try_normalize().unwrap_or(north));
        let [before, after] = directions;
        let cosine = before.dot_product(after).clamp(-1.0, 1.0);
        Self { place, directions, cosine, inner_side: before.wedge_product(after).signum() }
    }

    /// The tangent of half the turn: how far a mitre's corners lie along the line, in half widths.
    fn mitre_reach(&self) -> f64 {
        ((1.0 - self.cosine) / (1.0 + self.cosine)).sqrt()
    }

    /// How much a mitre shortens `side` of the segments, in half widths.
    fn setback(&self, side: f64) -> f64 {
        if side == self.inner_side { self.mitre_reach() } else { 0.0 }
    }

    fn end(&self, half_width: f64, ahead: f64) -> Joint {
        let (enu, direction) = (EnuFrame::new(self.place), self.directions[0]);
        let corner = |side: f64| enu.unproject((direction * ahead + direction.left() * side * half_width).into());
        Joint { place: self.place, sections: [Section { left: corner(1.0), tip: None, right: corner(-1.0) }; 2] }
    }

    /// A mitre. Past the limit its outer corner is clipped; with no room for its inner corner, the segments overlap.
    fn joint(&self, half_width: f64, has_room: bool) -> Joint {
        let enu = EnuFrame::new(self.place);
        let at = |half_widths: Coord| enu.unproject((half_widths * half_width).into());
        let [before, after] = self.directions;
        let inward = self.directions.map(|direction| direction.left() * self.inner_side);
        let mitre = inward[0] - before * self.mitre_reach();

        let inner = if has_room { [at(mitre); 2] } else { inward.map(at) };
        let (outer, tip) = if self.cosine >= MITRE_LIMIT {
            ([at(-mitre); 2], None)
        } else {
            // The tangent of a quarter of the turn: the clipped edge then touches the circle around the point.
            let reach = (1.0 - self.cosine).sqrt() / (2.0_f64.sqrt() + (1.0 + self.cosine).sqrt());
            let corners = [before * reach - inward[0], -after * reach - inward[1]];
            (corners.map(at), Some(at((corners[0] + corners[1]) / 2.0)))
        };
        let [left, right] = if self.inner_side > 0.0 { [inner, outer] } else { [outer, inner] };
        Joint { place: self.place, sections: [0, 1].map(|end| Section { left: left[end], tip, right: right[end] }) }
    }
}
