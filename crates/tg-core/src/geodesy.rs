//! Positions on the WGS84 ellipsoid: geodetic, ECEF (earth-centred, earth-fixed) and ENU (east, north, up).
//!
//! Trigonometry comes from the `libm` crate, not the system, so that files are the same on every machine.

use std::ops::{Add, AddAssign, Mul, Sub};

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const POLAR_RADIUS: f64 = EQUATORIAL_RADIUS * (1.0 - FLATTENING);
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

/// A place on the map, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LonLat {
    /// Degrees east.
    pub lon: f64,
    /// Degrees north.
    pub lat: f64,
}

impl LonLat {
    /// The place at this longitude and latitude.
    pub const fn new(lon: f64, lat: f64) -> Self {
        Self { lon, lat }
    }

    /// This place, `height` metres above the ellipsoid.
    pub const fn at_height(self, height: f64) -> Position {
        Position { place: self, height }
    }
}

/// A place and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// Where it is on the map.
    pub place: LonLat,
    /// Metres above the ellipsoid.
    pub height: f64,
}

impl Position {
    /// ECEF coordinates, in metres.
    ///
    /// ```
    /// use tg_core::geodesy::{LonLat, Position};
    ///
    /// let ecef = LonLat::new(0.0, 0.0).at_height(100.0).to_ecef();
    /// assert_eq!(ecef.x, 6_378_237.0);
    /// assert!((Position::from_ecef(ecef).height - 100.0).abs() < 1e-6);
    /// ```
    pub fn to_ecef(self) -> Vector {
        let (sin_lon, cos_lon) = libm::sincos(self.place.lon.to_radians());
        let (sin_lat, cos_lat) = libm::sincos(self.place.lat.to_radians());
        let radius = prime_vertical_radius(sin_lat);
        let from_axis = (radius + self.height) * cos_lat;
        let z = (radius * (1.0 - ECCENTRICITY_SQUARED) + self.height) * sin_lat;
        Vector::new(from_axis * cos_lon, from_axis * sin_lon, z)
    }

    /// The position of ECEF coordinates, by Bowring's formula: good to a micrometre near the ground.
    pub fn from_ecef(point: Vector) -> Self {
        let from_axis = (point.x * point.x + point.y * point.y).sqrt();
        let reduced = Vector::new(from_axis * POLAR_RADIUS, 0.0, point.z * EQUATORIAL_RADIUS).unit();
        let focal = EQUATORIAL_RADIUS * EQUATORIAL_RADIUS * ECCENTRICITY_SQUARED;
        let cube = |value: f64| value * value * value;
        let up = Vector::new(
            from_axis - focal / EQUATORIAL_RADIUS * cube(reduced.x),
            0.0,
            point.z + focal / POLAR_RADIUS * cube(reduced.z),
        )
        .unit();
        let height = from_axis * up.x + point.z * up.z - EQUATORIAL_RADIUS.powi(2) / prime_vertical_radius(up.z);
        LonLat::new(libm::atan2(point.y, point.x).to_degrees(), libm::atan2(up.z, up.x).to_degrees()).at_height(height)
    }

    /// Another name for [`to_ecef`](Self::to_ecef).
    pub fn to_cartesian(self) -> Vector {
        self.to_ecef()
    }

    /// Another name for [`from_ecef`](Self::from_ecef).
    pub fn from_cartesian(point: Vector) -> Self {
        Self::from_ecef(point)
    }
}

/// `lon` plus the whole turns that bring it within 180 degrees of `near`.
///
/// ```
/// use tg_core::geodesy::wrap_lon;
///
/// assert_eq!(wrap_lon(350.0, 0.0), -10.0);
/// assert_eq!(wrap_lon(-179.0, 178.0), 181.0);
/// ```
pub fn wrap_lon(lon: f64, near: f64) -> f64 {
    lon + lon_shift(lon, near)
}

/// What [`wrap_lon`] adds: a multiple of 360 degrees.
pub fn lon_shift(lon: f64, near: f64) -> f64 {
    // Rounding is a library call, and is nearly never needed.
    if (near - lon).abs() < 180.0 { 0.0 } else { ((near - lon) / 360.0).round() * 360.0 }
}

fn prime_vertical_radius(sin_lat: f64) -> f64 {
    EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt()
}

/// Metres in a degree to the east and in a degree to the north, at latitude `lat`.
pub fn metres_per_degree(lat: f64) -> [f64; 2] {
    let (sin_lat, cos_lat) = libm::sincos(lat.to_radians());
    let across = prime_vertical_radius(sin_lat);
    let along = across * (1.0 - ECCENTRICITY_SQUARED) / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat);
    [across.to_radians() * cos_lat, along.to_radians()]
}

/// A point or direction in space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    /// In ECEF, towards longitude 0 on the equator.
    pub x: f64,
    /// Towards longitude 90 east.
    pub y: f64,
    /// Towards the north pole.
    pub z: f64,
}

impl Vector {
    /// The vector with these components.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The vector product.
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The Euclidean length.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1. The zero vector stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { self }
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// Local east, north and up axes: the plane tangent to the ellipsoid at one place. It works at the poles and across
/// longitude 180.
///
/// Distances from the origin come out 4 mm short at 10 km.
///
/// ```
/// use tg_core::geodesy::{EnuFrame, LonLat};
///
/// let enu = EnuFrame::new(LonLat::new(10.0, 45.0));
/// let [east, north] = enu.project(LonLat::new(10.0, 45.001).at_height(0.0).to_ecef());
/// assert_eq!([east.round(), north.round()], [0.0, 111.0]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EnuFrame {
    origin: Vector,
    east: Vector,
    north: Vector,
    up: Vector,
}

pub use EnuFrame as TangentPlane;

impl EnuFrame {
    /// The frame at `place`, at height 0.
    pub fn new(place: LonLat) -> Self {
        let (sin_lon, cos_lon) = libm::sincos(place.lon.to_radians());
        let (sin_lat, cos_lat) = libm::sincos(place.lat.to_radians());
        let up = Vector::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat);
        let east = Vector::new(-sin_lon, cos_lon, 0.0);
        let radius = prime_vertical_radius(sin_lat);
        let origin = Vector::new(up.x, up.y, up.z * (1.0 - ECCENTRICITY_SQUARED)) * radius;
        Self { origin, east, north: up.cross(east), up }
    }

    /// The ECEF direction with these components to the east, to the north and up.
    pub fn direction(&self, east: f64, north: f64, up: f64) -> Vector {
        self.east * east + self.north * north + self.up * up
    }

    /// Metres east and north of the origin, of an ECEF point seen from above.
    pub fn project(&self, point: Vector) -> [f64; 2] {
        let offset = point - self.origin;
        [offset.dot(self.east), offset.dot(self.north)]
    }

    /// The place whose point at height 0 projects to `[east, north]`.
    pub fn unproject(&self, [east, north]: [f64; 2]) -> LonLat {
        // Scaling z makes the ellipsoid a sphere, so the vertical through the point meets it at the root of a quadratic.
        let stretched = |vector: Vector| Vector { z: vector.z / (1.0 - FLATTENING), ..vector };
        let start = self.origin + self.direction(east, north, 0.0);
        let (from, along) = (stretched(start), stretched(self.up));
        let (half_linear, constant) = (from.dot(along), from.dot(from) - EQUATORIAL_RADIUS * EQUATORIAL_RADIUS);
        let root = (half_linear * half_linear - along.dot(along) * constant).max(0.0).sqrt();
        let point = start - self.up * (constant / (half_linear + root));
        let from_axis = (point.x * point.x + point.y * point.y).sqrt();
        let lat = libm::atan2(point.z, from_axis * (1.0 - ECCENTRICITY_SQUARED));
        LonLat::new(libm::atan2(point.y, point.x).to_degrees(), lat.to_degrees())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axes_have_the_published_lengths() {
        assert_eq!(LonLat::new(0.0, 0.0).at_height(10.0).to_ecef(), Vector::new(6_378_147.0, 0.0, 0.0));
        assert!((LonLat::new(0.0, 90.0).at_height(0.0).to_ecef().z - 6_356_752.314_2).abs() < 1e-4);
        let [east, north] = metres_per_degree(45.0);
        assert!((east - 78_846.84).abs() < 0.01 && (north - 111_131.78).abs() < 0.01, "{east} {north}");
    }

    #[test]
    fn conversions_come_back_to_where_they_started() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let lat = if round == 0 { -90.0 } else { random.f64() * 180.0 - 90.0 };
            let position = LonLat::new(random.f64() * 360.0 - 180.0, lat).at_height(random.f64() * 9500.0 - 500.0);
            let point = position.to_ecef();
            assert!((Position::from_ecef(point).to_ecef() - point).length() < 1e-5);

            let enu = EnuFrame::new(position.place);
            let offset = [random.f64() * 4e4 - 2e4, random.f64() * 4e4 - 2e4];
            let back = enu.project(enu.unproject(offset).at_height(0.0).to_ecef());
            assert!((back[0] - offset[0]).hypot(back[1] - offset[1]) < 1e-6);
        }
    }
}
