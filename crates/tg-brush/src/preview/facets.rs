//! The coloured triangles of a picture.

use std::collections::{BTreeSet, HashSet};

use super::camera::View;
use super::framebuffer::Colour;
use crate::geometry::{Bounds, MAX_COORDINATE, Point, Prism, Vector, dot, whole};
use crate::map::document::{Matter, Solid};
use crate::mesh::{Terrain, edges};
use crate::settings::Plane;

const LOW_GROUND: Colour = [92, 158, 84];
const HIGH_GROUND: Colour = [244, 230, 176];
const STEEP_GROUND: Colour = [176, 164, 156];
const SIDES: Colour = [214, 180, 148];
const ROCK: Colour = [196, 176, 160];
const BRUSH: Colour = [170, 180, 200];
const LIQUID: Colour = [96, 150, 220];
const PLAYER: Colour = [255, 48, 32];

/// The colours of the layers, which repeat if there are more.
const LAYERS: [Colour; 6] = [LOW_GROUND, [164, 132, 108], [255; 3], [236, 208, 128], [110, 130, 170], [190, 96, 80]];

/// A wall or a ceiling is cut away if the cosine between its facing and the viewer is below this.
const SEEN_FROM_BEHIND: f64 = -0.25;

/// A face is left out if that cosine is below this, or it would show as a line.
const EDGE_ON: f64 = 1e-9;

/// A triangle in the world.
pub(super) struct Facet {
    pub(super) corners: [Vector; 3],
    pub(super) colours: [Colour; 3],
}

pub(super) fn mix(from: Colour, to: Colour, part: f64) -> Colour {
    [0, 1, 2].map(|channel| (f64::from(from[channel]) * (1.0 - part) + f64::from(to[channel]) * part) as u8)
}

/// The surface and its four sides.
pub(super) fn of_surface(terrain: &Terrain) -> Vec<Facet> {
    let (surface, mut facets) = (&terrain.surface, Vec::new());
    let bounds = surface.heights.bounds();
    let mut add = |corners: [Point; 3], colours| {
        facets.push(Facet { corners: corners.map(|corner| surface.plane.to_world(corner).map(f64::from)), colours });
    };
    for &triangle in &surface.triangles {
        let corners = surface.corners(triangle);
        add(corners, ground_colours(terrain, corners, bounds));
        for edge in edges(triangle).into_iter().filter(|&[a, b, _]| surface.heights.is_on_border(a, b)) {
            let Prism { front, back } = Prism::down_to(surface.corners(edge), bounds.min[2]);
            add([front[0], front[1], back[0]], [SIDES; 3]);
            add([front[1], back[1], back[0]], [SIDES; 3]);
        }
    }
    facets
}

/// The solids of a map, cut open towards the viewer so that the player at `start` shows.
pub(super) fn of_solids(terrain: &Terrain, solids: &[&Solid], start: Option<Point>, view: View) -> Vec<Facet> {
    let towards_viewer = view.direction();
    let sight = start.map(|start| {
        let far = [0, 1, 2].map(|axis| f64::from(start[axis]) + towards_viewer[axis] * f64::from(MAX_COORDINATE));
        (start.map(f64::from), far)
    });
    let has_ground = solids.iter().any(|solid| solid.plane() == Some(Plane::Ground));
    let is_shown = |solid: &&&Solid| match (solid.matter, solid.plane()) {
        (Matter::Sky | Matter::Air, _) => false,
        (Matter::Liquid, _) | (_, Some(Plane::Ground)) => true,
        (_, Some(plane)) => !has_ground || dot(plane.facing().map(f64::from), towards_viewer) >= SEEN_FROM_BEHIND,
        (_, None) => !sight.is_some_and(|(start, far)| solid.blocks(start, far)),
    };
    let grounds = solids.iter().filter(|solid| solid.plane() == Some(Plane::Ground));
    let relief = grounds.map(|solid| solid.bounds).reduce(Bounds::union).unwrap_or(terrain.bounds());

    let mut facets = Vec::new();
    for (solid, normal, polygon) in outer_faces(solids.iter().filter(is_shown).copied(), towards_viewer) {
        let is_front = |plane: Plane| polygon.len() == 3 && dot(normal, plane.facing().map(f64::from)) > 1e-6;
        for corners in polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[0], pair[1]]) {
            let colours = match solid.plane() {
                _ if solid.matter == Matter::Liquid => [LIQUID; 3],
                Some(Plane::Ground) if is_front(Plane::Ground) => ground_colours(terrain, corners.map(whole), relief),
                Some(plane) => [if is_front(plane) { ROCK } else { SIDES }; 3],
                None => [BRUSH; 3],
            };
            facets.push(Facet { corners, colours });
        }
    }
    facets
}

/// Each face that looks towards the viewer, with its normal. Most of a terrain's lie against a twin, and are left out.
fn outer_faces<'a>(
    solids: impl Iterator<Item = &'a Solid>,
    towards_viewer: Vector,
) -> Vec<(&'a Solid, Vector, Vec<Vector>)> {
    let outline = |polygon: &[Vector]| BTreeSet::from_iter(polygon.iter().copied().map(whole));
    let (mut faces, mut hidden) = (Vec::new(), HashSet::new());
    for solid in solids {
        for (side, polygon) in solid.sides.iter().zip(solid.polygons()) {
            if dot(side.normal, towards_viewer) > EDGE_ON {
                faces.push((solid, side.normal, polygon));
            } else if polygon.len() == 4 {
                hidden.insert(outline(&polygon));
            }
        }
    }
    faces.retain(|(.., polygon)| !hidden.contains(&outline(polygon)));
    faces
}

/// A body and a head that fill the height of `bounds`.
pub(super) fn of_player(bounds: Bounds) -> Vec<Facet> {
    let (neck, inset) = (bounds.max[2] - (bounds.max[2] - bounds.min[2]) / 4, (bounds.max[0] - bounds.min[0]) / 8);
    let (mut body, mut head) = (bounds.grown(-inset).with_heights_of(bounds), bounds.grown(-5 * inset / 2));
    (body.max[2], head.min[2], head.max[2]) = (neck, neck, bounds.max[2]);
    let triangles = [body, head].into_iter().flat_map(|part| {
        let Prism { front, back } = Prism::from(part);
        let sides = (0..4).map(move |side| [back[side], back[(side + 1) % 4], front[(side + 1) % 4], front[side]]);
        sides.chain([front, back]).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    });
    triangles.map(|corners| Facet { corners: corners.map(|at| at.map(f64::from)), colours: [PLAYER; 3] }).collect()
}

/// By layer, or else by slope and by height within `relief`. All in surface coordinates.
fn ground_colours(terrain: &Terrain, corners: [Point; 3], relief: Bounds) -> [Colour; 3] {
    if let [Some(a), Some(b), Some(c)] = corners.map(|corner| terrain.layer_at(corner)) {
        return [a, b, c].map(|layer| LAYERS[usize::from(layer) % LAYERS.len()]);
    }
    let Bounds { min: [.., back], max: [.., front] } = relief;
    let height = corners.iter().map(|corner| f64::from(corner[2] - back)).sum::<f64>() / 3.0;
    let gentle = mix(LOW_GROUND, HIGH_GROUND, height / f64::from((front - back).max(1)));
    [if terrain.is_steep(corners) { STEEP_GROUND } else { gentle }; 3]
}
