//! Levelling roads and streams from side to side.
//!
//! Their heights minimise the integral of (height - ground)² + radius² × slope², by linear finite elements. A strip much
//! narrower than the smoothing radius keeps no cross slope, but still follows the ground along its length. This needs
//! no centre line, so it works for junctions and hand-drawn polygons too.

mod solver;

use tg_mesh::Mesh;

use self::solver::System;
use crate::area::Owner;
use crate::geometry::Scale;

/// The smoothing radius, in widths of the strip. The strip then keeps 1 / (1 + 12 × 2²) of the ground's cross slope.
const RADIUS_IN_WIDTHS: f64 = 2.0;

/// Metres. The minimum levels a narrow track that joins a wide road; the maximum keeps a wide area from flattening hills.
const RADIUS_LIMITS: (f64, f64) = (12.0, 100.0);

/// Metres. A thinner triangle counts as this wide, or it would be infinitely stiff.
const MIN_WIDTH: f64 = 0.05;

/// A vertex stays within the heights of this many rings of triangles around it.
const RANGE_RINGS: usize = 3;

/// The triangles of one style.
#[derive(Clone, Copy, Default)]
struct Strip {
    area: f64,
    /// The length of the sides that border on other ground.
    edge_length: f64,
}

impl Strip {
    fn radius(self) -> f64 {
        // A piece in the middle of a junction has no such sides.
        let width = (2.0 * self.area / self.edge_length).min(self.area.sqrt());
        (RADIUS_IN_WIDTHS * width).clamp(RADIUS_LIMITS.0, RADIUS_LIMITS.1)
    }
}

/// Changes the `heights` of the free corners of `triangles`.
pub(crate) fn level(
    mesh: &Mesh<Owner>,
    triangles: &[usize],
    scale: Scale,
    heights: &mut [f64],
    is_free: impl Fn(u32) -> bool,
) {
    let is_flat = |&triangle: &usize| mesh.triangles[triangle].iter().all(|&corner| heights[corner as usize] == 0.0);
    if triangles.iter().all(is_flat) {
        return;
    }
    let (strips, mut system) = (strips(mesh, triangles, scale), System::default());
    let (mut unknowns, mut vertices) = (vec![None; mesh.points.len()], Vec::new());
    for &triangle in triangles {
        let (corners, points) = (mesh.triangles[triangle], mesh.corners(triangle));
        let opposite = [0, 1, 2].map(|corner| scale.offset(points[(corner + 1) % 3], points[(corner + 2) % 3]));
        let longest = opposite.iter().map(|side| side.dot(*side)).fold(0.0, f64::max).sqrt();
        let (area, radius) =
            (scale.area(points).max(MIN_WIDTH * longest / 2.0), strips[style_of(mesh, triangle)].radius());
        let rows = corners.map(|vertex| {
            let add = || {
                vertices.push(vertex as usize);
                system.add_unknown()
            };
            is_free(vertex).then(|| *unknowns[vertex as usize].get_or_insert_with(add))
        });
        // Through a wide angle a held corner would act as a lever, and throw the others far past their ground.
        let most = if rows.contains(&None) { 0.0 } else { f64::INFINITY };
        let stiffness = |corner: usize| {
            let mut row = opposite.map(|side| (radius * radius * opposite[corner].dot(side) / (4.0 * area)).min(most));
            row[corner] = -row[(corner + 1) % 3] - row[(corner + 2) % 3];
            row
        };
        for (corner, row) in rows.into_iter().enumerate() {
            let Some(row) = row else { continue };
            for (other, stiffness) in stiffness(corner).into_iter().enumerate() {
                system
                    .add_load(row, stiffness * (heights[corners[corner] as usize] - heights[corners[other] as usize]));
                if let Some(column) = rows[other] {
                    system.add(row, column, stiffness + area / if row == column { 6.0 } else { 12.0 });
                }
            }
        }
    }
    let ranges = ranges(mesh, triangles, heights);
    for (vertex, change) in vertices.into_iter().zip(system.solve()) {
        let [low, high] = ranges[vertex];
        heights[vertex] = (heights[vertex] + change).max(low).min(high);
    }
}

/// The least and the greatest height around each corner of `triangles`.
fn ranges(mesh: &Mesh<Owner>, triangles: &[usize], heights: &[f64]) -> Vec<[f64; 2]> {
    let joined = |one: [f64; 2], other: [f64; 2]| [one[0].min(other[0]), one[1].max(other[1])];
    let corners = || triangles.iter().map(|&triangle| mesh.triangles[triangle].map(|corner| corner as usize));
    let mut ranges: Vec<[f64; 2]> = heights.iter().map(|&height| [height; 2]).collect();
    for _ in 0..RANGE_RINGS {
        let spans: Vec<_> = corners().map(|[a, b, c]| joined(joined(ranges[a], ranges[b]), ranges[c])).collect();
        for (corners, span) in corners().zip(spans) {
            corners.into_iter().for_each(|corner| ranges[corner] = joined(ranges[corner], span));
        }
    }
    ranges
}

fn style_of(mesh: &Mesh<Owner>, triangle: usize) -> usize {
    mesh.owners[triangle].map_or(0, |area| area.style.index())
}

fn strips(mesh: &Mesh<Owner>, triangles: &[usize], scale: Scale) -> Vec<Strip> {
    let count = triangles.iter().map(|&triangle| style_of(mesh, triangle) + 1).max().unwrap_or(0);
    let mut strips = vec![Strip::default(); count];
    for &triangle in triangles {
        let (strip, corners) = (&mut strips[style_of(mesh, triangle)], mesh.corners(triangle));
        let is_edge = |&side: &usize| {
            mesh.neighbour(triangle, side)
                .and_then(|next| mesh.owners[next])
                .is_some_and(|area| !area.class.is_levelled())
        };
        strip.area += scale.area(corners);
        strip.edge_length +=
            (0..3).filter(is_edge).map(|side| scale.distance(corners[side], corners[(side + 1) % 3])).sum::<f64>();
    }
    strips
}
