//! Shapes of the ground that a sound mesh can have, but that a pilot would not believe.

use std::path::Path;

use tg_core::bucket::Bucket;
use tg_core::geodesy::{Position, metres_per_degree, wrap_lon};

use super::Finding;
use crate::model::Model;

/// A face that rises by more than `metres`, at more than `grade` metres in each metre.
struct Steep {
    metres: f64,
    grade: f64,
}

/// 72 degrees. Mountains in elevation data seldom pass that.
const WALL: Steep = Steep { metres: 10.0, grade: 3.0 };

/// 45 degrees. Nothing that steep belongs in an airport, or against its outline.
const AIRPORT_WALL: Steep = Steep { metres: 3.0, grade: 1.0 };

/// Towards most of a vertex's neighbours.
const SPIKE: Steep = Steep { metres: 15.0, grade: 1.5 };

impl Steep {
    fn holds(&self, rise: f64, run: f64) -> bool {
        rise > self.metres && rise > self.grade * run
    }
}

/// Metres east, north and up.
type Offset = [f64; 3];

/// How a vertex lies among its neighbours, each of which counts once for every triangle that they share.
#[derive(Clone, Copy)]
struct Prominence {
    /// The least and the greatest height of the vertex over a neighbour.
    range: [f64; 2],
    neighbours: u32,
    steep_neighbours: u32,
}

impl Prominence {
    /// The metres by which a spike is above all its neighbours, or (negative) below them.
    fn of_spike(self) -> Option<f64> {
        let [least, greatest] = self.range;
        let metres = if least > 0.0 { least } else { greatest.min(0.0) };
        (metres.abs() > SPIKE.metres && self.neighbours >= 6 && 2 * self.steep_neighbours > self.neighbours)
            .then_some(metres)
    }
}

/// The spikes and then the walls of a tile or an airport, tallest first. The sides of a spike are no walls.
pub(super) fn findings(path: &Path, model: &Model, tile: Option<Bucket>) -> Vec<Finding> {
    let Some(first) = model.positions.first() else { return Vec::new() };
    let [east, north] = metres_per_degree(first.place.lat);
    let offset = |from: Position, to: Position| {
        [(to.place.lon - from.place.lon) * east, (to.place.lat - from.place.lat) * north, to.height - from.height]
    };
    let is_at_airport = tile.map_or_else(|| vec![true; model.positions.len()], |tile| around_holes(model, tile));
    let lone = Prominence { range: [f64::INFINITY, f64::NEG_INFINITY], neighbours: 0, steep_neighbours: 0 };
    let (mut vertices, mut walls) = (vec![lone; model.positions.len()], Vec::new());
    let is_on_cliff = on_cliffs(model);
    for surface in model.ground() {
        for triangle in &surface.triangles {
            let corners = model.corners(triangle);
            let edges = [0, 1, 2].map(|from| offset(corners[from], corners[(from + 1) % 3]));
            for (from, [x, y, rise]) in edges.into_iter().enumerate() {
                let is_steep = SPIKE.holds(rise.abs(), (x * x + y * y).sqrt());
                for (corner, above) in [(from, -rise), ((from + 1) % 3, rise)] {
                    let vertex = &mut vertices[triangle[corner].vertex as usize];
                    vertex.range = [vertex.range[0].min(above), vertex.range[1].max(above)];
                    vertex.neighbours += 1;
                    vertex.steep_neighbours += u32::from(is_steep);
                }
            }
            if triangle.iter().any(|corner| is_on_cliff[corner.vertex as usize]) {
                continue;
            }
            let touches_airport = triangle.iter().any(|corner| is_at_airport[corner.vertex as usize]);
            let wall = wall_in(edges, if touches_airport { &AIRPORT_WALL } else { &WALL });
            walls.extend(wall.map(|(metres, corner)| (metres, corners[corner].place, triangle, &surface.material)));
        }
    }

    vertices.iter_mut().zip(is_on_cliff).filter(|(_, is_on_cliff)| *is_on_cliff).for_each(|(vertex, _)| *vertex = lone);
    let spikes = model.positions.iter().zip(&vertices);
    let mut spikes: Vec<_> = spikes.filter_map(|(at, vertex)| Some((vertex.of_spike()?, at.place))).collect();
    spikes.sort_by(|one, other| other.0.abs().total_cmp(&one.0.abs()));
    walls.retain(|(_, _, triangle, _)| triangle.iter().all(|at| vertices[at.vertex as usize].of_spike().is_none()));
    walls.sort_by(|one, other| other.0.total_cmp(&one.0));
    let spikes = spikes.into_iter().map(|(metres, place)| {
        let side = if metres > 0.0 { "above" } else { "below" };
        Finding::new("spike", path, Some(place), format!("a vertex lies {:.0} m {side} all around it", metres.abs()))
    });
    let walls = walls.into_iter().map(|(metres, place, _, material)| {
        Finding::new("wall", path, Some(place), format!("the ground drops {metres:.0} m almost sheer ({material})"))
    });
    spikes.chain(walls).collect()
}

/// Whether each vertex belongs to a cliff, where the ground is meant to be sheer.
fn on_cliffs(model: &Model) -> Vec<bool> {
    let mut is_on_cliff = vec![false; model.positions.len()];
    let triangles =
        model.ground().filter(|surface| surface.material == "Cliffs").flat_map(|surface| &surface.triangles);
    triangles.flatten().for_each(|corner| is_on_cliff[corner.vertex as usize] = true);
    is_on_cliff
}

/// Whether each vertex of a tile lies on the outline of an airport's hole.
fn around_holes(model: &Model, tile: Bucket) -> Vec<bool> {
    // Around an inner vertex each neighbour occurs twice, and cancels out.
    let mut unpaired = vec![0; model.positions.len()];
    for triangle in model.ground().flat_map(|surface| &surface.triangles) {
        let [a, b, c] = triangle.map(|corner| corner.vertex);
        for (vertex, others) in [(a, b ^ c), (b, c ^ a), (c, a ^ b)] {
            unpaired[vertex as usize] ^= others;
        }
    }
    let (bounds, margin) = (tile.bounds(), 1e-6);
    let is_inside = |Position { place, .. }: &Position| {
        (bounds.west + margin..bounds.east - margin).contains(&wrap_lon(place.lon, bounds.west))
            && (bounds.south + margin..bounds.north - margin).contains(&place.lat)
    };
    model.positions.iter().zip(unpaired).map(|(position, unpaired)| unpaired != 0 && is_inside(position)).collect()
}

/// The height of a triangle that is a wall, and a corner on that wall.
///
/// A sliver's normal can lie flat though its corners differ by centimetres. So a wall is measured along an edge, or from
/// a corner straight across to the opposite edge.
fn wall_in(edges: [Offset; 3], limit: &Steep) -> Option<(f64, usize)> {
    let slopes = (0..3).flat_map(|from| {
        let ([x, y, rise], [next_x, next_y, next_rise]) = (edges[from], edges[(from + 1) % 3]);
        let length = (x * x + y * y).sqrt();
        // How far back from the edge's end the third corner is abeam, as a part of the edge.
        let back = (-(x * next_x + y * next_y) / (length * length)).clamp(0.0, 1.0);
        let across = ((next_x + back * x).powi(2) + (next_y + back * y).powi(2)).sqrt();
        [(rise.abs(), length, from), ((next_rise + back * rise).abs(), across, (from + 2) % 3)]
    });
    let walls = slopes.filter(|&(rise, run, _)| limit.holds(rise, run));
    walls.map(|(rise, _, corner)| (rise, corner)).max_by(|one, other| one.0.total_cmp(&other.0))
}
