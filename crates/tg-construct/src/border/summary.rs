//! The summary of a tile's border: all that its neighbours need to know of it.

use serde::{Deserialize, Serialize};
use tg_core::lattice::Point;
use tg_mesh::Mesh;

use super::approaches::Approaches;
use super::crossings::Reach;
use super::profile::{Profile, Sample};
use crate::area::{Area, Owner};
use crate::cover::Cover;
use crate::geometry::{Along, Perimeter, lerp};
use crate::heights::lakes::LakePiece;
use crate::heights::sea::Sea;
use crate::heights::{HeightOverride, TileBanks};
use crate::high_sea::HighSea;
use crate::input::Class;

/// Metres that a fitted point must keep from a polygon vertex.
const NODE_CLEARANCE: f64 = 0.5;

/// A vertex that a tile needs on its perimeter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct BorderVertex {
    along: Along,
    overrides: HeightOverride,
    /// What overrides heights between this vertex and the next.
    onward: HeightOverride,
    /// Metres by which levelling a road raises the ground here.
    road_offset: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct BorderSummary {
    /// Sorted, and with the four corners among them.
    vertices: Vec<BorderVertex>,
    profile: Option<Profile>,
    pub(super) banks: Box<TileBanks>,
    pub(super) lakes: Vec<LakePiece>,
    pub(super) reaches: Vec<Reach>,
    pub(super) sea: Sea,
    pub(super) high_sea: HighSea,
}

impl BorderSummary {
    /// `mesh` is the overlay that `cover` was traced from.
    pub(super) fn new(perimeter: Perimeter, cover: &Cover, mesh: &Mesh<Owner>) -> Self {
        let (points, overrides) = (cover.outline.points(), cover.overrides());
        let Approaches { offsets, reaches } = Approaches::new(&perimeter, &cover.elevation, mesh);
        let mut stretches: Vec<(BorderVertex, Area)> = (cover.outline.edges().iter())
            .filter_map(|edge| {
                let (start, area) = match (edge.left, edge.right) {
                    (Some(area), None) => (edge.ends[0] as usize, area),
                    (None, Some(area)) => (edge.ends[1] as usize, area),
                    _ => return None,
                };
                let (along, road_offset) =
                    (perimeter.along(points[start])?, offsets.get(&points[start]).copied().unwrap_or(0.0));
                Some((
                    BorderVertex {
                        along,
                        overrides: overrides[start],
                        onward: HeightOverride::default().with(area),
                        road_offset,
                    },
                    area,
                ))
            })
            .collect();
        stretches.sort_unstable_by_key(|(vertex, _)| vertex.along);

        let scale = perimeter.scale();
        let vertex_for = |point: Point, is_wanted: fn(Class) -> bool| {
            let along = perimeter.along(point)?;
            let ((before, area), (after, _), _) = perimeter.between(&stretches, along, |(vertex, _)| vertex.along)?;
            let is_clear = [before, after]
                .iter()
                .all(|other| scale.distance(perimeter.point(other.along), point) > NODE_CLEARANCE);
            (is_clear && is_wanted(area.class)).then_some(BorderVertex {
                along,
                overrides: before.onward,
                onward: before.onward,
                road_offset: 0.0,
            })
        };
        let fitted = cover
            .nodes
            .iter()
            .filter_map(|&node| vertex_for(node, |class| matches!(class, Class::Land | Class::Island | Class::Plain)));
        let lattice = perimeter
            .lattice()
            .filter_map(|point| vertex_for(point, |class| !matches!(class, Class::Hole | Class::Road | Class::Stream)));
        let mut vertices: Vec<_> = stretches.iter().map(|&(vertex, _)| vertex).chain(fitted).chain(lattice).collect();
        vertices.sort_by_key(|vertex| vertex.along);
        vertices.dedup_by_key(|vertex| vertex.along);
        let (profile, banks) =
            (Profile::new(&perimeter, &cover.elevation, points), cover.elevation.banks.clone().into());
        let (lakes, sea) = (cover.lakes.clone(), cover.sea.clone());
        Self { vertices, profile, banks, lakes, reaches, sea, high_sea: cover.high_sea }
    }

    /// Lets the neighbours' ground set the heights of the sides, also where this tile has sea.
    pub(super) fn yield_sea(&mut self) {
        for vertex in &mut self.vertices {
            (vertex.overrides.is_at_sea, vertex.onward.is_at_sea) = (false, false);
        }
    }

    pub(super) fn vertices(&self) -> impl Iterator<Item = Along> {
        self.vertices.iter().map(|vertex| vertex.along)
    }

    pub(super) fn overrides(&self, perimeter: &Perimeter, along: Along) -> HeightOverride {
        let stretch = perimeter.between(&self.vertices, along, |vertex| vertex.along);
        stretch.map_or(
            HeightOverride::default(),
            |(before, ..)| if before.along == along { before.overrides } else { before.onward },
        )
    }

    /// The ground, with roads levelled, if the tile has a grid.
    pub(super) fn ground(&self, perimeter: &Perimeter, along: Along) -> Option<Sample> {
        let [height, east, north] = self.profile.as_ref()?.at(perimeter, along);
        let height = self.banks.height(perimeter.point(along), height);
        let (before, after, fraction) = perimeter.between(&self.vertices, along, |vertex| vertex.along)?;
        let is_on_road = before.along == along || (before.road_offset != 0.0 && after.road_offset != 0.0);
        Some([
            height + if is_on_road { lerp(before.road_offset, after.road_offset, fraction) } else { 0.0 },
            east,
            north,
        ])
    }
}
