//! Drawing triangles, paint and lights.

use std::ops::{Add, Mul};

use tg_core::geodesy::EnuFrame;
use tg_mesh::btg::Corner;
use tg_mesh::check::is_paint;

use super::Painter;
use super::coverage::Pixel;
use super::markings::{MARKING, Markings};
use crate::extent::centre_of;
use crate::model::Model;
use crate::palette::{look_at_height, look_of};

/// The radius of a light's glow, in metres.
const LIGHT_RADIUS: f64 = 2.0;

impl Painter {
    pub(super) fn draw_model(&mut self, model: &Model) {
        let pixels = self.pixels_of(model);
        self.draw_ground(model, &pixels);
        self.draw_paint(model, &pixels);
        self.draw_edges(model, &pixels);
        self.draw_lights(model, &pixels);
    }

    pub(super) fn pixels_of(&self, model: &Model) -> Vec<Pixel> {
        let view = self.view.near(model.bounds().map_or(0.0, |bounds| centre_of(bounds).lon));
        model.positions.iter().map(|position| view.pixel(position.place)).collect()
    }

    /// Shades by the stored normals, as the simulator does, so that faults in them show.
    pub(super) fn draw_ground(&mut self, model: &Model, pixels: &[Pixel]) {
        let enu = EnuFrame::new(model.bounds().map(centre_of).unwrap_or_default());
        let axes = [enu.direction(1.0, 0.0, 0.0), enu.direction(0.0, 1.0, 0.0), enu.direction(0.0, 0.0, 1.0)];
        for surface in model.ground() {
            let (look, markings) = (look_of(&surface.material), Markings::of(&surface.material));
            for triangle in &surface.triangles {
                let outline = outline(triangle, pixels);
                self.canvas.ring(&outline, false);
                self.canvas.fill_beneath(|pixel| {
                    let weights = clamped_barycentric(outline, pixel);
                    let mut look = look;
                    if model.is_bare {
                        look = look_at_height(mix(model.corners(triangle).map(|corner| corner.height), weights));
                    } else if let Some(markings) = &markings {
                        let white = marked(markings, triangle.map(|corner| model.tex_coord(corner)), outline, pixel);
                        look.colour = look.colour.towards(MARKING, white);
                    }
                    let normal = mix(triangle.map(|corner| model.normal(corner)), weights).unit();
                    look.lit(axes.map(|axis| axis.dot(normal)))
                });
            }
        }
    }

    fn draw_paint(&mut self, model: &Model, pixels: &[Pixel]) {
        for surface in model.surfaces.iter().filter(|surface| is_paint(&surface.material)) {
            surface.triangles.iter().for_each(|triangle| self.canvas.ring(&outline(triangle, pixels), false));
            self.canvas.fill_over(look_of(&surface.material).colour, 2.5);
        }
    }

    pub(super) fn draw_edges(&mut self, model: &Model, pixels: &[Pixel]) {
        if self.wireframe {
            let triangles = model.surfaces.iter().flat_map(|surface| &surface.triangles);
            triangles.for_each(|triangle| self.draw_wire(&outline(triangle, pixels)));
        }
    }

    fn draw_lights(&mut self, model: &Model, pixels: &[Pixel]) {
        let true_radius = LIGHT_RADIUS / self.view.metres_per_pixel();
        // From afar a light is drawn larger than life, and from close by smaller.
        let radius = true_radius.sqrt().min(2.0 * true_radius).min(4.0);
        for lights in &model.lights {
            let colour = look_of(&lights.material).colour;
            for light in &lights.points {
                self.canvas.disc(pixels[light.vertex as usize], radius, false);
                self.canvas.fill_over(colour, 1.0);
            }
        }
    }
}

fn outline(triangle: &[Corner; 3], pixels: &[Pixel]) -> [Pixel; 3] {
    triangle.map(|corner| pixels[corner.vertex as usize])
}

/// The weight of each corner in a point. Outside the triangle, some are negative.
fn barycentric(triangle: [Pixel; 3], [x, y]: Pixel) -> [f64; 3] {
    let areas = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| {
        let (from, to) = (triangle[from], triangle[to]);
        (from[0] - x) * (to[1] - y) - (from[1] - y) * (to[0] - x)
    });
    let total: f64 = areas.iter().sum();
    if total == 0.0 { [1.0, 0.0, 0.0] } else { areas.map(|area| area / total) }
}

/// The weights of `point` or, if it is outside the triangle, of a point of the triangle near it.
fn clamped_barycentric(triangle: [Pixel; 3], point: Pixel) -> [f64; 3] {
    let weights = barycentric(triangle, point).map(|weight| weight.max(0.0));
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

fn mix<Value: Add<Output = Value> + Mul<f64, Output = Value>>([a, b, c]: [Value; 3], weights: [f64; 3]) -> Value {
    a * weights[0] + b * weights[1] + c * weights[2]
}

/// How much of the pixel around a point of a triangle is marked.
fn marked(markings: &Markings, tex_coords: [[f32; 2]; 3], triangle: [Pixel; 3], [x, y]: Pixel) -> f32 {
    let [centre, right, below] = [[x, y], [x + 0.5, y], [x, y + 0.5]].map(|point| {
        [0, 1].map(|axis| mix(tex_coords.map(|pair| f64::from(pair[axis])), barycentric(triangle, point)))
    });
    markings.cover(centre, [0, 1].map(|axis| libm::hypot(right[axis] - centre[axis], below[axis] - centre[axis])))
}
