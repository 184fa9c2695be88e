//! Making rivers run downhill. Elevation data is too coarse for a narrow valley, and has trees and bridges in it.

mod descent;
mod flow;
mod network;
mod valley;

use tg_mesh::Mesh;

pub(crate) use self::descent::descending;
pub(crate) use self::network::{Hold, Link, Network};
pub(crate) use self::valley::Shift;
use super::roads;
use crate::area::{Owner, triangles_of};
use crate::geometry::Scale;
use crate::input::Class;

/// Changes the `heights` of the rivers, and of the ground and the roads near them.
///
/// `hold` is `None` for a vertex that stays where it is and means nothing to the water, as on an airport's edge.
pub(crate) fn descend(mesh: &Mesh<Owner>, scale: Scale, heights: &mut [f64], hold: impl Fn(usize) -> Option<Hold>) {
    let is_wet = |&triangle: &usize| mesh.owners[triangle].is_some_and(|area| area.is_on_river);
    let triangles: Vec<usize> = (0..mesh.triangles.len()).filter(is_wet).collect();
    if triangles.iter().flat_map(|&triangle| mesh.triangles[triangle]).all(|corner| heights[corner as usize] == 0.0) {
        return;
    }
    let (network, vertices) =
        Network::new(mesh, &triangles, scale, |vertex| (heights[vertex], hold(vertex).unwrap_or(Hold::Free)));
    let (mut shifts, mut is_river) = (vec![Shift::default(); heights.len()], vec![false; heights.len()]);
    let is_free = |vertex: usize| hold(vertex) == Some(Hold::Free);
    for (vertex, water) in vertices.into_iter().zip(descending(&network)).filter(|&(vertex, _)| is_free(vertex)) {
        (shifts[vertex], is_river[vertex]) = (Shift { metres: water - heights[vertex], water }, true);
    }
    valley::spread(mesh, scale, &mut shifts, |vertex| !is_river[vertex] && is_free(vertex));
    heights.iter_mut().zip(&shifts).for_each(|(height, shift)| *height = shift.applied(*height));

    let is_moved = |vertex: u32| !is_river[vertex as usize] && shifts[vertex as usize].metres != 0.0;
    let tilted = triangles_of(mesh, |class| class == Class::Road)
        .filter(|&triangle| mesh.triangles[triangle].into_iter().any(is_moved));
    roads::level(mesh, &Vec::from_iter(tilted), scale, heights, is_moved);
}
