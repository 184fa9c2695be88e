//! The heights of a tile's vertices: the rules of [`crate::heights`], in their order.

use tg_core::lattice::Point;
use tg_mesh::Mesh;

use crate::area::{Owner, triangles_of};
use crate::border::{Seam, SeamVertex};
use crate::cover::Cover;
use crate::geometry::Scale;
use crate::heights::rivers::{self, Hold};
use crate::heights::{HeightOverride, roads};
use crate::input::Class;

pub(super) fn of(
    mesh: &Mesh<Owner>,
    cover: &Cover,
    seam: &Seam,
    on_seam: &[Option<&SeamVertex>],
    scale: Scale,
) -> Vec<f64> {
    let start = |((&point, on_seam), overrides): ((&Point, &Option<&SeamVertex>), HeightOverride)| {
        let (height, hold) = match overrides {
            HeightOverride { airport_height: Some(height), .. } => (height, None),
            HeightOverride { is_at_sea: true, .. } => (cover.sea.level, Some(Hold::Sea)),
            HeightOverride { lake: Some(lake), .. } => (seam.lake_level(lake), Some(Hold::Fixed)),
            _ if on_seam.is_some_and(|vertex| vertex.is_inlet) => (0.0, Some(Hold::Inlet)),
            _ if on_seam.is_some() => (0.0, Some(Hold::Fixed)),
            _ => (seam.above_sea_bed(point, cover.elevation.height(point)), Some(Hold::Free)),
        };
        (on_seam.map_or(height, |vertex| vertex.height), hold)
    };
    let (mut heights, holds): (Vec<f64>, Vec<Option<Hold>>) =
        mesh.points.iter().zip(on_seam).zip(overrides(cover, mesh)).map(start).unzip();
    let strips: Vec<usize> = triangles_of(mesh, Class::is_levelled).collect();
    roads::level(mesh, &strips, scale, &mut heights, |vertex| holds[vertex as usize] == Some(Hold::Free));
    rivers::descend(mesh, scale, &mut heights, |vertex| holds[vertex]);
    heights
}

fn overrides(cover: &Cover, mesh: &Mesh<Owner>) -> Vec<HeightOverride> {
    let mut overrides = cover.overrides();
    overrides.resize(mesh.points.len(), HeightOverride::default());
    for (corners, owner) in mesh.triangles.iter().zip(&mesh.owners) {
        if let Some(area) = owner.filter(|area| matches!(area.class, Class::Sea | Class::Lake)) {
            for &corner in corners {
                overrides[corner as usize] = overrides[corner as usize].with(area);
            }
        }
    }
    overrides
}
