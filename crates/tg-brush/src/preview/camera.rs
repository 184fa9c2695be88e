//! An orthographic camera that frames what it is shown.

use crate::Error;
use crate::geometry::{Vector, cross, dot, minus};
use crate::settings::Plane;

pub(super) const SIZE: [usize; 2] = [640, 440];
const MARGIN: f64 = 12.0;

/// How far the light is tilted from its given direction, in view space: right, up and nearer.
const LIGHT_TILT: Vector = [1.0, -0.25, -0.1];

/// The direction from which a preview is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    azimuth: f64,
    elevation: f64,
}

impl View {
    /// Low enough to look between a ground and its ceiling.
    pub(super) const UNDER_A_CEILING: Self = Self { azimuth: 245.0, elevation: 6.0 };

    /// In degrees: `azimuth` anticlockwise from +X, from -360 to 360, and `elevation` above the horizon, from -90 to 90.
    pub fn new(azimuth: f64, elevation: f64) -> Result<Self, Error> {
        if azimuth.abs() <= 360.0 && elevation.abs() <= 90.0 {
            Ok(Self { azimuth, elevation })
        } else {
            Err(Error::settings("the azimuth must be from -360 to 360, and the elevation from -90 to 90"))
        }
    }

    /// From the side that a surface faces.
    pub(super) fn of(plane: Plane) -> Self {
        let (azimuth, elevation) = plane.heading().map_or((245, 32 * plane.sign()), |heading| (heading + 30, 20));
        Self { azimuth: azimuth.into(), elevation: elevation.into() }
    }

    /// Towards the viewer.
    pub(super) fn direction(self) -> Vector {
        self.axes()[2]
    }

    /// Right, up and nearer.
    fn axes(self) -> [Vector; 3] {
        let [(north, east), (up, level)] = [self.azimuth, self.elevation].map(|angle| libm::sincos(angle.to_radians()));
        let (right, nearer) = ([-north, east, 0.0], [east * level, north * level, up]);
        [right, cross(nearer, right), nearer]
    }
}

pub(super) struct Camera {
    axes: [Vector; 3],
    /// Towards the light, along those axes.
    light: Vector,
    centre: Vector,
    pixels_per_unit: f64,
}

impl Camera {
    pub(super) fn framing(view: View, towards_light: Vector, points: impl Iterator<Item = Vector>) -> Self {
        let axes = view.axes();
        let light = minus(axes.map(|axis| dot(axis, towards_light)), LIGHT_TILT);
        let mut camera = Self { axes, light, centre: [0.0; 3], pixels_per_unit: 1.0 };

        let (mut low, mut high) = ([f64::MAX; 3], [f64::MIN; 3]);
        for seen in points.map(|point| camera.rotate(point)) {
            (low, high) =
                ([0, 1, 2].map(|axis| low[axis].min(seen[axis])), [0, 1, 2].map(|axis| high[axis].max(seen[axis])));
        }
        let fit = |axis: usize| (SIZE[axis] as f64 - 2.0 * MARGIN) / (high[axis] - low[axis]);
        camera.pixels_per_unit = fit(0).min(fit(1));
        camera.centre = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
        camera
    }

    fn rotate(&self, vector: Vector) -> Vector {
        self.axes.map(|axis| dot(axis, vector))
    }

    /// The column and row in the picture, and the depth.
    pub(super) fn project(&self, point: Vector) -> Vector {
        let [right, up, depth] = minus(self.rotate(point), self.centre).map(|at| at * self.pixels_per_unit);
        [SIZE[0] as f64 / 2.0 + right, SIZE[1] as f64 / 2.0 - up, depth]
    }

    /// The Lambert shading of the visible side of a face, from 0 to 1.
    pub(super) fn light_on(&self, [a, b, c]: [Vector; 3]) -> f64 {
        let facing = self.rotate(cross(minus(b, a), minus(c, a)));
        let lengths = (dot(facing, facing) * dot(self.light, self.light)).sqrt();
        (facing[2].signum() * dot(facing, self.light) / lengths).max(0.0)
    }
}
