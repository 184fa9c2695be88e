//! The ways of a coastline, joined, and the side of it on which a place lies.

use std::collections::BTreeSet;

use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::LonLat;
use tg_core::lattice::Point;

use crate::chains::{self, Chain};

/// Grid steps, about 100 m. A loose end this near to a loose start is joined to it.
const MAX_GAP: f64 = 90_000.0;

/// A side is certain only where the nearest loose end is this many times as far as the coast.
const LOOSE_END_DISTANCE: f64 = 1.5;

/// The chain, and the segment's place in it.
type Indexed = GeomWithData<Line<[f64; 2]>, (usize, usize)>;

#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) chain: usize,
    pub(super) ends: [Point; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) is_land: bool,
    pub(super) is_certain: bool,
}

/// Chains with the land on their left.
pub(crate) struct Coastline {
    chains: Vec<Vec<Point>>,
    segments: RTree<Indexed>,
    loose_ends: RTree<[f64; 2]>,
    /// A point of each way that ran against the rest, and was turned.
    pub(crate) turned: Vec<LonLat>,
    /// A point of each closed chain that has water inside.
    pub(crate) inland_seas: Vec<LonLat>,
}

impl Coastline {
    /// Ways may come in any order, and twice, as from two extracts that overlap.
    pub(crate) fn new(mut ways: Vec<Vec<Point>>) -> Self {
        ways.iter_mut().for_each(Vec::dedup);
        ways.sort_unstable();
        ways.dedup();
        let mut turned = Vec::new();
        let orient = |mut chain: Chain<Point>| {
            let vote = |&(way, is_reversed): &(usize, bool)| if is_reversed { -1.0 } else { 1.0 } * length(&ways[way]);
            if chain.ways.iter().map(vote).sum::<f64>() < 0.0 {
                chain.reverse();
            }
            turned.extend(chain.ways.iter().filter(|way| way.1).map(|&(way, _)| ways[way][0].lon_lat()));
            chain.points
        };
        let chains = bridge_gaps(chains::join(&ways).into_iter().map(orient).collect());

        let (clockwise, mut chains): (Vec<_>, Vec<_>) = chains.into_iter().partition(|chain| is_clockwise(chain));
        let others = (!clockwise.is_empty()).then(|| Self::of_chains(chains.clone()));
        let mut inland_seas = Vec::new();
        for mut ring in clockwise {
            // A sea in the sea is an island that was drawn the wrong way round.
            let side = others.as_ref().and_then(|others| others.side_of(place(ring[0])));
            if side.is_some_and(|side| side.is_certain && !side.is_land) && length(&ring) < MAX_GAP * 1e4 {
                turned.push(ring[0].lon_lat());
                ring.reverse();
            } else {
                inland_seas.push(ring[0].lon_lat());
            }
            chains.push(ring);
        }
        Self { turned, inland_seas, ..Self::of_chains(chains) }
    }

    fn of_chains(chains: Vec<Vec<Point>>) -> Self {
        let segments = chains.iter().enumerate().flat_map(|(chain, points)| {
            let lines = points.windows(2).map(|ends| Line::new(place(ends[0]), place(ends[1])));
            lines.enumerate().map(move |(index, line)| Indexed::new(line, (chain, index)))
        });
        let open = chains.iter().filter(|chain| !is_closed(chain));
        let loose_ends = open.flat_map(|chain| [chain[0], chain[chain.len() - 1]]).map(place);
        let (segments, loose_ends) = (RTree::bulk_load(segments.collect()), RTree::bulk_load(loose_ends.collect()));
        Self { chains, segments, loose_ends, turned: Vec::new(), inland_seas: Vec::new() }
    }

    /// The buckets that it may cross or enclose.
    pub(crate) fn buckets(&self) -> BTreeSet<Bucket> {
        let mut buckets = BTreeSet::new();
        for chain in &self.chains {
            let size = if is_closed(chain) { chain.len() } else { 2 };
            for part in chain.windows(size) {
                let span = |of: fn(&Point) -> i64| {
                    part.iter().map(of).fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at), high.max(at)))
                };
                let [(west, east), (south, north)] = [span(|point| point.x), span(|point| point.y)];
                let [low, high] = [Point::new(west, south), Point::new(east, north)].map(Point::lon_lat);
                match Bucket::containing(low) {
                    only if only == Bucket::containing(high) => _ = buckets.insert(only),
                    _ => buckets.extend(Bucket::covering(Bounds {
                        west: low.lon - 1e-6,
                        south: (low.lat - 1e-6).max(-90.0),
                        east: high.lon + 1e-6,
                        north: (high.lat + 1e-6).min(90.0),
                    })),
                }
            }
        }
        buckets
    }

    pub(crate) fn meets(&self, bucket: Bucket) -> bool {
        !self.segments_in(bucket.corners()).is_empty()
    }

    /// The segments whose boxes meet this one, in the order of their chains.
    pub(super) fn segments_in(&self, [low, high]: [Point; 2]) -> Vec<Segment> {
        let found = self.segments.locate_in_envelope_intersecting(AABB::from_corners(place(low), place(high)));
        let mut places: Vec<(usize, usize)> = found.map(|segment| segment.data).collect();
        places.sort_unstable();
        let segment = |(chain, index): (usize, usize)| Segment {
            chain,
            ends: [self.chains[chain][index], self.chains[chain][index + 1]],
        };
        places.into_iter().map(segment).collect()
    }

    /// The side of the nearest segment. `None` if there is no coastline.
    pub(super) fn side_of(&self, point: [f64; 2]) -> Option<Side> {
        let nearest = self.segments.nearest_neighbor(point)?;
        let ((chain, index), foot) = (nearest.data, nearest.geom().nearest_point(&point));
        let chain = &self.chains[chain];
        let is_left = |point: [f64; 2], index: usize| {
            let ([ax, ay], [bx, by]) = (place(chain[index]), place(chain[index + 1]));
            (bx - ax) * (point[1] - ay) > (by - ay) * (point[0] - ax)
        };
        let (last, is_closed) = (chain.len() - 2, is_closed(chain));
        let corner = if foot == place(chain[index]) {
            index.checked_sub(1).or(is_closed.then_some(last)).map(|before| (before, index))
        } else if foot == place(chain[index + 1]) {
            if index < last { Some((index, index + 1)) } else { is_closed.then_some((index, 0)) }
        } else {
            None
        };
        let is_land = match corner {
            Some((before, after)) if is_left(place(chain[after + 1]), before) => {
                is_left(point, before) && is_left(point, after)
            }
            Some((before, after)) => is_left(point, before) || is_left(point, after),
            None => is_left(point, index),
        };
        let is_far = |end: &[f64; 2]| distance(point, *end) > LOOSE_END_DISTANCE * distance(point, foot);
        Some(Side { is_land, is_certain: self.loose_ends.nearest_neighbor(point).is_none_or(is_far) })
    }
}

fn bridge_gaps(chains: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    let (mut done, open): (Vec<_>, Vec<_>) = chains.into_iter().partition(|chain| is_closed(chain));
    let starts = open.iter().enumerate().map(|(index, chain)| GeomWithData::new(place(chain[0]), index));
    let mut starts = RTree::bulk_load(starts.collect());
    let mut bridges = Vec::new();
    for (index, chain) in open.iter().enumerate() {
        let end = chain[chain.len() - 1];
        // A short stub is not bent into an island.
        let is_bridged = |start: &GeomWithData<[f64; 2], usize>| {
            let gap = distance(*start.geom(), place(end));
            gap < MAX_GAP && (start.data != index || gap < length(chain) / 4.0)
        };
        if let Some(start) = starts.nearest_neighbor(place(end)).copied().filter(is_bridged) {
            bridges.push(vec![end, open[start.data][0]]);
            starts.remove(&start);
        }
    }
    bridges.retain(|bridge| bridge[0] != bridge[1]);
    done.extend(chains::join(&[open, bridges].concat()).into_iter().map(|chain| chain.points));
    done
}

fn place(point: Point) -> [f64; 2] {
    [point.x as f64, point.y as f64]
}

fn distance(one: [f64; 2], other: [f64; 2]) -> f64 {
    ((one[0] - other[0]).powi(2) + (one[1] - other[1]).powi(2)).sqrt()
}

fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|ends| distance(place(ends[0]), place(ends[1]))).sum()
}

fn is_closed(chain: &[Point]) -> bool {
    chain.first() == chain.last()
}

fn is_clockwise(chain: &[Point]) -> bool {
    let cross =
        |ends: &[Point]| i128::from(ends[0].x) * i128::from(ends[1].y) - i128::from(ends[1].x) * i128::from(ends[0].y);
    is_closed(chain) && chain.windows(2).map(cross).sum::<i128>() < 0
}
