//! Filling sliver gaps between polygons that were meant to touch. Left as sea, a gap would be a canyon down to 0 m.

use rustc_hash::FxHashMap;
use tg_core::lattice::Point;
use tg_mesh::{Mesh, Overlay};

use crate::area::{Area, Owner};
use crate::geometry::{Perimeter, Scale};
use crate::input::Class;

/// Metres. Uncovered ground that is narrower than this is a gap, not sea.
const GAP_WIDTH: f64 = 2.5;

/// Square metres. An enclosed patch smaller than this is a gap too, whatever its width.
const GAP_AREA: f64 = 100.0;

struct Search<'a> {
    mesh: &'a Mesh<Owner>,
    leftover: Area,
    scale: Scale,
}

/// The tile's rectangle, with a vertex opposite each of `vertices` that just misses a side. The short edge between the
/// two keeps the sea out of a gap along that side.
pub(super) fn tile_ring<'a>(perimeter: &Perimeter, vertices: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    let scale = perimeter.scale();
    let feet = vertices.filter_map(|&vertex| {
        let foot = perimeter.nearest(vertex);
        (foot != vertex && scale.distance(foot, vertex) < GAP_WIDTH).then_some(foot)
    });
    let mut ring: Vec<Point> = feet.chain(perimeter.corners()).collect();
    ring.sort_by_key(|&point| perimeter.along(point));
    ring
}

/// Gives owners to the faces that no land covers. A gap counts as land: it goes to the polygon over it, or else to one
/// beside it. The rest becomes `leftover`.
pub(super) fn fill(overlay: &mut Overlay<Owner>, leftover: Area, scale: Scale) {
    let fills = fills(&Search { mesh: overlay.mesh(), leftover, scale });
    for (triangle, owner) in overlay.owners_mut().iter_mut().enumerate() {
        if let Some(area) = owner.as_mut().filter(|area| area.is_masked || **area == leftover) {
            *area = match fills.get(&triangle) {
                Some(_) if area.is_masked => Area { is_masked: false, ..*area },
                fill => fill.copied().unwrap_or(leftover),
            };
        }
    }
}

/// The triangles that are gaps, each with the adjacent area that fills it.
fn fills(search: &Search) -> FxHashMap<usize, Area> {
    let mesh = search.mesh;
    let mut is_seen = vec![false; mesh.triangles.len()];
    let mut gaps = Vec::new();
    for triangle in 0..mesh.triangles.len() {
        if search.is_uncovered(triangle) && !is_seen[triangle] {
            let water = search.flood(triangle, &mut is_seen);
            if !search.is_open_water(&water) {
                gaps.extend(water);
            }
        }
    }
    search.choose_fills(gaps)
}

impl Search<'_> {
    fn is_uncovered(&self, triangle: usize) -> bool {
        self.mesh.owners[triangle].is_some_and(|area| area.is_masked || area == self.leftover)
    }

    /// The area beyond a side, if a polygon covers it.
    fn shore(&self, triangle: usize, side: usize) -> Option<Area> {
        self.mesh.owners[self.mesh.neighbour(triangle, side).filter(|&next| !self.is_uncovered(next))?]
    }

    /// Whether a corner is closer than [`GAP_WIDTH`] to a shore on the opposite side.
    fn is_narrow(&self, triangle: usize) -> bool {
        let corners = self.mesh.corners(triangle);
        (0..3).filter(|&side| self.shore(triangle, side).is_some()).any(|side| {
            let (along, aside) = self.scale.beside([corners[side], corners[(side + 1) % 3]], corners[(side + 2) % 3]);
            (0.0..=1.0).contains(&along) && aside < GAP_WIDTH
        })
    }

    /// The triangles that can be reached from `start` without passing a narrow place.
    fn flood(&self, start: usize, is_seen: &mut [bool]) -> Vec<usize> {
        is_seen[start] = true;
        let mut reached = vec![start];
        let mut done = usize::from(self.is_narrow(start));
        while let Some(&triangle) = reached.get(done) {
            done += 1;
            for side in 0..3 {
                let [from, to] = self.mesh.side(triangle, side).map(|end| self.mesh.points[end as usize]);
                if let Some(next) = self.mesh.neighbour(triangle, side)
                    && self.is_uncovered(next)
                    && !is_seen[next]
                    && self.scale.distance(from, to) >= GAP_WIDTH
                    && !self.is_narrow(next)
                {
                    is_seen[next] = true;
                    reached.push(next);
                }
            }
        }
        reached
    }

    fn is_open_water(&self, triangles: &[usize]) -> bool {
        let corners = triangles.iter().map(|&triangle| self.mesh.corners(triangle));
        let leaves_tile = |&triangle: &usize| (0..3).any(|side| self.mesh.neighbour(triangle, side).is_none());
        corners.clone().any(|corners| self.scale.width(corners) >= GAP_WIDTH)
            && (corners.map(|corners| self.scale.area(corners)).sum::<f64>() >= GAP_AREA
                || triangles.iter().any(leaves_tile))
    }

    /// A gap goes to the lowest-ranked area near it, so that a road or a lake does not grow ragged.
    fn choose_fills(&self, gaps: Vec<usize>) -> FxHashMap<usize, Area> {
        let around = |triangle: usize| (0..3).filter_map(move |side| self.mesh.neighbour(triangle, side));
        let mut fills: FxHashMap<usize, Option<Area>> = gaps.iter().map(|&gap| (gap, None)).collect();
        let mut settled = Vec::new();
        for gap in gaps {
            let near = around(gap).filter(|next| fills.contains_key(next)).chain([gap]);
            let shores = near.flat_map(|triangle| (0..3).filter_map(move |side| self.shore(triangle, side)));
            if let Some(fill) = shores.filter(|area| area.class != Class::Hole).max_by_key(|area| area.style) {
                fills.insert(gap, Some(fill));
                settled.push((gap, fill));
            }
        }
        while let Some((gap, fill)) = settled.pop() {
            for next in around(gap) {
                if let Some(unsettled @ None) = fills.get_mut(&next) {
                    *unsettled = Some(fill);
                    settled.push((next, fill));
                }
            }
        }
        fills.into_iter().filter_map(|(gap, fill)| Some((gap, fill?))).collect()
    }
}
