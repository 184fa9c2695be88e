//! Cutting a polygon to the buckets that it covers.

use std::collections::BTreeMap;

use super::file::{MAX_POINTS, MAX_RINGS};
use super::outline::{Edge, ShapeError, check_new_points, on_the_map};
use super::repair::repair;
use super::slice::{Axis, Rings, slice};
use super::{Polygon, Ring, Texture};
use crate::bucket::Bucket;
use crate::lattice::{Point, UNITS_PER_DEGREE};

pub(super) const ROW_HEIGHT: i64 = UNITS_PER_DEGREE / 8;
const FULL_TURN: i64 = 360 * UNITS_PER_DEGREE;
const POLE: i64 = 90 * UNITS_PER_DEGREE;

/// Cuts `polygon` into its part in each bucket, row by row from the south.
///
/// - The rings are read by the even-odd rule, whatever their direction and flags, and may cross. Those of a part do
///   not cross: each anticlockwise outline is followed by its clockwise holes.
/// - Every point of a part is on the world grid, at height 0. A cut lies exactly on the border, and depends on nothing
///   but the edge's two ends: both buckets get the same point, and so does any polygon that shares the edge.
/// - An edge takes the short way round the earth, unless it runs along a whole parallel. A ring that circles the earth
///   encloses the nearer pole.
/// - A part with more points or rings than a file may hold comes as several.
///
/// ```
/// use tg_core::geodesy::LonLat;
/// use tg_core::polygon::{Polygon, Texture, chop, square};
///
/// // A square of 1 km around the corner of four buckets.
/// let lake = Polygon::new("Lake".into(), vec![square(LonLat::new(10.0, 12.0), 1000.0)?], Texture::GEOGRAPHIC);
/// assert_eq!(chop(&lake)?.count(), 4);
/// # Ok::<(), tg_core::polygon::ShapeError>(())
/// ```
pub fn chop(polygon: &Polygon) -> Result<impl Iterator<Item = (Bucket, Polygon)>, ShapeError> {
    let rings = polygon.rings.iter().map(unrolled).collect::<Result<Rings, _>>()?;
    check_new_points(rings.iter().map(|ring| likely_cuts(ring)).sum())?;
    let (whole, rows) = match sole_bucket(&rings) {
        Some(bucket) => (Some((bucket, rings)), BTreeMap::new()),
        None => (None, slice(rings, Axis::Y, ROW_HEIGHT)),
    };
    let cells = whole.into_iter().chain(rows.into_iter().flat_map(|(row, rings)| slice_row(row, rings)));
    Ok(cells.flat_map(move |(bucket, rings)| {
        within_limits(rings, bucket).into_iter().map(move |rings| (bucket, part_of(polygon, bucket, rings)))
    }))
}

/// The bucket of a single ring that touches no border, as most do.
fn sole_bucket(rings: &Rings) -> Option<Bucket> {
    let [ring] = &rings[..] else { return None };
    let bucket = Bucket::containing(ring.get(2)?.lon_lat());
    let [low, high] = bucket.corners();
    ring.iter().all(|at| low.x < at.x && at.x < high.x && low.y < at.y && at.y < high.y).then_some(bucket)
}

/// The ring on the world grid, with longitudes that run on past 180 instead of jumping.
fn unrolled(ring: &Ring) -> Result<Vec<Point>, ShapeError> {
    let mut points = Vec::with_capacity(ring.points.len());
    let mut shift = 0;
    for (from, to) in ring.points.iter().zip(ring.points.iter().cycle().skip(1)) {
        let point = Point::nearest(on_the_map(from.place)?);
        points.push(Point::new(point.x + shift, point.y));
        shift += Edge::of_ring(from.place, on_the_map(to.place)?).turns as i64 * FULL_TURN;
    }
    if shift != 0 {
        let start = points[0];
        let pole = if points.iter().map(|point| point.y).sum::<i64>() < 0 { -POLE } else { POLE };
        let end = start.x + shift;
        points.extend([Point::new(end, start.y), Point::new(end, pole), Point::new(start.x, pole)]);
    }
    Ok(points)
}

fn likely_cuts(ring: &[Point]) -> f64 {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    edges.map(|(from, to)| ((to.x - from.x).abs() + (to.y - from.y).abs()) as f64).sum::<f64>() / ROW_HEIGHT as f64
}

/// The rings in each bucket of a row, moved back to longitudes from -180 to 180.
fn slice_row(row: i64, rings: Rings) -> BTreeMap<Bucket, Rings> {
    let bucket_at = |x: i64| Bucket::containing(Point::new(x, row * ROW_HEIGHT).lon_lat());
    let [low, high] = bucket_at(0).corners();
    let width = high.x - low.x;
    let mut cells = BTreeMap::<Bucket, Rings>::new();
    for (column, mut rings) in slice(rings, Axis::X, width) {
        let bucket = bucket_at(column * width);
        let shift = bucket.corners()[0].x - column * width;
        rings.iter_mut().flatten().for_each(|point| point.x += shift);
        cells.entry(bucket).or_default().append(&mut rings);
    }
    cells
}

/// The repaired rings of each part. An area that is too intricate for one polygon is halved until its halves are not.
fn within_limits(rings: Rings, bucket: Bucket) -> Vec<Vec<Ring>> {
    let [low, high] = bucket.corners();
    let centre = Point::new((low.x + high.x) / 2, (low.y + high.y) / 2);
    let mut parts = Vec::with_capacity(1);
    let (mut whole, mut pending) = (Some((rings, high.x - low.x)), Vec::new());
    while let Some((rings, width)) = whole.take().or_else(|| pending.pop()) {
        let repaired = repair(&rings, centre);
        let fits = repaired.len() <= MAX_RINGS && repaired.iter().all(|ring| ring.points.len() <= MAX_POINTS);
        if !fits && width > 1 {
            pending.extend(slice(rings, Axis::X, width / 2).into_values().map(|half| (half, width / 2)));
        } else if !repaired.is_empty() {
            parts.push(repaired);
        }
    }
    parts
}

fn part_of(whole: &Polygon, bucket: Bucket, rings: Vec<Ring>) -> Polygon {
    let texture = match whole.texture {
        Texture::Geographic { .. } => Texture::Geographic { centre_lat: bucket.centre().lat },
        other => other,
    };
    Polygon { source: whole.source.clone(), ..Polygon::new(whole.area_type.clone(), rings, texture) }
}

#[cfg(test)]
mod tests;
