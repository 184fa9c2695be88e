//! From the earth to the picture's samples, and back.

use tg_core::geodesy::{EnuFrame, Position, Vector};

use crate::render::camera::Camera;
use crate::render::coverage::Pixel;

/// Metres in front of the eye at which triangles are cut off.
pub(super) const NEAR: f64 = 0.1;

const EARTH_RADIUS: f64 = 6_371_000.0;

/// Eye coordinates are metres to the right (x), down (y) and ahead (z).
#[derive(Clone)]
pub(super) struct Projection {
    eye: Vector,
    height: f64,
    /// East, north and up at the eye.
    local: [Vector; 3],
    /// Right, down and ahead.
    axes: [Vector; 3],
    centre: Pixel,
    /// The distance from the eye to the picture, in samples.
    pub(super) focal_length: f64,
}

impl Projection {
    pub(super) fn new(eye: Position, camera: &Camera, size: [usize; 2]) -> Self {
        let enu = EnuFrame::new(eye.place);
        let (sin_heading, cos_heading) = libm::sincos(camera.heading.to_radians());
        let (sin_pitch, cos_pitch) = libm::sincos(camera.pitch.to_radians());
        let ahead = enu.direction(sin_heading * cos_pitch, cos_heading * cos_pitch, sin_pitch);
        let right = enu.direction(cos_heading, -sin_heading, 0.0);
        let centre = size.map(|samples| samples as f64 / 2.0);
        Self {
            eye: eye.to_ecef(),
            height: eye.height,
            local: [enu.direction(1.0, 0.0, 0.0), enu.direction(0.0, 1.0, 0.0), enu.direction(0.0, 0.0, 1.0)],
            axes: [right, ahead.cross(right), ahead],
            centre,
            focal_length: centre[0] / libm::tan(camera.field_of_view.to_radians() / 2.0),
        }
    }

    /// The eye coordinates of an ECEF point.
    pub(super) fn seen(&self, point: Vector) -> Vector {
        let [x, y, z] = self.axes.map(|axis| axis.dot(point - self.eye));
        Vector::new(x, y, z)
    }

    /// Where a point in eye coordinates falls. It must lie ahead.
    pub(super) fn pixel(&self, point: Vector) -> Pixel {
        let scale = self.focal_length / point.z;
        [self.centre[0] + point.x * scale, self.centre[1] + point.y * scale]
    }

    /// The point in eye coordinates that falls on `pixel` and is one metre ahead.
    pub(super) fn ray(&self, [x, y]: Pixel) -> Vector {
        Vector::new((x - self.centre[0]) / self.focal_length, (y - self.centre[1]) / self.focal_length, 1.0)
    }

    /// The parts of an ECEF direction to the east, to the north and up.
    pub(super) fn local(&self, direction: Vector) -> [f64; 3] {
        self.local.map(|axis| axis.dot(direction))
    }

    /// Whether any of a ball around an ECEF point may be in the picture.
    pub(super) fn shows(&self, centre: Vector, radius: f64) -> bool {
        let point = self.seen(centre);
        [(point.x, self.centre[0]), (point.y, self.centre[1])].into_iter().all(|(aside, half)| {
            let slope = half / self.focal_length;
            aside.abs() - slope * point.z <= radius * libm::hypot(1.0, slope)
        })
    }

    /// The sine of a ray's angle above the horizontal.
    pub(super) fn rise(&self, ray: Vector) -> f64 {
        let [x, y, z] = self.axes.map(|axis| axis.dot(self.local[2]));
        ray.unit().dot(Vector::new(x, y, z))
    }

    /// The metres after which a ray with this [`rise`](Self::rise) meets sea level, if it does.
    pub(super) fn distance_to_sea(&self, rise: f64) -> Option<f64> {
        let height = self.height.max(1.0);
        let to_closest = -rise * (EARTH_RADIUS + height);
        let square = to_closest * to_closest - height * (2.0 * EARTH_RADIUS + height);
        (rise < 0.0 && square >= 0.0).then(|| to_closest - square.sqrt())
    }
}
