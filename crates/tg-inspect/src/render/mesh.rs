//! Drawing triangles, paint and lights.

use tg_core::geodesy::TangentPlane;
use tg_mesh::btg::Corner;
use tg_mesh::check::is_paint;

use super::Painter;
use super::coverage::Pixel;
use crate::extent::centre_of;
use crate::model::Model;
use crate::palette::{look_at_height, look_of};

/// The radius of a light's glow, in metres.
const LIGHT_RADIUS: f64 = 1.0;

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
        let plane = TangentPlane::new(model.bounds().map(centre_of).unwrap_or_default());
        let axes = [plane.direction(1.0, 0.0, 0.0), plane.direction(0.0, 1.0, 0.0), plane.direction(0.0, 0.0, 1.0)];
        for surface in model.ground() {
            let look = look_of(&surface.material);
            for triangle in &surface.triangles {
                let outline = outline(triangle, pixels);
                let normals = triangle.map(|corner| model.normal(corner));
                self.canvas.ring(&outline, false);
                self.canvas.fill_beneath(|pixel| {
                    let [a, b, c] = weights(outline, pixel);
                    let normal = normals[0] * a + normals[1] * b + normals[2] * c;
                    let look = if model.is_bare {
                        let corners = model.corners(triangle);
                        look_at_height(corners[0].height * a + corners[1].height * b + corners[2].height * c)
                    } else {
                        look
                    };
                    look.lit(axes.map(|axis| axis.dot(normal.unit())))
                });
            }
        }
    }

    fn draw_paint(&mut self, model: &Model, pixels: &[Pixel]) {
        for surface in model.surfaces.iter().filter(|surface| is_paint(&surface.material)) {
            surface.triangles.iter().for_each(|triangle| self.canvas.ring(&outline(triangle, pixels), false));
            self.canvas.fill_over(look_of(&surface.material).colour, 1.0);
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
        let radius = true_radius.sqrt().min(3.0 * true_radius).min(4.0);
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

/// The share of each corner in a point, or in a point of the triangle near it if it lies outside.
fn weights(triangle: [Pixel; 3], [x, y]: Pixel) -> [f64; 3] {
    let areas = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| {
        let (from, to) = (triangle[from], triangle[to]);
        (from[0] - x) * (to[1] - y) - (from[1] - y) * (to[0] - x)
    });
    let sign = areas.iter().sum::<f64>().signum();
    let shares = areas.map(|area| (area * sign).max(f64::MIN_POSITIVE));
    let total: f64 = shares.iter().sum();
    shares.map(|share| share / total)
}
