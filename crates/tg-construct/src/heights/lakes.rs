//! The lakes of a tile, and the height of the ground under each.

use disjoint::DisjointSet;
use serde::{Deserialize, Serialize};
use tg_core::lattice::Point;
use tg_mesh::Overlay;

use super::elevation::Elevation;
use crate::area::{LakeIndex, Owner, triangles_of};
use crate::geometry::{Scale, point_between};
use crate::input::Class;

/// Metres between the places where the ground under a lake is sampled.
const SAMPLE_SPACING: f64 = 100.0;
const MAX_SAMPLES_ALONG_SIDE: f64 = 32.0;

/// The part of a lake that lies in one tile.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LakePiece {
    /// The median height of the ground under it, if the tile has a grid.
    pub(crate) ground: Option<f64>,
    /// Square metres.
    pub(crate) area: f64,
    pub(crate) touches_sea: bool,
}

impl LakePiece {
    /// Merges pieces. The ground is their median, weighted by area.
    pub(crate) fn joined(mut pieces: Vec<Self>) -> Self {
        let (area, touches_sea) =
            (pieces.iter().map(|piece| piece.area).sum(), pieces.iter().any(|piece| piece.touches_sea));
        pieces.retain(|piece| piece.ground.is_some());
        pieces.sort_by(|one, other| one.ground.unwrap_or(0.0).total_cmp(&other.ground.unwrap_or(0.0)));
        let mut remaining = pieces.iter().map(|piece| piece.area).sum::<f64>() / 2.0;
        let median = pieces.iter().find(|piece| {
            remaining -= piece.area;
            remaining <= 0.0
        });
        Self { ground: median.and_then(|piece| piece.ground), area, touches_sea }
    }
}

/// Numbers the lakes. Waters that share a vertex are one lake, since that vertex has one height.
pub(crate) fn number(overlay: &mut Overlay<Owner>, elevation: &Elevation, scale: Scale) -> Vec<LakePiece> {
    let mesh = overlay.mesh();
    let is_wet = |&triangle: &usize| mesh.owners[triangle].is_some_and(|area| area.lake.is_some());
    let wet: Vec<usize> = (0..mesh.triangles.len()).filter(is_wet).collect();
    if wet.is_empty() {
        return Vec::new();
    }
    let mut bodies = DisjointSet::with_len(mesh.points.len());
    for &triangle in &wet {
        let [a, b, c] = mesh.triangles[triangle].map(|corner| corner as usize);
        bodies.join(a, b);
        bodies.join(a, c);
    }
    let mut is_at_sea = vec![false; mesh.points.len()];
    for vertex in triangles_of(mesh, |class| class == Class::Sea).flat_map(|triangle| mesh.triangles[triangle]) {
        is_at_sea[vertex as usize] = true;
    }
    let mut members: Vec<_> =
        wet.into_iter().map(|triangle| (bodies.root_of(mesh.triangles[triangle][0] as usize), triangle)).collect();
    members.sort_unstable();

    let mut pieces = Vec::new();
    for body in members.chunk_by(|one, next| one.0 == next.0) {
        let (mut samples, lake) = (Vec::new(), LakeIndex(pieces.len() as u32));
        for &(_, triangle) in body {
            let touches_sea = overlay.mesh().triangles[triangle].iter().any(|&vertex| is_at_sea[vertex as usize]);
            samples.extend(
                sample(overlay.mesh().corners(triangle), elevation, scale)
                    .map(|piece| LakePiece { touches_sea, ..piece }),
            );
            if let Some(area) = &mut overlay.owners_mut()[triangle] {
                area.lake = Some(lake);
            }
        }
        pieces.push(LakePiece::joined(samples));
    }
    pieces
}

/// Samples the ground in parts of a triangle that have equal areas: rows parallel to one side, each with two more parts than the last.
fn sample([a, b, c]: [Point; 3], elevation: &Elevation, scale: Scale) -> impl Iterator<Item = LakePiece> {
    let whole = scale.area([a, b, c]);
    let rows = (whole.sqrt() / SAMPLE_SPACING).clamp(1.0, MAX_SAMPLES_ALONG_SIDE) as u32;
    (0..rows).flat_map(move |row| {
        let [left, right] =
            [b, c].map(|corner| point_between(a, corner, (f64::from(row) + 2.0 / 3.0) / f64::from(rows)));
        (0..=2 * row).map(move |part| {
            let point = point_between(left, right, (f64::from(part) + 0.5) / f64::from(2 * row + 1));
            let ground = elevation.grid().map(|_| elevation.height(point));
            LakePiece { ground, area: whole / f64::from(rows * rows), touches_sea: false }
        })
    })
}
