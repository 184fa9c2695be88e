//! The four sides of a tile as one loop, measured anticlockwise from the south-west corner.

use serde::{Deserialize, Serialize};
use tg_core::bucket::Bucket;
use tg_core::lattice::{Point, UNITS_PER_DEGREE, wrap_x};

use super::scale::Scale;

const POLE: i64 = 90 * UNITS_PER_DEGREE;

/// A distance along a perimeter, in grid steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Along(pub(crate) i64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Perimeter {
    pub(crate) bucket: Bucket,
    low: Point,
    high: Point,
}

impl Perimeter {
    pub(crate) fn of(bucket: Bucket) -> Self {
        let [low, high] = bucket.corners();
        Self { bucket, low, high }
    }

    pub(crate) fn scale(&self) -> Scale {
        Scale::of(self.bucket)
    }

    /// Anticlockwise from the south-west.
    pub(crate) fn corners(&self) -> [Point; 4] {
        [self.low, Point::new(self.high.x, self.low.y), self.high, Point::new(self.low.x, self.high.y)]
    }

    fn size(&self) -> (i64, i64) {
        (self.high.x - self.low.x, self.high.y - self.low.y)
    }

    pub(crate) fn length(&self) -> i64 {
        2 * (self.size().0 + self.size().1)
    }

    /// Where `point` is on the loop, if it is on it.
    pub(crate) fn along(&self, point: Point) -> Option<Along> {
        let ((width, height), x, y) = (self.size(), point.x - self.low.x, point.y - self.low.y);
        match (x, y) {
            _ if point.clamped(self.low, self.high) != point => None,
            (_, 0) => Some(x),
            _ if x == width => Some(width + y),
            _ if y == height => Some(2 * width + height - x),
            (0, _) => Some(self.length() - y),
            _ => None,
        }
        .map(Along)
    }

    /// Like [`Self::along`], for a point of any tile: longitudes wrap, and all points at a pole are one.
    pub(crate) fn along_wrapped(&self, point: Point) -> Option<Along> {
        let x = if point.y.abs() == POLE { self.low.x } else { wrap_x(point.x, self.low.x) };
        self.along(Point::new(x, point.y))
    }

    pub(crate) fn point(&self, Along(steps): Along) -> Point {
        let (width, height) = self.size();
        let (out, back) = (steps.min(width + height), (steps - width - height).max(0));
        Point::new(
            self.low.x + out.min(width) - back.min(width),
            self.low.y + (out - width).max(0) - (back - width).max(0),
        )
    }

    pub(crate) fn has_on_one_side(&self, one: Point, other: Point) -> bool {
        [self.low, self.high]
            .iter()
            .any(|side| (one.x == side.x && other.x == side.x) || (one.y == side.y && other.y == side.y))
    }

    /// The point of the loop nearest to a point in or near the tile, by grid steps.
    pub(crate) fn nearest(&self, point: Point) -> Point {
        let Point { x, y } = point.clamped(self.low, self.high);
        let feet = [
            Point::new(x, self.low.y),
            Point::new(self.high.x, y),
            Point::new(x, self.high.y),
            Point::new(self.low.x, y),
        ];
        feet.into_iter().min_by_key(|foot| (foot.x - x).abs() + (foot.y - y).abs()).unwrap_or(point)
    }

    /// A coarse lattice over the tile, sides included, which makes flat ground follow the curve of the earth.
    pub(crate) fn lattice(&self) -> impl Iterator<Item = Point> {
        const CELLS: i64 = 8;
        let (width, height) = self.size();
        (0..=CELLS).flat_map(move |x| {
            (0..=CELLS).map(move |y| Point::new(self.low.x + width * x / CELLS, self.low.y + height * y / CELLS))
        })
    }

    /// The tiles that touch this one, and itself, by rising index. All tiles around a pole touch there.
    pub(crate) fn neighbourhood(&self) -> Vec<Bucket> {
        let mut buckets = self.bucket.neighbours();
        buckets.push(self.bucket);
        if self.low.y == -POLE || self.high.y == POLE {
            buckets.extend(Bucket::covering(tg_core::bucket::Bounds {
                west: -180.0,
                east: 180.0,
                ..self.bucket.bounds()
            }));
        }
        buckets.sort_unstable();
        buckets.dedup();
        buckets
    }

    /// The items before and after `along` in a list sorted by it, and how far from the first to the second it lies.
    /// An item exactly at `along` counts as the one before.
    pub(crate) fn between<'a, T>(
        &self,
        items: &'a [T],
        along: Along,
        place: impl Fn(&T) -> Along,
    ) -> Option<(&'a T, &'a T, f64)> {
        let next = items.partition_point(|item| place(item) <= along);
        let (before, after) = (items[..next].last().or(items.last())?, items.get(next).or(items.first())?);
        let from_before = |to: Along| (to.0 - place(before).0).rem_euclid(self.length()) as f64;
        Some((before, after, from_before(along) / from_before(place(after)).max(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use tg_core::geodesy::LonLat;

    use super::*;

    #[test]
    fn every_place_on_the_loop_is_found_again() {
        let perimeter = Perimeter::of(Bucket::containing(LonLat::new(179.9, 50.0)));
        let mut random = fastrand::Rng::with_seed(9);
        for along in (0..2000).map(|_| Along(random.i64(0..perimeter.length()))) {
            let point = perimeter.point(along);
            assert_eq!(perimeter.along(point), Some(along));
            assert_eq!(perimeter.along_wrapped(Point::new(point.x - 360 * UNITS_PER_DEGREE, point.y)), Some(along));
        }
        let corners = perimeter.corners().map(|corner| perimeter.along(corner).unwrap().0 / 12_500_000);
        assert_eq!(corners, [0, 2, 3, 5]);
    }
}
