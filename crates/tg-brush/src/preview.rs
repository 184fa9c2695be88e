//! A shaded picture of a surface, drawn in software.

mod framebuffer;

use std::path::Path;

use tg_core::{FileError, files};

use crate::geometry::{Bounds, Point, Prism, cross, dot, minus, normal};
use crate::mesh::{Terrain, edges};
use crate::settings::Plane;
use framebuffer::{Colour, Framebuffer};

const SIZE: [usize; 2] = [640, 440];
const MARGIN: f64 = 12.0;

const BACKGROUND: Colour = [240, 243, 247];
const LOW_GROUND: Colour = [92, 158, 84];
const HIGH_GROUND: Colour = [244, 230, 176];
const STEEP_GROUND: Colour = [176, 164, 156];
const SIDES: Colour = [214, 180, 148];

/// The share of ambient light.
const AMBIENT: f64 = 0.3;

/// How far the light is tilted from the surface's normal, in view space: right, up and nearer.
const LIGHT_TILT: [f64; 3] = [1.0, -0.25, -0.1];

impl Terrain {
    /// Writes a PNG picture of the surface, as seen from the side that it faces.
    pub fn write_preview(&self, path: &Path) -> Result<(), FileError> {
        let faces = self.coloured_faces();
        let camera = Camera::framing(self.settings.plane, faces.iter().flat_map(|&(corners, _)| corners));
        let mut framebuffer = Framebuffer::new(SIZE, BACKGROUND);
        for (corners, colour) in faces {
            let light = AMBIENT + (1.0 - AMBIENT) * camera.light_on(corners);
            framebuffer.fill(corners.map(|corner| camera.project(corner)), mix([0; 3], colour, light));
        }
        files::write(path, &framebuffer.to_png().map_err(|error| FileError::write(path, error.into()))?)
    }

    /// The triangles of the surface and of its four sides, in the world.
    fn coloured_faces(&self) -> Vec<([Point; 3], Colour)> {
        let Bounds { min: [.., back], max: [.., front] } = self.heights.bounds();
        let mut faces = Vec::new();
        for &triangle in &self.triangles {
            let corners = self.corners(triangle);
            let height = corners.iter().map(|corner| f64::from(corner[2] - back)).sum::<f64>() / 3.0;
            let gentle = mix(LOW_GROUND, HIGH_GROUND, height / f64::from(front - back));
            faces.push((corners, if self.is_steep(corners) { STEEP_GROUND } else { gentle }));
            for edge in edges(triangle).into_iter().filter(|&[a, b, _]| self.heights.is_on_border(a, b)) {
                let Prism { front, back } = Prism::down_to(self.corners(edge), back);
                faces.extend([([front[0], front[1], back[0]], SIDES), ([front[1], back[1], back[0]], SIDES)]);
            }
        }
        faces.iter_mut().for_each(|(corners, _)| *corners = corners.map(|corner| self.settings.plane.to_world(corner)));
        faces
    }
}

fn mix(from: Colour, to: Colour, part: f64) -> Colour {
    [0, 1, 2].map(|channel| (f64::from(from[channel]) * (1.0 - part) + f64::from(to[channel]) * part) as u8)
}

/// An orthographic camera.
struct Camera {
    /// Right, up and nearer.
    axes: [[f64; 3]; 3],
    /// Towards the light, along those axes.
    light: [f64; 3],
    centre: [f64; 3],
    pixels_per_unit: f64,
}

impl Camera {
    fn framing(plane: Plane, points: impl Iterator<Item = Point>) -> Self {
        let (azimuth, elevation) = match plane.heading() {
            Some(heading) => (heading + 30, 20),
            None => (245, 32 * plane.sign()),
        };
        let [(north, east), (up, level)] =
            [azimuth, elevation].map(|angle| libm::sincos(f64::from(angle).to_radians()));
        let (right, nearer) = ([-north, east, 0.0], [east * level, north * level, up]);
        let axes = [right, cross(nearer, right), nearer];
        let light = minus(axes.map(|axis| dot(axis, plane.to_world([0, 0, 1]).map(f64::from))), LIGHT_TILT);
        let mut camera = Self { axes, light, centre: [0.0; 3], pixels_per_unit: 1.0 };

        let (mut low, mut high) = ([f64::MAX; 3], [f64::MIN; 3]);
        for seen in points.map(|point| camera.rotate(point.map(f64::from))) {
            (low, high) =
                ([0, 1, 2].map(|axis| low[axis].min(seen[axis])), [0, 1, 2].map(|axis| high[axis].max(seen[axis])));
        }
        let fit = |axis: usize| (SIZE[axis] as f64 - 2.0 * MARGIN) / (high[axis] - low[axis]);
        camera.pixels_per_unit = fit(0).min(fit(1));
        camera.centre = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
        camera
    }

    fn rotate(&self, vector: [f64; 3]) -> [f64; 3] {
        self.axes.map(|axis| dot(axis, vector))
    }

    /// The column and row in the picture, and the depth.
    fn project(&self, point: Point) -> [f64; 3] {
        let [right, up, depth] =
            minus(self.rotate(point.map(f64::from)), self.centre).map(|at| at * self.pixels_per_unit);
        [SIZE[0] as f64 / 2.0 + right, SIZE[1] as f64 / 2.0 - up, depth]
    }

    /// The Lambert shading of the visible side of a face, from 0 to 1.
    fn light_on(&self, corners: [Point; 3]) -> f64 {
        let facing = self.rotate(normal(corners));
        let lengths = (dot(facing, facing) * dot(self.light, self.light)).sqrt();
        (facing[2].signum() * dot(facing, self.light) / lengths).max(0.0)
    }
}
