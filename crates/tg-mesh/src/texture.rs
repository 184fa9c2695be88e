//! Texture coordinates, by each method of a polygon file.

use std::f64::consts::TAU;

use tg_core::geodesy::{EnuFrame, Position, Vector, wrap_lon};
use tg_core::polygon::{Frame, Texture};

/// SimGear's radius, which is not quite that of WGS84. Textures must line up with scenery made with it.
const SIMGEAR_RADIUS: f64 = 6_378_138.12;
const METRES_PER_UNIT: f64 = 1000.0;
const UNITS_PER_DEGREE: f64 = TAU * SIMGEAR_RADIUS / 360.0 / METRES_PER_UNIT;

/// Terrain textures repeat within this many units, so a triangle's coordinates may shift by it.
const PERIOD: f64 = 4.0;

/// A vertex in geodetic and in ECEF coordinates, since textures need both and the conversion is slow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex {
    position: Position,
    point: Vector,
}

impl Vertex {
    /// The vertex at `position`.
    pub fn new(position: Position) -> Self {
        Self { position, point: position.to_ecef() }
    }

    /// Its ECEF coordinates.
    pub fn point(&self) -> Vector {
        self.point
    }
}

/// A texture, ready to be laid on triangles.
#[derive(Clone, Debug)]
pub struct Mapping(Method);

#[derive(Clone, Debug)]
enum Method {
    Geographic { units_per_degree_east: f64 },
    Framed { axes: Axes, frame: Frame, clamps: [Option<[f64; 2]>; 2] },
    Cliff { axes: Axes, start_distance: f64 },
}

/// The origin and the directions of a frame, in ECEF.
#[derive(Clone, Debug)]
struct Axes {
    origin: Vector,
    ahead: Vector,
    right: Vector,
}

impl Axes {
    fn new(frame: &Frame) -> Self {
        let enu = EnuFrame::new(frame.reference);
        let (east, north) = libm::sincos(frame.heading.to_radians());
        let origin = frame.reference.at_height(0.0).to_ecef();
        Self { origin, ahead: enu.direction(east, north, 0.0), right: enu.direction(north, -east, 0.0) }
    }

    /// Metres ahead and to the right, measured at height 0 as the frame is.
    fn locate(&self, vertex: &Vertex) -> (f64, f64) {
        let offset = (vertex.point - self.origin) * (SIMGEAR_RADIUS / (SIMGEAR_RADIUS + vertex.position.height));
        (offset.dot(self.ahead), offset.dot(self.right))
    }
}

impl Mapping {
    /// Prepares `texture`.
    pub fn new(texture: &Texture) -> Self {
        let geographic = |lat: f64| Method::Geographic {
            units_per_degree_east: UNITS_PER_DEGREE * libm::cos((lat.floor() + 0.5).to_radians()),
        };
        Self(match *texture {
            Texture::Geographic { centre_lat } => geographic(centre_lat),
            Texture::Framed { frame, clamp_u, clamp_v } => {
                Method::Framed { axes: Axes::new(&frame), frame, clamps: [clamp_u, clamp_v] }
            }
            Texture::Cliff { frame, start_distance } => Method::Cliff { axes: Axes::new(&frame), start_distance },
            _ => geographic(0.0),
        })
    }

    /// u and v at the corners of a triangle. They are finite even where the frame is not.
    pub fn triangle(&self, corners: [&Vertex; 3]) -> [[f32; 2]; 3] {
        let exact = match &self.0 {
            Method::Geographic { units_per_degree_east } => geographic(corners, *units_per_degree_east),
            Method::Framed { axes, frame, clamps } => corners.map(|corner| {
                let (ahead, right) = axes.locate(corner);
                [along(frame.u, right / frame.width, clamps[0]), along(frame.v, ahead / frame.length, clamps[1])]
            }),
            Method::Cliff { axes, start_distance } => corners.map(|corner| {
                [(start_distance + axes.locate(corner).0) / METRES_PER_UNIT, corner.position.height / METRES_PER_UNIT]
            }),
        };
        exact.map(|pair| pair.map(|value| if (value as f32).is_finite() { value as f32 } else { 0.0 }))
    }
}

fn along([start, end]: [f64; 2], fraction: f64, clamp: Option<[f64; 2]>) -> f64 {
    let value = start - (end - start) * fraction;
    clamp.map_or(value, |[low, high]| value.max(low).min(high))
}

/// Shifts the coordinates near to zero, where `f32` is exact enough.
fn geographic(corners: [&Vertex; 3], units_per_degree_east: f64) -> [[f64; 2]; 3] {
    let places = corners.map(|corner| corner.position.place);
    // A triangle of an airport may lie across longitude 180.
    let axes = [
        places.map(|place| wrap_lon(place.lon, places[0].lon) * units_per_degree_east),
        places.map(|place| place.lat * UNITS_PER_DEGREE),
    ];
    let ranges = axes.map(|[a, b, c]| (a.min(b).min(c), a.max(b).max(c)));
    let step = if ranges.iter().any(|(low, high)| high - low > PERIOD) { 1.0 } else { PERIOD };
    let shifts = ranges.map(|(low, _)| (low / step).floor() * step);
    [0, 1, 2].map(|corner| [axes[0][corner] - shifts[0], axes[1][corner] - shifts[1]])
}

#[cfg(test)]
mod tests {
    use tg_core::geodesy::LonLat;

    use super::*;

    fn laid(texture: Texture, places: [(f64, f64); 3]) -> [[f32; 2]; 3] {
        let vertices = places.map(|(lon, lat)| Vertex::new(LonLat::new(lon, lat).at_height(2000.0)));
        Mapping::new(&texture).triangle(vertices.each_ref())
    }

    fn assert_near(found: [[f32; 2]; 3], right: [[f32; 2]; 3]) {
        let mut pairs = found.as_flattened().iter().zip(right.as_flattened());
        assert!(pairs.all(|(found, right)| (found - right).abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn terrain_has_a_unit_to_the_kilometre_less_a_multiple_of_four() {
        // 111.31951 km to the degree, and cos 60.5 = 0.4924236: u = 548.1635 - 548, v = 6679.1706 - 6676.
        let found = laid(Texture::Geographic { centre_lat: 60.0625 }, [(10.0, 60.0), (10.01, 60.0), (10.0, 60.01)]);
        assert_near(found, [[0.1635, 3.1706], [0.7117, 3.1706], [0.1635, 4.2838]]);
    }

    #[test]
    fn a_frame_counts_down_ahead_and_to_the_right() {
        // Facing east on the equator, 0.001 degree is 111.319 m ahead, or 110.574 m to the side.
        let reference = LonLat::new(0.0, 0.0);
        let frame = Frame { reference, width: 200.0, length: 20.0, heading: 90.0, u: [0.0, 1.0], v: [0.0, 1.0] };
        let texture = Texture::Framed { frame, clamp_u: Some([-1.0, 1.0]), clamp_v: None };
        let found = laid(texture, [(0.0, -0.001), (0.001, -0.01), (0.001, 0.0)]);
        assert_near(found, [[-0.5529, 0.0], [-1.0, -5.566], [0.0, -5.566]]);
    }
}
