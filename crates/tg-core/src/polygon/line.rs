//! Cutting an open line to the buckets that it passes.

use super::chop::ROW_HEIGHT;
use super::file::MAX_POINTS;
use super::outline::{Edge, ShapeError, check_new_points, divide, on_the_map};
use super::slice::{Axis, cuts};
use super::{Polygon, Ring, Texture};
use crate::bucket::Bucket;
use crate::geodesy::LonLat;
use crate::lattice::{Point, wrap_x};

/// The parts of a cliff line in each bucket, as a `.cliffs` file holds them: polygons with one ring, which is open.
///
/// A part ends exactly where the next one starts. Segments over `longest` metres are divided.
///
/// ```
/// use tg_core::geodesy::LonLat;
///
/// let parts = tg_core::polygon::chop_cliff(&[LonLat::new(10.1, 12.0), LonLat::new(10.15, 12.1)], None)?;
/// assert_eq!(parts[1].1.rings[0].points[0].place, LonLat::new(10.125, 12.05));
/// # Ok::<(), tg_core::polygon::ShapeError>(())
/// ```
pub fn chop_cliff(line: &[LonLat], longest: Option<f64>) -> Result<Vec<(Bucket, Polygon)>, ShapeError> {
    let line = line.iter().map(|&place| on_the_map(place)).collect::<Result<Vec<_>, _>>()?;
    let edges = line.windows(2).map(|ends| Edge::shortest(ends[0], ends[1]));
    let mut places = divide(edges, longest.unwrap_or(f64::INFINITY))?;
    places.extend(line.last());
    let (mut parts, mut count) = (Vec::<(Bucket, Vec<Point>)>::new(), 0);
    for ends in places.windows(2) {
        for (bucket, [from, to]) in pieces([ends[0], ends[1]].map(Point::nearest)) {
            match parts.last_mut() {
                Some((last, points)) if *last == bucket && points.len() < MAX_POINTS => points.push(to),
                _ => parts.push((bucket, vec![from, to])),
            }
            count += 1;
        }
        check_new_points(f64::from(count))?;
    }
    let stored = |(bucket, points): (Bucket, Vec<Point>)| {
        let ring = Ring::through(points.into_iter().map(Point::lon_lat));
        (bucket, Polygon::new("Cliffs".into(), vec![ring], Texture::Geographic { centre_lat: bucket.centre().lat }))
    };
    Ok(parts.into_iter().map(stored).collect())
}

/// The pieces of a segment, in its order, with longitudes from -180 to 180.
fn pieces([from, to]: [Point; 2]) -> impl Iterator<Item = (Bucket, [Point; 2])> {
    let bucket_of = |[from, to]: [Point; 2]| {
        Bucket::containing(Point::new((from.x + to.x).div_euclid(2), (from.y + to.y).div_euclid(2)).lon_lat())
    };
    let in_rows = split([from, Point::new(wrap_x(to.x, from.x), to.y)], Axis::Y, ROW_HEIGHT);
    let in_buckets = in_rows.into_iter().flat_map(move |piece| {
        let [low, high] = bucket_of(piece).corners();
        split(piece, Axis::X, high.x - low.x)
    });
    in_buckets.filter(|[from, to]| from != to).map(move |piece| {
        let (bucket, west) = (bucket_of(piece), bucket_of(piece).corners()[0].x);
        (bucket, piece.map(|end| Point::new(wrap_x(end.x, west), end.y)))
    })
}

fn split([from, to]: [Point; 2], axis: Axis, step: i64) -> Vec<[Point; 2]> {
    let mut points = vec![from];
    cuts([from, to].map(|end| axis.first(end)), step, |cut| points.push(axis.first(cut)));
    points.push(to);
    points.windows(2).map(|ends| [ends[0], ends[1]]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geodesy::wrap_lon;

    #[test]
    fn the_parts_lie_in_their_buckets_and_add_up_to_the_line() {
        let mut random = fastrand::Rng::with_seed(17);
        let length = |places: &[LonLat]| -> f64 {
            let span = |ends: &[LonLat]| (wrap_lon(ends[1].lon - ends[0].lon, 0.0)).hypot(ends[1].lat - ends[0].lat);
            places.windows(2).map(span).sum()
        };
        // Across longitude 180, and across the latitude where buckets get wider. Many points lie on borders.
        for _ in 0..300 {
            let mut degrees = |first: f64| first + f64::from(random.u8(..32)) / 32.0;
            let line: Vec<_> = (0..4).map(|_| LonLat::new(wrap_lon(degrees(179.5), 0.0), degrees(21.5))).collect();
            let mut total = 0.0;
            for (bucket, part) in chop_cliff(&line, random.bool().then_some(9000.0)).unwrap() {
                let places: Vec<_> = part.rings[0].points.iter().map(|point| point.place).collect();
                let [low, high] = bucket.corners();
                assert!(places.iter().map(|&place| Point::nearest(place)).all(|at| at.clamped(low, high) == at));
                total += length(&places);
            }
            assert!((total - length(&line)).abs() < 1e-6, "{line:?}");
        }
    }
}
