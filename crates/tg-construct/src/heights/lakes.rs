//! The lakes of a tile: which waters share a level, and the ground under and around them.

mod arms;
mod dams;
mod water;

use disjoint::DisjointSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tg_core::lattice::Point;
use tg_mesh::{Mesh, Overlay};

pub(crate) use self::dams::are_apart;
use self::water::Water;
use super::elevation::Elevation;
use super::survey::Basin;
use crate::area::{Area, LakeIndex, Owner, triangles_of};
use crate::geometry::Scale;
use crate::input::Class;

/// The part of a lake that lies in one tile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LakePiece {
    /// `None` if the tile has no grid.
    pub(crate) basin: Option<Basin>,
    pub(crate) touches_sea: bool,
}

/// The standing water of a tile. Waters that share a vertex are one body, since that vertex has one height.
pub(crate) struct Lakes {
    /// The parts of each body: what shows of each polygon.
    bodies: Vec<Vec<Water>>,
    scale: Scale,
}

impl Lakes {
    /// Water that falls becomes a river. In `overlay`, the lake of a face is still the index of its polygon.
    pub(crate) fn find(overlay: &mut Overlay<Owner>, elevation: &Elevation, scale: Scale) -> Self {
        let mesh = overlay.mesh();
        let polygon = |triangle: usize| mesh.owners[triangle].and_then(|area| area.lake);
        let wet: Vec<usize> = (0..mesh.triangles.len()).filter(|&triangle| polygon(triangle).is_some()).collect();
        let (mut rivers, mut standing) = (Vec::new(), Vec::new());
        for triangles in arms::regions(mesh, &wet, polygon) {
            let whole = Water::new(triangles, mesh, elevation, scale);
            for part in if whole.falls(scale) { vec![whole] } else { arms::split(whole, mesh, elevation, scale) } {
                (if part.falls(scale) { &mut rivers } else { &mut standing }).push(part);
            }
        }
        let bodies = bodies(standing, mesh);
        rivers.iter().for_each(|river| make_river(river, overlay));
        Self { bodies, scale }
    }

    /// The outlines of the land that must part waters of different levels.
    pub(crate) fn dams(&self, mesh: &Mesh<Owner>) -> Vec<[Point; 4]> {
        let compound = self.bodies.iter().filter(|parts| parts.len() > 1);
        compound.flat_map(|parts| dams::between(parts, mesh, self.scale)).collect()
    }

    /// Gives each face the index of its piece.
    pub(crate) fn number(self, overlay: &mut Overlay<Owner>) -> Vec<LakePiece> {
        if self.bodies.is_empty() {
            return Vec::new();
        }
        let mesh = overlay.mesh();
        let mut is_at_sea = vec![false; mesh.points.len()];
        for vertex in triangles_of(mesh, |class| class == Class::Sea).flat_map(|triangle| mesh.triangles[triangle]) {
            is_at_sea[vertex as usize] = true;
        }
        let mut pieces = Vec::new();
        for parts in self.bodies {
            // A river may be mapped in parts that are each too short to show their fall.
            let (is_compound, body) = (parts.len() > 1, Water::joined(parts));
            if is_compound && body.falls(self.scale) {
                make_river(&body, overlay);
                continue;
            }
            let lake = Some(LakeIndex(pieces.len() as u32));
            change(&body, overlay, |area| Area { lake, ..area });
            let mut vertices = body.triangles.iter().flat_map(|&triangle| overlay.mesh().triangles[triangle]);
            pieces.push(LakePiece { basin: body.basin, touches_sea: vertices.any(|at| is_at_sea[at as usize]) });
        }
        pieces
    }
}

fn bodies(waters: Vec<Water>, mesh: &Mesh<Owner>) -> Vec<Vec<Water>> {
    let (mut joined, mut first_at) = (DisjointSet::with_len(waters.len()), FxHashMap::default());
    for (index, water) in waters.iter().enumerate() {
        for vertex in water.triangles.iter().flat_map(|&triangle| mesh.triangles[triangle]) {
            joined.join(index, *first_at.entry(vertex).or_insert(index));
        }
    }
    let mut waters: Vec<Option<Water>> = waters.into_iter().map(Some).collect();
    joined.sets().into_iter().map(|set| set.into_iter().filter_map(|index| waters[index].take()).collect()).collect()
}

/// It keeps its material.
fn make_river(water: &Water, overlay: &mut Overlay<Owner>) {
    change(water, overlay, |area| {
        let class = if area.class == Class::Lake { Class::Stream } else { area.class };
        Area { class, lake: None, is_on_river: true, ..area }
    });
}

fn change(water: &Water, overlay: &mut Overlay<Owner>, changed: impl Fn(Area) -> Area) {
    let owners = overlay.owners_mut();
    water.triangles.iter().for_each(|&triangle| owners[triangle] = owners[triangle].map(&changed));
}
