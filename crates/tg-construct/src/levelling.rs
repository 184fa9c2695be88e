//! Levelling roads and streams from side to side.
//!
//! Their heights minimise the integral of (height - ground)² + reach² × slope². Across a strip much narrower than
//! the reach that leaves no slope, while along it the ground is still followed. It needs no centre line, so it serves
//! junctions and hand-drawn polygons too.

mod solver;

use tg_mesh::Mesh;

use self::solver::System;
use crate::layout::Owner;
use crate::scale::Scale;

/// The reach in widths of the triangle. A strip keeps 1 / (1 + 12 × 2²) of the ground's slope across it.
const REACH_IN_WIDTHS: f64 = 2.0;

/// Metres. The least holds small triangles flat; the most keeps a wide area from flattening hills.
const REACH_LIMITS: (f64, f64) = (12.0, 100.0);

/// Metres. A thinner triangle counts as this wide, or it would be infinitely stiff.
const MIN_WIDTH: f64 = 0.05;

/// Changes the `heights` of the free corners of `triangles`.
pub(crate) fn level(
    mesh: &Mesh<Owner>,
    triangles: impl Iterator<Item = usize>,
    scale: Scale,
    heights: &mut [f64],
    is_free: impl Fn(u32) -> bool,
) {
    let mut system = System::default();
    let (mut unknowns, mut vertices) = (vec![None; mesh.points.len()], Vec::new());
    let mut is_level = true;
    for triangle in triangles {
        let (corners, points) = (mesh.triangles[triangle], mesh.corners(triangle));
        let opposite = [0, 1, 2].map(|corner| scale.offset(points[(corner + 1) % 3], points[(corner + 2) % 3]));
        let longest = opposite.iter().map(|side| side.dot(*side)).fold(0.0, f64::max).sqrt();
        let width = (2.0 * scale.area(points) / longest).max(MIN_WIDTH);
        let (area, reach) = (width * longest / 2.0, (REACH_IN_WIDTHS * width).clamp(REACH_LIMITS.0, REACH_LIMITS.1));
        let rows = corners.map(|vertex| {
            let add = || {
                vertices.push(vertex as usize);
                system.add_unknown()
            };
            is_free(vertex).then(|| *unknowns[vertex as usize].get_or_insert_with(add))
        });
        for (corner, row) in rows.into_iter().enumerate() {
            let Some(row) = row else { continue };
            for other in 0..3 {
                let stiffness = reach * reach * opposite[corner].dot(opposite[other]) / (4.0 * area);
                let rise = heights[corners[other] as usize] - heights[corners[corner] as usize];
                is_level &= rise == 0.0;
                system.add_load(row, -stiffness * rise);
                if let Some(column) = rows[other] {
                    system.add(row, column, stiffness + area / if row == column { 6.0 } else { 12.0 });
                }
            }
        }
    }
    if !is_level {
        for (vertex, change) in vertices.into_iter().zip(system.solve()) {
            heights[vertex] += change;
        }
    }
}
