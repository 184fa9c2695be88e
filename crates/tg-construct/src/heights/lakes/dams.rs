//! Waters that touch but stand at different levels. A vertex has one height, so a strip of land is laid between them.

use std::collections::BTreeMap;

use disjoint::DisjointSet;
use tg_core::lattice::Point;
use tg_mesh::Mesh;

use super::water::{Water, is_river_shaped};
use crate::area::Owner;
use crate::geometry::{Offset, Scale};
use crate::heights::survey::Basin;

/// Metres to each side of the line where the waters touch.
const HALF_WIDTH: f64 = 5.0;

/// Metres between two levels that make a dam: where the data shows both surfaces, and where it does not.
const CLEAR_STEP: f64 = 1.5;
const NOISY_STEP: f64 = 8.0;

/// The same between two tiles, whose data may come from different sources; and along a river, which falls gently.
const BORDER_STEP: f64 = 10.0;
const RIVER_STEP: f64 = 1.0;

/// Square metres, and metres away from the dam, that a water needs for a level of its own. Less is a fringe, where two
/// maps of one lake differ.
const MIN_AREA: f64 = 5000.0;
const MIN_WIDTH: f64 = 30.0;

/// The outlines of the dams between `waters`.
pub(super) fn between(waters: &[Water], mesh: &Mesh<Owner>, scale: Scale) -> Vec<[Point; 4]> {
    let length = |sides: &[[Point; 2]]| sides.iter().map(|&[from, to]| scale.distance(from, to)).sum::<f64>();
    let mut contacts: Vec<_> =
        contacts(waters, mesh).into_iter().map(|(pair, sides)| (length(&sides), pair, sides)).collect();
    contacts.sort_by(|one, other| other.0.total_cmp(&one.0));

    // Each joins those that it touches most, so that a fringe around two waters does not bridge their dam.
    let mut joined = DisjointSet::with_len(waters.len());
    let mut largest: Vec<Option<Basin>> = waters.iter().map(|water| water.basin).collect();
    let mut dams = Vec::new();
    for (metres, pair, sides) in contacts {
        let roots = pair.map(|water| joined.root_of(water));
        let [Some(one), Some(other)] = roots.map(|root| largest[root]) else { continue };
        let least = if one.shows_surface() && other.shows_surface() { CLEAR_STEP } else { NOISY_STEP };
        if has_own_level(&one, metres) && has_own_level(&other, metres) && step(&one, &other) > least {
            let is_wanted = |[from, to]: &[Point; 2]| from != to || metres == 0.0;
            dams.extend(sides.into_iter().filter(is_wanted).map(|side| strip(side, scale)));
        } else {
            joined.join(roots[0], roots[1]);
            largest[joined.root_of(roots[0])] = Some(if one.area() > other.area() { one } else { other });
        }
    }
    dams
}

/// Whether two pieces of water that meet on a tile's border keep their own levels.
pub(crate) fn are_apart(one: &Basin, other: &Basin) -> bool {
    let both = |holds: fn(&Basin) -> bool| holds(one) && holds(other);
    let is_surface = |basin: &Basin| basin.shows_surface() && basin.shore.is_some() && has_own_level(basin, 0.0);
    (both(is_river_shaped) && step(one, other) > RIVER_STEP) || (both(is_surface) && step(one, other) > BORDER_STEP)
}

/// Metres by which one is sure to stand above the other.
fn step(one: &Basin, other: &Basin) -> f64 {
    (one.least_level() - other.level()).max(other.least_level() - one.level())
}

fn has_own_level(basin: &Basin, dam_length: f64) -> bool {
    basin.area() >= MIN_AREA.max(MIN_WIDTH * dam_length) && basin.shore_length() >= dam_length
}

/// For each two waters, the sides that they share, and the vertices as sides of no length.
fn contacts(waters: &[Water], mesh: &Mesh<Owner>) -> BTreeMap<[usize; 2], Vec<[Point; 2]>> {
    let mut sides = Vec::new();
    for (index, water) in waters.iter().enumerate() {
        for (triangle, side) in water.triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|side| (triangle, side))) {
            let [from, to] = mesh.side(triangle, side);
            sides.extend([([from.min(to), from.max(to)], index), ([from, from], index)]);
        }
    }
    sides.sort_unstable();
    sides.dedup();
    let mut contacts = BTreeMap::<_, Vec<_>>::new();
    for sharing in sides.chunk_by(|one, next| one.0 == next.0) {
        for (index, &(ends, one)) in sharing.iter().enumerate() {
            for &(_, other) in &sharing[..index] {
                contacts.entry([other, one]).or_default().push(ends.map(|end| mesh.points[end as usize]));
            }
        }
    }
    contacts
}

/// A rectangle around a side.
fn strip([from, to]: [Point; 2], scale: Scale) -> [Point; 4] {
    let along = if from == to { Offset(1.0, 0.0) } else { scale.offset(from, to) };
    let [east, north] = [along.0, along.1].map(|metres| metres * HALF_WIDTH / along.length());
    [(from, -1.0, -1.0), (to, 1.0, -1.0), (to, 1.0, 1.0), (from, -1.0, 1.0)]
        .map(|(end, ahead, left)| scale.moved(end, Offset(ahead * east - left * north, ahead * north + left * east)))
}
