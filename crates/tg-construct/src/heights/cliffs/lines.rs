//! The cliff lines around a tile, and where a place lies among them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rstar::primitives::Line;
use rstar::{AABB, Envelope, PointDistance, RTree};
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, UNITS_PER_DEGREE, wrap_x};
use tg_core::{FileError, polygon};

use crate::geometry::{Offset, Scale, point_between};

/// Metres. Longer segments are divided, so that the edges of a face follow the ground.
const LONGEST_SEGMENT: f64 = 40.0;

/// Metres of line in a tile and its neighbours, which bounds the memory that they take.
const MAX_LENGTH: f64 = 1e8;

/// Metres within which a place counts as on a line.
const ON_LINE: f64 = 0.1;

/// Metres east and north of the tile's south-west corner.
type Metres = [f64; 2];

/// A place from which to go one way: mostly the nearest one on a line, and the way out on one side.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    place: Metres,
    /// One metre long.
    way: Offset,
    /// Metres from the place that it was found for.
    pub(super) distance: f64,
}

impl Foot {
    pub(super) fn opposite(self) -> Self {
        Self { way: Offset(-self.way.0, -self.way.1), ..self }
    }

    fn ahead(self, metres: f64) -> Metres {
        [self.place[0] + self.way.0 * metres, self.place[1] + self.way.1 * metres]
    }
}

pub(super) struct Lines {
    corners: [Point; 2],
    scale: Scale,
    lines: Vec<Vec<Point>>,
    segments: RTree<Line<Metres>>,
}

impl Lines {
    /// Neither the order of the files counts, nor how often they hold a line.
    pub(super) fn read(bucket: Bucket, paths: &[PathBuf]) -> Result<Self, FileError> {
        let (corners, scale, mut parts) = (bucket.corners(), Scale::of(bucket), BTreeSet::new());
        let mut length = 0.0;
        for path in paths {
            let [low, high] = Bucket::of_file(path).unwrap_or(bucket).corners();
            let turn = wrap_x(low.x, corners[0].x) - low.x;
            for ring in polygon::read(path)?.iter().flat_map(|line| &line.rings) {
                let mut points: Vec<Point> = ring.points.iter().map(|point| Point::nearest(point.place)).collect();
                let is_stray = |&&point: &&Point| {
                    let inside = point.clamped(low, high);
                    (point.x - inside.x).abs().max((point.y - inside.y).abs()) > UNITS_PER_DEGREE
                };
                if let Some(LonLat { lon, lat }) = points.iter().find(is_stray).map(|stray| stray.lon_lat()) {
                    return Err(FileError::invalid(path, format!("the point {lon} {lat} is far outside its tile")));
                }
                length += points.windows(2).map(|ends| scale.distance(ends[0], ends[1])).sum::<f64>();
                if length > MAX_LENGTH {
                    let fault = format!("the cliffs around tile {bucket} pass the limit of {} km", MAX_LENGTH / 1000.0);
                    return Err(FileError::invalid(path, fault));
                }
                points.iter_mut().for_each(|point| point.x += turn);
                points.dedup();
                parts.extend((points.len() >= 2).then_some(points));
            }
        }
        let lines = joined(parts).iter().map(|line| divided(line, scale)).collect();
        let mut read = Self { corners, scale, lines, segments: RTree::new() };
        let pairs = read.lines.iter().flat_map(|line| line.windows(2));
        read.segments =
            RTree::bulk_load(pairs.map(|ends| Line::new(read.metres(ends[0]), read.metres(ends[1]))).collect());
        Ok(read)
    }

    pub(super) fn all(&self) -> &[Vec<Point>] {
        &self.lines
    }

    pub(super) fn is_in_tile(&self, point: Point) -> bool {
        point.clamped(self.corners[0], self.corners[1]) == point
    }

    fn metres(&self, point: Point) -> Metres {
        let Offset(east, north) = self.scale.offset(self.corners[0], point);
        [east, north]
    }

    /// Whether some line is within about `metres` of all `buckets` at once. They must touch.
    pub(super) fn come_near(&self, buckets: &[Bucket], metres: f64) -> bool {
        let around = |bucket: &Bucket| {
            let [low, high] = bucket.corners();
            let turn = wrap_x(low.x, self.corners[0].x) - low.x;
            let [low, high] = [low, high].map(|corner| self.metres(Point::new(corner.x + turn, corner.y)));
            AABB::from_corners(low.map(|side| side - metres), high.map(|side| side + metres))
        };
        let boxes: Vec<_> = buckets.iter().map(around).collect();
        let mut near = boxes.iter().take(1).flat_map(|&first| self.segments.locate_in_envelope_intersecting(first));
        near.any(|line| boxes.iter().all(|other| other.intersects(&AABB::from_corners(line.from, line.to))))
    }

    /// The foot of `point` on the nearest line, if that is within `metres`.
    pub(super) fn nearest(&self, point: Point, metres: f64) -> Option<Foot> {
        let at = self.metres(point);
        let within = self.segments.locate_within_distance(at, metres * metres).map(|line| (line.distance_2(&at), line));
        let (_, line) = within.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let place = line.nearest_point(&at);
        let (out, along) = (between(place, at), between(line.from, line.to));
        let way = if out.length() > ON_LINE { out } else { Offset(-along.1, along.0) };
        Some(Foot { place, way: unit(way), distance: out.dot(unit(way)) })
    }

    /// The way on from `to`, for one who comes `from` elsewhere.
    pub(super) fn heading(&self, from: Point, to: Point) -> Option<Foot> {
        let way = self.scale.offset(from, to);
        (way.length() > ON_LINE).then(|| Foot { place: self.metres(to), way: unit(way), distance: way.length() })
    }

    pub(super) fn away(&self, foot: Foot, metres: f64) -> Point {
        let [east, north] = foot.ahead(metres);
        self.scale.moved(self.corners[0], Offset(east, north))
    }

    /// The metres from `foot` to the next line on its way, and at most `most`.
    pub(super) fn free_way(&self, foot: Foot, most: f64) -> f64 {
        let cross = |one: Offset, other: Offset| one.0 * other.1 - one.1 * other.0;
        let near = self.segments.locate_in_envelope_intersecting(AABB::from_corners(foot.place, foot.ahead(most)));
        let hits = near.filter_map(|line| {
            let (start, along) = (between(foot.place, line.from), between(line.from, line.to));
            let [ahead, part] = [along, foot.way].map(|way| cross(start, way) / cross(foot.way, along));
            (ahead > ON_LINE && (-1e-9..1.0 + 1e-9).contains(&part)).then_some(ahead)
        });
        hits.fold(most, f64::min)
    }
}

fn between(from: Metres, to: Metres) -> Offset {
    Offset(to[0] - from[0], to[1] - from[1])
}

fn unit(offset: Offset) -> Offset {
    Offset(offset.0 / offset.length(), offset.1 / offset.length())
}

/// Joins parts end to start, since borders cut them and a face must run on without a gap.
fn joined(parts: BTreeSet<Vec<Point>>) -> Vec<Vec<Point>> {
    let ends: BTreeSet<Point> = parts.iter().map(|part| part[part.len() - 1]).collect();
    let (mut by_start, mut lines) = (BTreeMap::<Point, Vec<Vec<Point>>>::new(), Vec::new());
    let mut starts: Vec<Point> = parts.iter().map(|part| part[0]).collect();
    starts.sort_by_key(|start| ends.contains(start));
    parts.into_iter().for_each(|part| by_start.entry(part[0]).or_default().push(part));
    for start in starts {
        let mut line = vec![start];
        while let Some(part) = by_start.get_mut(&line[line.len() - 1]).and_then(Vec::pop) {
            line.extend(&part[1..]);
        }
        lines.extend((line.len() >= 2).then_some(line));
    }
    lines
}

fn divided(line: &[Point], scale: Scale) -> Vec<Point> {
    let parts = line.windows(2).flat_map(|ends| {
        let count = (scale.distance(ends[0], ends[1]) / LONGEST_SEGMENT) as u32 + 1;
        (0..count).map(move |part| point_between(ends[0], ends[1], f64::from(part) / f64::from(count)))
    });
    let mut points: Vec<Point> = parts.chain(line.last().copied()).collect();
    points.dedup();
    points
}
