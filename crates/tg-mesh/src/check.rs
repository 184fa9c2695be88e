//! Finding what is wrong with tiles and airports.
//!
//! A vertex is stored to about a millimetre, so a sound mesh has slivers that rounding has flipped, and
//! neighbours whose vertices do not quite meet. Only what rounding cannot explain is a fault.

mod airport;
mod boundary;
mod cracks;
mod degenerate;
mod weld;

pub use boundary::Boundary;
/// The earlier name of [`Boundary`].
pub use boundary::Boundary as Rim;
pub use cracks::cracks;
use tg_core::geodesy::{EnuFrame, LonLat, Position, Vector, metres_per_degree, wrap_lon};

use crate::btg::{Corner, Model};

/// Metres within which two vertices are one: a few times their rounding.
const ROUNDING: f64 = 0.005;

/// From here on, single precision cannot place a texture to a hundredth of its size.
const MAX_TEX_COORD: f32 = 65_536.0;

/// Something wrong, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// The middle of the triangle or the edge.
    pub place: LonLat,
    /// What is wrong there.
    pub defect: Defect,
}

/// What can be wrong with a mesh.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Defect {
    /// An edge inside the ground that no other triangle shares.
    #[error("an edge of {length:.3} m meets no other")]
    Crack {
        /// Metres.
        length: f64,
    },
    /// A triangle that runs clockwise from above, and so is not drawn.
    #[error("a triangle of {area:.3} m2 faces down")]
    Flipped {
        /// Square metres.
        area: f64,
    },
    /// A triangle with two corners at one point.
    #[error("a triangle has two corners at one point")]
    Empty,
    /// A ground triangle with its corners in a line, that closes no gap between other triangles.
    #[error("a stray triangle has its corners in a line")]
    Flat,
    /// An index past the end of its list.
    #[error("{list} {index} is used, but the file has {count}")]
    Index {
        /// What the list holds.
        list: &'static str,
        /// The index, from 0.
        index: u32,
        /// The length of the list.
        count: usize,
    },
    /// Texture coordinates that are not numbers, or are too large.
    #[error("the texture coordinates {u} {v} are not within ±{MAX_TEX_COORD}")]
    Texture {
        /// Across the texture.
        u: f32,
        /// Along the texture.
        v: f32,
    },
}

/// Whether a material is a painted line, which lies on the ground and is no part of it.
pub fn is_paint(material: &str) -> bool {
    material.starts_with("lf_")
}

/// The first vertex that is not a number or is nowhere near the ground. The other checks mean little if there is one.
pub fn stray_vertex(model: &Model) -> Option<u32> {
    let is_sound = |point: Vector| (6.3e6..6.45e6).contains(&point.length());
    (0..model.vertices.len() as u32).find(|&vertex| !model.position(vertex).is_some_and(is_sound))
}

/// The faults of single triangles and lights, each with its material.
pub fn faults(model: &Model) -> Vec<(&str, Fault)> {
    let mut found = Vec::new();
    let flat = degenerate::Finder::new(model);
    for surface in &model.surfaces {
        let is_ground = !is_paint(&surface.material);
        for triangle in &surface.triangles {
            let shape = shape_defect(model, triangle).or_else(|| is_ground.then(|| flat.defect(triangle))?);
            let defects = [index_defect(model, triangle), shape, texture_defect(model, triangle)];
            for defect in defects.into_iter().flatten() {
                found.push((&*surface.material, Fault { place: middle(model, triangle), defect }));
            }
        }
    }
    for lights in &model.lights {
        for light in lights.points.chunks(1) {
            let fault = index_defect(model, light).map(|defect| Fault { place: middle(model, light), defect });
            found.extend(fault.map(|fault| (&*lights.material, fault)));
        }
    }
    found
}

/// The middle of those corners that have a position, or else the model's centre.
fn middle(model: &Model, corners: &[Corner]) -> LonLat {
    let points = || corners.iter().filter_map(|corner| model.position(corner.vertex));
    let mean = points().reduce(|sum, point| sum + point).map(|sum| sum * (points().count() as f64).recip());
    Position::from_ecef(mean.unwrap_or(model.centre)).place
}

fn index_defect(model: &Model, corners: &[Corner]) -> Option<Defect> {
    let past_end = |list, index: u32, count| (index as usize >= count).then_some(Defect::Index { list, index, count });
    corners.iter().find_map(|corner| {
        let has_normal = !model.normals.is_empty() || corner.normal != corner.vertex;
        past_end("vertex", corner.vertex, model.vertices.len())
            .or_else(|| past_end("normal", corner.normal, model.normals.len()).filter(|_| has_normal))
            .or_else(|| past_end("texture coordinate", corner.tex_coord?, model.tex_coords.len()))
    })
}

fn texture_defect(model: &Model, triangle: &[Corner; 3]) -> Option<Defect> {
    let mut pairs = triangle.iter().filter_map(|corner| model.tex_coords.get(corner.tex_coord? as usize));
    let &[u, v] = pairs.find(|pair| !pair.iter().all(|value| value.abs() <= MAX_TEX_COORD))?;
    Some(Defect::Texture { u, v })
}

fn shape_defect(model: &Model, triangle: &[Corner; 3]) -> Option<Defect> {
    let [a, b, c] = triangle.map(|corner| model.position(corner.vertex));
    let (a, b, c) = (a?, b?, c?);
    let normal = (b - a).cross(c - a);
    // The vertical is within 0.2 degrees of the direction from the earth's centre, which settles most triangles.
    if normal.dot(a) > 0.01 * normal.length() * a.length() {
        return None;
    }
    // Three corners in a line prove nothing: rounding flattens a sound sliver now and then.
    if a == b || b == c || c == a {
        return Some(Defect::Empty);
    }
    let longest = [b - a, c - b, a - c].map(Vector::length).into_iter().fold(0.0, f64::max);
    // A long sliver can be anticlockwise in longitude and latitude and clockwise in ENU, or the reverse. Either will do.
    let places = [a, b, c].map(|point| Position::from_ecef(point).place);
    let in_space = normal.dot(EnuFrame::new(places[0]).direction(0.0, 0.0, 1.0)) / 2.0;
    (in_space.max(area_on_map(places)) < -ROUNDING * longest / 2.0).then_some(Defect::Flipped { area: -in_space })
}

/// Square metres; negative if the corners run clockwise.
fn area_on_map([a, b, c]: [LonLat; 3]) -> f64 {
    let [east, north] = metres_per_degree(a.lat);
    let [b, c] = [b, c].map(|to| [(wrap_lon(to.lon, a.lon) - a.lon) * east, (to.lat - a.lat) * north]);
    (b[0] * c[1] - b[1] * c[0]) / 2.0
}
