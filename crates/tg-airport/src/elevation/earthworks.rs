//! The ground within a site's base: the smooth surface near the pavements, and banks from there to the terrain.

use tg_core::FileError;
use tg_core::geodesy::LonLat;
use tg_mesh::bank::{self, BLOCK_CELLS, Banks, GradedRing, Station};

use super::dem::Dem;
use super::surface::Surface;
use crate::geometry::{Projection, Xy, bounds, from_grid, to_grid};
use crate::layout::PlanMesh;

/// Metres between the places where an outline is compared with the terrain.
pub(crate) const STATION_SPACING: f64 = 15.0;

/// Metres between the closest height nodes.
const NODE_SPACING: f64 = 25.0;

pub(crate) struct Earthworks<'a> {
    projection: &'a Projection,
    pub(super) surface: Surface,
    /// `None` if the whole base is graded.
    banks: Option<Banks>,
}

impl<'a> Earthworks<'a> {
    /// `graded` is the outline of the part that lies on `surface`, if that is not the whole base.
    pub(crate) fn new(
        surface: Surface,
        graded: Option<&[Vec<Xy>]>,
        projection: &'a Projection,
        dem: &mut Dem,
    ) -> Result<Self, FileError> {
        let Some(graded) = graded else { return Ok(Self { projection, surface, banks: None }) };
        let mut station = |&at: &Xy| {
            let height = surface.height(at);
            Ok(Station::new(to_grid(at), height, dem.above_sea_bed(projection.place(at))?.unwrap_or(height)))
        };
        let rings =
            graded.iter().map(|ring| ring.iter().map(&mut station).collect::<Result<_, _>>().map(GradedRing::new));
        let banks = Banks::new(&rings.collect::<Result<Vec<_>, FileError>>()?, |point| from_grid(point).into());
        Ok(Self { projection, surface, banks: Some(banks) })
    }

    /// The height at `at`, which is `place`, if that is not on the smooth surface.
    pub(super) fn off_surface(
        &self,
        at: Xy,
        place: impl Fn() -> LonLat,
        dem: &mut Dem,
    ) -> Result<Option<f64>, FileError> {
        let Some(banks) = self.banks.as_ref().filter(|banks| !banks.is_graded(at.into())) else { return Ok(None) };
        Ok(dem.above_sea_bed(place())?.map(|terrain| banks.height(at.into(), terrain)))
    }

    /// The points that the grass of `plan` needs to follow the banks and the terrain.
    pub(crate) fn nodes(&self, plan: &PlanMesh, dem: &mut Dem) -> Result<Vec<Xy>, FileError> {
        if self.banks.is_none() || plan.corners.is_empty() {
            return Ok(Vec::new());
        }
        let on_plan = |[column, row]: [i64; 2]| Xy { x: column as f64, y: row as f64 } * NODE_SPACING;
        let block_of = |at: Xy| [at.x, at.y].map(|metres| (metres / NODE_SPACING / BLOCK_CELLS as f64).floor() as i64);
        let [low, high] = bounds(plan.mesh.points.iter().copied().map(from_grid)).map(block_of);
        let blocks = (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| [x, y])).filter(|&[x, y]| {
            let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            plan.has_grass_in(&corners.map(|corner| on_plan(corner.map(|blocks| blocks * BLOCK_CELLS))))
        });
        let sample = |point| {
            let (at, smooth) = (on_plan(point), self.surface.height(on_plan(point)));
            Ok([self.off_surface(at, || self.projection.place(at), dem)?.unwrap_or(smooth), smooth])
        };
        bank::nodes(blocks, sample).map(|nodes| nodes.into_iter().map(on_plan).collect())
    }
}
