//! Parts of one polygon that lie far above or below the rest: a river that feeds a lake, or the next reservoir down.

use std::cmp::Ordering;

use disjoint::DisjointSet;
use tg_mesh::Mesh;

use super::water::Water;
use crate::area::Owner;
use crate::geometry::{Scale, centre};
use crate::heights::elevation::Elevation;

/// Metres from the lake's level beyond which ground may belong to an arm.
const OFF_LEVEL: f64 = 10.0;

/// An arm has at least this many metres of shore, and this many for each metre where it joins other water.
const MIN_SHORE: f64 = 1000.0;
const SHORE_PER_MOUTH: f64 = 3.0;

/// The connected sets of `triangles`, which are sorted, whose `kind` is the same.
pub(super) fn regions<Kind: Eq>(
    mesh: &Mesh<Owner>,
    triangles: &[usize],
    kind: impl Fn(usize) -> Kind,
) -> Vec<Vec<usize>> {
    let (mut joined, kinds) =
        (DisjointSet::with_len(triangles.len()), Vec::from_iter(triangles.iter().map(|&at| kind(at))));
    for (index, &triangle) in triangles.iter().enumerate() {
        let around = (0..3).filter_map(|side| mesh.neighbour(triangle, side)).filter(|&next| next < triangle);
        for next in around.filter_map(|next| triangles.binary_search(&next).ok()) {
            if kinds[next] == kinds[index] {
                joined.join(index, next);
            }
        }
    }
    joined.sets().into_iter().map(|set| set.into_iter().map(|index| triangles[index]).collect()).collect()
}

/// The arms of `water` that fall or have a surface of their own, and then the rest of it.
pub(super) fn split(water: Water, mesh: &Mesh<Owner>, elevation: &Elevation, scale: Scale) -> Vec<Water> {
    let Some(basin) = water.basin.filter(|basin| basin.shore_length() > 2.0 * MIN_SHORE) else { return vec![water] };
    let level = basin.level();
    let side_of = |point| match elevation.data_height(point) - level {
        off if off.abs() <= OFF_LEVEL => Ordering::Equal,
        off => off.total_cmp(&0.0),
    };
    // Steep banks lift the corners of any triangle, and a bed lowers its middle.
    let side = |triangle: usize| {
        let corners = mesh.corners(triangle);
        match side_of(centre(corners)) {
            Ordering::Less if corners.into_iter().all(|corner| side_of(corner).is_ge()) => Ordering::Equal,
            side => side,
        }
    };
    let off: Vec<usize> = water.triangles.iter().copied().filter(|&triangle| side(triangle).is_ne()).collect();
    let is_narrow_mouthed = |arm: &Vec<usize>| {
        let (mut shore, mut mouth) = (0.0, 0.0);
        for (triangle, side) in arm.iter().flat_map(|&triangle| [0, 1, 2].map(|side| (triangle, side))) {
            let [from, to] = mesh.side(triangle, side).map(|end| mesh.points[end as usize]);
            let next = mesh.neighbour(triangle, side).filter(|next| arm.binary_search(next).is_err());
            if let Some(beyond) = next.and_then(|next| mesh.owners[next]) {
                *(if beyond.lake.is_some() { &mut mouth } else { &mut shore }) += scale.distance(from, to);
            }
        }
        shore >= MIN_SHORE.max(SHORE_PER_MOUTH * mouth)
    };
    let mut parts: Vec<Water> = (regions(mesh, &off, side).into_iter().filter(is_narrow_mouthed))
        .map(|arm| Water::new(arm, mesh, elevation, scale))
        .filter(|arm| arm.falls(scale) || arm.basin.is_some_and(|basin| basin.shows_surface()))
        .collect();
    if parts.is_empty() {
        return vec![water];
    }
    let mut rest = water.triangles;
    rest.retain(|triangle| parts.iter().all(|arm| arm.triangles.binary_search(triangle).is_err()));
    parts.extend((!rest.is_empty()).then(|| Water::new(rest, mesh, elevation, scale)));
    parts
}
