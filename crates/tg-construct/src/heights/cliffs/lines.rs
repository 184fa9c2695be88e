//! Where a place lies among the cliff lines. Places are in metres east and north of the tile's south-west corner.

use geo::{Coord, Vector2DOps};
use rstar::primitives::{GeomWithData, Line as Segment};
use rstar::{AABB, Envelope, PointDistance, RTree};

/// Metres within which a place counts as on a line.
const ON_LINE: f64 = 0.1;

pub(super) struct CliffLine {
    places: Vec<Coord>,
    /// Metres from the start to each place.
    along: Vec<f64>,
}

impl CliffLine {
    /// It needs two places or more.
    pub(super) fn new(places: Vec<Coord>) -> Self {
        let mut along = vec![0.0];
        places.windows(2).for_each(|ends| along.push(along[along.len() - 1] + length(ends[1] - ends[0])));
        Self { places, along }
    }

    pub(super) fn length(&self) -> f64 {
        self.along[self.along.len() - 1]
    }

    pub(super) fn is_closed(&self) -> bool {
        self.places.first() == self.places.last()
    }

    /// The place this far from the start. A closed line goes round and round, and an open one stops at its ends.
    pub(super) fn at(&self, metres: f64) -> Coord {
        let metres = if self.is_closed() { metres.rem_euclid(self.length()) } else { metres.clamp(0.0, self.length()) };
        let next = self.along.partition_point(|&along| along <= metres).clamp(1, self.along.len() - 1);
        self.places[next - 1] + unit(self.places[next] - self.places[next - 1]) * (metres - self.along[next - 1])
    }

    /// One metre to the left of its course, which is taken over `span` metres to each side.
    pub(super) fn left_at(&self, metres: f64, span: f64) -> Coord {
        unit(self.at(metres + span) - self.at(metres - span)).left()
    }
}

/// The nearest place on a line.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub(super) line: usize,
    /// Metres from the line's start.
    pub(super) along: f64,
    pub(super) place: Coord,
    /// One metre towards the left side.
    pub(super) leftward: Coord,
    /// Metres to the place that it was found for; negative on the right.
    pub(super) left: f64,
}

pub(super) struct Lines {
    pub(super) all: Vec<CliffLine>,
    /// Each with the index of its line, and of its start in that.
    segments: RTree<GeomWithData<Segment<[f64; 2]>, [usize; 2]>>,
}

impl Lines {
    pub(super) fn new(all: Vec<CliffLine>) -> Self {
        let segments = all.iter().enumerate().flat_map(|(index, line)| {
            let pairs = line.places.windows(2).map(|ends| Segment::new(ends[0].into(), ends[1].into()));
            pairs.enumerate().map(move |(start, segment)| GeomWithData::new(segment, [index, start]))
        });
        Self { segments: RTree::bulk_load(segments.collect()), all }
    }

    /// Whether some segment is within about `metres` of two boxes at once.
    pub(super) fn come_near(&self, boxes: [[Coord; 2]; 2], metres: f64) -> bool {
        let margin = Coord { x: metres, y: metres };
        let [one, other] = boxes.map(|[low, high]| AABB::from_corners((low - margin).into(), (high + margin).into()));
        let mut near = self.segments.locate_in_envelope_intersecting(one).map(GeomWithData::geom);
        near.any(|segment| other.intersects(&AABB::from_corners(segment.from, segment.to)))
    }

    /// The foot of `place` on the nearest line, if that is within `metres`.
    pub(super) fn nearest(&self, place: Coord, metres: f64) -> Option<Foot> {
        let at: [f64; 2] = place.into();
        let within = self.segments.locate_within_distance(at, metres * metres);
        let (_, segment) = (within.map(|segment| (segment.distance_2(&at), segment)))
            .min_by(|one, other| one.0.total_cmp(&other.0).then(one.1.data.cmp(&other.1.data)))?;
        let ([index, start], foot) = (segment.data, Coord::from(segment.geom().nearest_point(&at)));
        let line = &self.all[index];
        let along = line.along[start] + length(foot - line.places[start]);
        // At a corner, this is between the two segments' own.
        let (normal, out) = (line.left_at(along, ON_LINE), place - foot);
        let leftward = if length(out) > ON_LINE { unit(out) * out.dot_product(normal).signum() } else { normal };
        Some(Foot { line: index, along, place: foot, leftward, left: out.dot_product(leftward) })
    }

    /// The metres from `start` to the next line in the direction `way`, and at most `most`.
    pub(super) fn free_way(&self, start: Coord, way: Coord, most: f64) -> f64 {
        let passed = AABB::from_corners(start.into(), (start + way * most).into());
        let hits = self.segments.locate_in_envelope_intersecting(passed).filter_map(|segment| {
            let [from, to] = [segment.geom().from, segment.geom().to].map(Coord::from);
            let crossing = |other: Coord| (from - start).wedge_product(other) / way.wedge_product(to - from);
            Some(crossing(to - from)).filter(|&ahead| ahead > ON_LINE && (-1e-9..1.0 + 1e-9).contains(&crossing(way)))
        });
        hits.fold(most, f64::min)
    }
}

fn length(offset: Coord) -> f64 {
    offset.magnitude_squared().sqrt()
}

/// Nothing stays nothing.
fn unit(offset: Coord) -> Coord {
    offset / length(offset).max(f64::MIN_POSITIVE)
}
