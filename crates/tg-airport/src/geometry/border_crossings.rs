//! Moving outlines from the local grid to the world grid, so that chopping them to buckets adds no vertex.
//!
//! The terrain meets an airport without a crack only if both have the same vertices. So an outline gets a vertex
//! exactly on the border wherever it crosses from one bucket to another, and touches a border nowhere else.

use rustc_hash::FxHashMap;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, wrap_x};

use super::planar::{Xy, edges, from_grid, subdivided, to_grid};
use super::projection::Projection;

/// Bisection steps: enough to find a border to far less than a step of either grid.
const HALVINGS: usize = 40;

/// An edge that passes a pole crosses half of the 30 borders that meet there.
const MOST_CROSSINGS: usize = 32;

pub(crate) struct BorderCrossings<'a> {
    projection: &'a Projection,
    /// No edge of an outline is longer, in metres.
    longest_edge: f64,
    /// For each crossing on the local grid, its point on the world grid.
    known: FxHashMap<Point, Point>,
}

impl<'a> BorderCrossings<'a> {
    pub(crate) fn new(projection: &'a Projection, longest_edge: f64) -> Self {
        Self { projection, longest_edge, known: FxHashMap::default() }
    }

    /// `ring` on the local grid, subdivided, and with a vertex at each border crossing.
    pub(crate) fn insert_into(&mut self, ring: &[Xy]) -> Vec<Point> {
        let corners = subdivided(ring, self.longest_edge).into_iter().map(|at| from_grid(to_grid(at)));
        let corners: Vec<_> = corners.map(|at| (at, self.bucket(at))).collect();
        let mut points = Vec::with_capacity(corners.len());
        for ((mut from, mut bucket), (to, last)) in edges(&corners) {
            points.push(to_grid(from));
            for _ in 0..MOST_CROSSINGS {
                if bucket == last {
                    break;
                }
                from = self.just_beyond(bucket, from, to);
                self.known.insert(to_grid(from), nearest_in(bucket, self.off_borders(from)));
                points.push(to_grid(from));
                bucket = self.bucket(from);
            }
        }
        points
    }

    /// Where a vertex of an outline is on the world grid.
    pub(crate) fn place(&self, vertex: Point) -> LonLat {
        self.known.get(&vertex).copied().unwrap_or_else(|| self.off_borders(from_grid(vertex))).lon_lat()
    }

    /// The first point from `inside` towards `outside` that is not in `bucket`.
    fn just_beyond(&self, bucket: Bucket, mut inside: Xy, mut outside: Xy) -> Xy {
        for _ in 0..HALVINGS {
            let middle = (inside + outside) / 2.0;
            *(if self.bucket(middle) == bucket { &mut inside } else { &mut outside }) = middle;
        }
        outside
    }

    fn bucket(&self, at: Xy) -> Bucket {
        Bucket::containing(self.off_borders(at).lon_lat())
    }

    /// The nearest point of the world grid, moved one step into its bucket if it is on a border.
    fn off_borders(&self, at: Xy) -> Point {
        let Point { x, y } = Point::nearest(self.projection.place(at));
        let point = Point::new(wrap_x(x, 0), y);
        let [low, high] = Bucket::containing(point.lon_lat()).corners();
        Point::new(point.x.clamp(low.x + 1, high.x - 1), point.y.clamp(low.y + 1, high.y - 1))
    }
}

/// The point of `bucket`, borders included, that is nearest to `point`.
fn nearest_in(bucket: Bucket, point: Point) -> Point {
    let [low, high] = bucket.corners();
    Point::new(wrap_x(point.x, low.x).clamp(low.x, high.x), point.y.clamp(low.y, high.y))
}
