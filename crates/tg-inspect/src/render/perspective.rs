//! A view in perspective, as from a cockpit.

mod depth_buffer;
mod projection;

use std::f64::consts::SQRT_2;
use std::path::Path;

use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, Position, Vector, wrap_lon};
use tg_core::report::Reporter;
use tg_mesh::btg::Surface;
use tg_mesh::check::is_paint;

use self::depth_buffer::{DepthBuffer, Face, SAMPLES};
use self::projection::{NEAR, Projection};
use super::camera::Camera;
use super::markings::{MARKING, Markings};
use super::{MARK, RenderSettings};
use crate::TooManyPixels;
use crate::catalogue::Entry;
use crate::cell::is_open_sea;
use crate::content::{Content, in_order};
use crate::extent::centre_of;
use crate::model::Model;
use crate::palette::{self, Colour, look_at_height, look_of};

const DEFAULT_WIDTH: usize = 1600;

/// A pixel takes 35 bytes.
const MAX_PIXELS: f64 = 4e7;

/// Metres of air that hide half of what lies behind them.
const HAZE_DISTANCE: f64 = 50_000.0;

/// Files further away than this many metres are not read.
const RANGE: f64 = 200_000.0;

/// Metres. No ground is higher.
const HIGHEST_GROUND: f64 = 9000.0;

const HAZE: Colour = Colour::hex(0xC9D8E6);
const ZENITH: Colour = Colour::hex(0x4F86C6);
const WIRE: Colour = Colour::hex(0x101010);

struct Scene {
    projection: Projection,
    buffer: DepthBuffer,
    wireframe: bool,
}

/// The width and height of the picture, which is 16 by 9.
pub(super) fn size(width: Option<usize>) -> Result<[usize; 2], TooManyPixels> {
    let width = width.unwrap_or(DEFAULT_WIDTH) as f64;
    let size = [width, (width * 9.0 / 16.0).ceil()];
    if size[0] * size[1] > MAX_PIXELS {
        return Err(TooManyPixels { size, limit: MAX_PIXELS });
    }
    Ok(size.map(|pixels| pixels as usize))
}

/// The pixels of what `camera` sees of the `files`, which were found under `path`.
pub(super) fn draw(
    path: &Path,
    mut files: Vec<(Bounds, &Entry)>,
    camera: &Camera,
    size: [usize; 2],
    settings: &RenderSettings,
    reporter: &dyn Reporter,
) -> Result<Vec<u8>, FileError> {
    let (eye, size) = (eye(&files, camera, reporter), size.map(|pixels| pixels * SAMPLES));
    let projection = Projection::new(eye, camera, size);
    let distance = |bounds: Bounds| projection.seen(ball_around(bounds).0).length();
    let is_in_view = |bounds: Bounds| {
        let (centre, radius) = ball_around(bounds);
        projection.shows(centre, radius) && distance(bounds) - radius < RANGE + eye.height
    };
    files.retain(|&(bounds, _)| is_in_view(bounds));
    // Near ground first, so that what it hides is never shaded.
    files.sort_by(|one, other| distance(one.0).total_cmp(&distance(other.0)));

    let mut scene =
        Scene { projection: projection.clone(), buffer: DepthBuffer::new(size), wireframe: settings.wireframe };
    let mut marks = Vec::new();
    reporter.begin("drawing files", files.len() as u64);
    for content in in_order(&files, reporter, |(_, entry)| Content::read(entry)) {
        for model in models(content, eye, is_in_view) {
            scene.draw_model(&model);
            marks.extend(on_ground(&model, &settings.marks));
        }
    }
    if scene.buffer.is_blank() {
        return Err(FileError::invalid(path, "has nothing to draw in the view; the eye is at LON,LAT,METRES"));
    }
    marks.into_iter().for_each(|mark| scene.draw_mark(mark));
    let Scene { projection, buffer, .. } = scene;
    Ok(buffer.into_pixels(|pixel| sea_or_sky(&projection, projection.ray(pixel))))
}

/// The triangles of a file. A cell gives those of each wanted tile, with more detail near the `eye`.
fn models<'a>(
    content: Content,
    eye: Position,
    is_wanted: impl Fn(Bounds) -> bool + 'a,
) -> Box<dyn Iterator<Item = Model> + 'a> {
    /// Squares along a side of a tile that is as far away as it is wide.
    const DETAIL: f64 = 512.0;
    let Content::Cell(stored) = content else { return Box::new(content.into_model().into_iter()) };
    let tiles = stored.tiles.into_values().filter(move |tile| !tile.has_children && is_wanted(tile.bounds));
    Box::new(tiles.filter(|tile| !is_open_sea(tile)).map(move |tile| {
        let (centre, radius) = ball_around(tile.bounds);
        let widths = (centre - eye.to_ecef()).length() / (radius - HIGHEST_GROUND) / SQRT_2;
        Model::of_tile(&tile, ((DETAIL / widths.max(1.0)) as u32).next_power_of_two())
    }))
}

/// The camera's position, with its height above sea level.
fn eye(files: &[(Bounds, &Entry)], camera: &Camera, reporter: &dyn Reporter) -> Position {
    let Position { place, height } = camera.position;
    let is_beneath = |bounds: &Bounds| {
        (bounds.west..=bounds.east).contains(&wrap_lon(place.lon, bounds.west))
            && (bounds.south..=bounds.north).contains(&place.lat)
    };
    // A file that cannot be read is reported when it is drawn.
    let mut beneath = files
        .iter()
        .filter(|(bounds, _)| is_beneath(bounds))
        .filter_map(|(_, entry)| Content::read(entry).ok())
        .flat_map(|content| models(content, camera.position, |bounds| is_beneath(&bounds)));
    let ground = beneath.find_map(|model| on_ground(&model, &[place]).pop()).map_or(0.0, |ground| ground.height);
    if camera.is_above_ground {
        return place.at_height(ground + height);
    }
    if height < ground {
        reporter.warn(&format_args!("the eye is under the ground, which is at {ground:.0} m there"));
    }
    camera.position
}

/// Those of `places` where the model has ground, at its height.
fn on_ground(model: &Model, places: &[LonLat]) -> Vec<Position> {
    let middle = model.positions.first().map_or(0.0, |position| position.place.lon);
    let places: Vec<_> = places.iter().map(|place| LonLat::new(wrap_lon(place.lon, middle), place.lat)).collect();
    places.iter().zip(model.heights_at(&places)).filter_map(|(place, height)| Some(place.at_height(height?))).collect()
}

/// The ECEF centre and the radius of a ball that holds any ground within `bounds`.
fn ball_around(bounds: Bounds) -> (Vector, f64) {
    let centre = centre_of(bounds).at_height(0.0).to_ecef();
    let reach = |lat| (LonLat::new(bounds.west, lat).at_height(0.0).to_ecef() - centre).length();
    (centre, reach(bounds.south).max(reach(bounds.north)) + HIGHEST_GROUND)
}

fn hazy(colour: Colour, distance: f64) -> Colour {
    colour.towards(HAZE, (distance / (distance + HAZE_DISTANCE)) as f32)
}

/// Open sea has no tile, and FlightGear shows water there.
fn sea_or_sky(projection: &Projection, ray: Vector) -> Colour {
    let rise = projection.rise(ray);
    let sky = || HAZE.towards(ZENITH, rise.max(0.0).sqrt() as f32);
    projection.distance_to_sea(rise).map_or_else(sky, |distance| hazy(palette::OPEN_SEA, distance))
}

/// Paint and lights lie on the ground, and count as this many metres nearer so that it does not hide them.
fn lift(depth: f64) -> f64 {
    0.05 + 0.01 * depth
}

impl Scene {
    fn draw_model(&mut self, model: &Model) {
        let points: Vec<Vector> = model.positions.iter().map(|position| position.to_ecef()).collect();
        model.surfaces.iter().for_each(|surface| self.draw_surface(model, &points, surface));
        for lights in &model.lights {
            let colour = look_of(&lights.material).colour;
            let seen = lights.points.iter().map(|light| self.projection.seen(points[light.vertex as usize]));
            for point in seen.filter(|point| point.z > NEAR) {
                let radius = (0.3 * self.projection.focal_length / point.z).clamp(0.6, 3.0 * SAMPLES as f64);
                self.buffer.ring(self.projection.pixel(point), 0.0..radius, point.z - 2.0 * lift(point.z), colour);
            }
        }
    }

    fn draw_surface(&mut self, model: &Model, points: &[Vector], surface: &Surface) {
        let Self { projection, buffer, wireframe } = self;
        let (look, markings) = (look_of(&surface.material), Markings::of(&surface.material));
        let is_paint = is_paint(&surface.material);
        for triangle in &surface.triangles {
            let corners @ [a, b, c] = triangle.map(|corner| points[corner.vertex as usize]);
            let Some(face) = Face::new(corners.map(|corner| projection.seen(corner))) else { continue };
            // The stored normals alone would shade a wall like the ground beside it, and hide it.
            let own_normal = (b - a).cross(c - a).unit();
            let normals = triangle.map(|corner| model.normal(corner) + own_normal * 0.6);
            let colour = |ray: Vector| {
                let (weights, depth) = face.hit(ray);
                let mix = |weights: [f64; 3], values: [f64; 3]| (0..3).map(|at| weights[at] * values[at]).sum::<f64>();
                let mut look = look;
                if model.is_bare {
                    look = look_at_height(mix(weights, model.corners(triangle).map(|corner| corner.height)));
                } else if let Some(markings) = &markings {
                    let along = |axis: usize| triangle.map(|corner| f64::from(model.tex_coord(corner)[axis]));
                    let white = markings.cover([0, 1].map(|axis| mix(weights, along(axis))), [0.0; 2]);
                    look.colour = look.colour.towards(MARKING, white);
                }
                let normal = normals[0] * weights[0] + normals[1] * weights[1] + normals[2] * weights[2];
                let lit = look.lit(projection.local(normal.unit()));
                let is_wire = *wireframe && face.is_near_edge(ray, 0.6 / projection.focal_length);
                hazy(if is_wire { lit.towards(WIRE, 0.7) } else { lit }, depth * ray.length())
            };
            buffer.triangle(projection, &face, |depth| if is_paint { lift(depth) } else { 0.0 }, colour);
        }
    }

    /// A mark shows through any hill in front of it.
    fn draw_mark(&mut self, mark: Position) {
        let (point, pixel) = (self.projection.seen(mark.to_ecef()), SAMPLES as f64);
        if point.z > NEAR {
            self.buffer.ring(self.projection.pixel(point), 6.0 * pixel..9.0 * pixel, 0.0, MARK);
        }
    }
}
