//! Outlines before they are cut: checking, measuring and subdividing their edges.

use super::Ring;
use crate::geodesy::{EnuFrame, LonLat, lon_shift, metres_per_degree};

/// The most points that one step may add to one shape.
const MAX_NEW_POINTS: u32 = 10_000_000;

/// Degrees by which a coordinate may be out of range: published data has such rounding errors.
const OVERSHOOT: f64 = 1e-4;

/// Degrees between two points that differ only by rounding. No real edge is this short.
const SAME_PLACE: f64 = 1e-9;

/// Why a shape cannot be made into polygons.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A coordinate is not a number, or not a longitude or latitude.
    #[error("the point {:?} {:?} is no longitude and latitude; is the spatial reference right?", .0.lon, .0.lat)]
    OffTheMap(LonLat),
    /// Its edges are absurdly long for the parts that they must be divided into.
    #[error("dividing its edges would add more than the limit of {MAX_NEW_POINTS} points")]
    TooManyPoints,
}

/// A north-aligned square around `centre`, with sides of `side` metres.
pub fn square(centre: LonLat, side: f64) -> Result<Ring, ShapeError> {
    let (enu, half) = (EnuFrame::new(on_the_map(centre)?), side / 2.0);
    let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
    Ok(Ring::through(corners.map(|corner| enu.unproject(corner))))
}

/// Divides each edge into the fewest equal parts that are shorter than `longest` metres. Heights are dropped.
///
/// An edge that two rings share gets the same points in both.
pub fn subdivide(ring: &Ring, longest: f64) -> Result<Ring, ShapeError> {
    let places = ring.points.iter().map(|point| on_the_map(point.place)).collect::<Result<Vec<_>, _>>()?;
    let next = places.iter().cycle().skip(1);
    let edges = places.iter().zip(next).map(|(&from, &to)| Edge::of_ring(from, to));
    Ok(Ring { is_hole: ring.is_hole, ..Ring::through(divide(edges, longest)?) })
}

pub(super) fn on_the_map(place: LonLat) -> Result<LonLat, ShapeError> {
    if place.lon.abs() <= 360.0 + OVERSHOOT && place.lat.abs() <= 90.0 + OVERSHOOT {
        Ok(LonLat::new(place.lon, place.lat.clamp(-90.0, 90.0)))
    } else {
        Err(ShapeError::OffTheMap(place))
    }
}

pub(super) fn check_new_points(count: f64) -> Result<(), ShapeError> {
    if count <= f64::from(MAX_NEW_POINTS) { Ok(()) } else { Err(ShapeError::TooManyPoints) }
}

/// The start of each part of each edge, when the parts are shorter than `longest` metres.
pub(super) fn divide(edges: impl Iterator<Item = Edge>, longest: f64) -> Result<Vec<LonLat>, ShapeError> {
    let mut places = Vec::new();
    let mut added = 0.0;
    for edge in edges {
        let cuts = (edge.length() / longest).floor();
        added += cuts;
        check_new_points(added)?;
        places.push(edge.from);
        places.extend((1..=cuts as u32).map(|part| edge.point_after(part.into(), cuts + 1.0)));
    }
    Ok(places)
}

/// A line that is straight in longitude and latitude.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    from: LonLat,
    to: LonLat,
    /// Whole turns to add to the longitude of `to`: not 0 for an edge across 180.
    pub(super) turns: f64,
}

impl Edge {
    /// The edge that takes the short way round the earth.
    pub(super) fn shortest(from: LonLat, to: LonLat) -> Self {
        let span = to.lon - from.lon;
        Self { from, to, turns: if span.abs() > 180.0 { lon_shift(to.lon, from.lon) / 360.0 } else { 0.0 } }
    }

    /// As [`Self::shortest`], but an edge along a whole parallel, as the world's rectangle has, goes all the way round.
    pub(super) fn of_ring(from: LonLat, to: LonLat) -> Self {
        let is_parallel = (to.lon - from.lon).abs() >= 360.0 - SAME_PLACE && (to.lat - from.lat).abs() <= SAME_PLACE;
        if is_parallel { Self { from, to, turns: 0.0 } } else { Self::shortest(from, to) }
    }

    /// Degrees east and north.
    fn span(self) -> [f64; 2] {
        [self.to.lon - self.from.lon + 360.0 * self.turns, self.to.lat - self.from.lat]
    }

    /// Metres east and north, at the scale of latitude `lat`.
    pub(super) fn metres_at(self, lat: f64) -> [f64; 2] {
        let (span, scale) = (self.span(), metres_per_degree(lat));
        [span[0] * scale[0], span[1] * scale[1]]
    }

    pub(super) fn length(self) -> f64 {
        let [east, north] = self.metres_at((self.from.lat + self.to.lat) / 2.0);
        (east * east + north * north).sqrt()
    }

    /// The end of the first `done` of `parts` equal parts. It is the same, to the bit, on the reversed edge.
    fn point_after(self, done: f64, parts: f64) -> LonLat {
        let (start, share) = if (self.from.lon, self.from.lat) < (self.to.lon, self.to.lat) {
            (self.from, done / parts)
        } else {
            (self.to, (done - parts) / parts)
        };
        let [east, north] = self.span();
        let lon = start.lon + east * share;
        LonLat::new(if lon.abs() > 360.0 { lon % 360.0 } else { lon }, start.lat + north * share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_edge_is_divided_alike_in_both_directions() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let mut place = || LonLat::new((359.5 + random.f64()) % 360.0 - 180.0, random.f64());
            let points = subdivide(&Ring::through([place(), place()]), 700.0).unwrap().points;
            assert!(points.len() < 500, "it went the long way round");
            assert!(points[1..].iter().eq(points[1..].iter().rev()));
        }
    }

    #[test]
    fn absurdly_fine_division_is_refused() {
        let ring = Ring::through([LonLat::new(0.0, 0.0), LonLat::new(100.0, 0.0), LonLat::new(0.0, 50.0)]);
        assert_eq!(subdivide(&ring, 0.5), Err(ShapeError::TooManyPoints));
    }
}
