//! The border of a tile in `--match-dir`, which new tiles must meet.

use std::collections::BTreeMap;
use std::path::Path;

use tg_core::FileError;
use tg_core::geodesy::{LonLat, Position, Vector, wrap_lon};
use tg_core::lattice::Point;
use tg_mesh::btg::{Corner, Model};

use crate::geometry::{Along, Perimeter, lerp};
use crate::input::{Class, Priorities};

/// Metres by which the file's rounding may have moved a vertex off a side, or along it.
const ROUNDING: f64 = 0.003;

#[derive(Clone, Copy, Debug)]
pub(super) struct ExistingVertex {
    pub(super) along: Along,
    pub(super) height: f64,
    pub(super) normal: Vector,
    pub(super) is_on_lake: bool,
}

/// The vertices on its perimeter, in order.
#[derive(Debug)]
pub(super) struct ExistingBorder(pub(super) Vec<ExistingVertex>);

impl ExistingBorder {
    /// `None` if `folder` has no such tile.
    pub(super) fn read(
        folder: &Path,
        perimeter: &Perimeter,
        priorities: &Priorities,
    ) -> Result<Option<Self>, FileError> {
        let roots = [folder.to_owned(), folder.join("Terrain")];
        let mut paths =
            roots.iter().flat_map(|root| ["btg.gz", "btg"].map(|extension| perimeter.bucket.file(root, extension)));
        let Some(path) = paths.find(|path| path.exists()) else { return Ok(None) };
        let model = Model::read(&path)?;
        let places: Vec<_> =
            (0..model.vertices.len() as u32).map(|vertex| on_perimeter(perimeter, model.position(vertex)?)).collect();
        let mut sides = BTreeMap::new();
        for surface in &model.surfaces {
            let is_on_lake =
                priorities.rank(&surface.material).is_some_and(|rank| priorities.class(rank) == Class::Lake);
            let vertex = |corner: &Corner| {
                let (place, normal) = (places.get(corner.vertex as usize)?, model.normal(corner.normal)?);
                Some(place.map(|(along, height)| ExistingVertex { along, height, normal, is_on_lake }))
            };
            for corners in &surface.triangles {
                let [Some(a), Some(b), Some(c)] = corners.each_ref().map(vertex) else {
                    let fault = format!("a triangle of {} has an index out of range", surface.material);
                    return Err(FileError::invalid(&path, fault));
                };
                for (side, ends) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
                    if ends.iter().any(Option::is_some) {
                        sides.insert([corners[side].vertex, corners[(side + 1) % 3].vertex], ends);
                    }
                }
            }
        }
        // Rounding hides whether a vertex is on the perimeter or just inside. Only one on it ends an open side.
        let open = sides.iter().filter(|&(&[from, to], _)| !sides.contains_key(&[to, from]));
        let mut vertices: Vec<ExistingVertex> = open.flat_map(|(_, &ends)| ends).flatten().collect();
        vertices.sort_by_key(|vertex| (vertex.along, !vertex.is_on_lake));
        vertices.dedup_by_key(|vertex| vertex.along);
        Ok(Some(Self(vertices)))
    }

    /// The vertex at `along`, within rounding, if there is one.
    pub(super) fn vertex_at(&self, perimeter: &Perimeter, along: Along) -> Option<&ExistingVertex> {
        let (before, after, fraction) = perimeter.between(&self.0, along, |vertex| vertex.along)?;
        let nearest = if fraction < 0.5 { before } else { after };
        (perimeter.scale().distance(perimeter.point(nearest.along), perimeter.point(along)) <= ROUNDING)
            .then_some(nearest)
    }

    /// The height and the normal at `along`.
    pub(super) fn surface(&self, perimeter: &Perimeter, along: Along) -> Option<(f64, Vector)> {
        self.vertex_at(perimeter, along).map(|vertex| (vertex.height, vertex.normal)).or_else(|| {
            let (before, after, fraction) = perimeter.between(&self.0, along, |vertex| vertex.along)?;
            Some((
                lerp(before.height, after.height, fraction),
                before.normal * (1.0 - fraction) + after.normal * fraction,
            ))
        })
    }
}

/// The place on the perimeter and the height of an ECEF point, if it lies on the perimeter.
fn on_perimeter(perimeter: &Perimeter, point: Vector) -> Option<(Along, f64)> {
    let Position { place, height } = Position::from_ecef(point);
    let found = Point::nearest(LonLat::new(wrap_lon(place.lon, perimeter.bucket.centre().lon), place.lat));
    let foot = perimeter.nearest(found);
    let is_there = (foot.lon_lat().at_height(height).to_ecef() - point).length() <= ROUNDING;
    is_there.then_some((perimeter.along(foot)?, height))
}
