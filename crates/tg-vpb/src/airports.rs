//! The ground under airports. World Scenery 3.0 has no hole for them, so it must lie just beneath their models.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tg_core::FileError;
use tg_core::geodesy::{Position, lon_shift, wrap_lon};
use tg_mesh::btg::Model;
use tg_mesh::check::{is_paint, stray_vertex};

use crate::cell::{Cell, FINEST, FINEST_TILES, HEIGHT_STEPS};
use crate::raster::Raster;
use crate::sample::rounded;
use crate::scan::{self, Corner};

const STEPS_PER_DEGREE: i64 = (FINEST_TILES * HEIGHT_STEPS) as i64;

/// Metres between an airport and the ground beneath it.
const CLEARANCE: f64 = 0.5;

/// Steps of the finest grid between the places at which an edge is looked at.
const PROBE_SPACING: f64 = 0.125;

/// Coarser levels are seen from too far to tell an airport, and would get wide pits.
const COARSEST_FITTED: u8 = 4;

/// The lowest height of any airport in each square of the finest grid, by column and row from the cell's corner.
pub(crate) struct AirportFloors(Vec<([i64; 2], f64)>);

impl AirportFloors {
    pub(crate) fn read(cell: Cell, models: &[PathBuf]) -> Result<Self, FileError> {
        let squares: Vec<_> = models.par_iter().map(|path| squares_of(path, cell)).collect();
        Ok(Self(squares.into_iter().collect::<Result<Vec<_>, _>>()?.concat()))
    }

    /// Sets the corners of each square that an airport touches just under it, so that no ground shows through.
    ///
    /// On the finest level it also raises them, so that the airport does not float. The sea stays at 0.
    pub(crate) fn fit(&self, level: u8, heights: &mut Raster<f32>) {
        let mut floors: FxHashMap<[usize; 2], f64> = FxHashMap::default();
        for &(square, height) in self.0.iter().filter(|_| level >= COARSEST_FITTED) {
            let [x, y] = square.map(|steps| steps >> (FINEST - level));
            let within = |steps: i64| usize::try_from(steps).ok().filter(|&steps| steps < heights.width());
            for (x, y) in [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)] {
                within(x).zip(within(y)).into_iter().for_each(|corner| lower(&mut floors, corner.into(), height));
            }
        }
        for ([x, y], floor) in floors {
            let (height, floor) = (&mut heights.row_mut(y)[x], rounded(floor - CLEARANCE));
            *height = if level == FINEST && *height != 0.0 { floor } else { height.min(floor) };
        }
    }
}

fn lower(lowest: &mut FxHashMap<[usize; 2], f64>, place: [usize; 2], height: f64) {
    lowest.entry(place).and_modify(|known| *known = known.min(height)).or_insert(height);
}

fn squares_of(path: &Path, cell: Cell) -> Result<Vec<([i64; 2], f64)>, FileError> {
    let model = Model::read(path)?;
    // Measured from a corner of its own, a model gives the same heights to each cell that it touches.
    let centre = Position::from_ecef(model.centre).place;
    let (west, south) = (centre.lon.floor() - 2.0, centre.lat.floor() - 2.0);
    let corner = |Position { place, height }| Corner {
        x: (wrap_lon(place.lon, centre.lon) - west) * STEPS_PER_DEGREE as f64,
        y: (place.lat - south) * STEPS_PER_DEGREE as f64,
        height,
    };
    let corners: Vec<Corner> =
        (0..).map_while(|vertex| model.position(vertex)).map(Position::from_ecef).map(corner).collect();
    if let Some(vertex) = stray_vertex(&model) {
        return Err(FileError::invalid(path, format!("vertex {vertex} is not on the earth")));
    }

    let (mut lowest, reach) = (FxHashMap::default(), 5 * STEPS_PER_DEGREE as usize);
    let is_near = |corner: &Corner| [corner.x, corner.y].iter().all(|steps| (1.0..reach as f64).contains(steps));
    let ground = model.surfaces.iter().filter(|surface| !is_paint(&surface.material));
    for triangle in ground.flat_map(|surface| &surface.triangles) {
        let found = triangle.map(|corner| corners.get(corner.vertex as usize).copied().filter(is_near));
        let [Some(a), Some(b), Some(c)] = found else { continue };
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let probes = ((to.x - from.x).abs().max((to.y - from.y).abs()) / PROBE_SPACING) as u32 + 1;
            for probe in (0..probes).map(|probe| from.towards(to, f64::from(probe) / f64::from(probes))) {
                lower(&mut lowest, [probe.x as usize, probe.y as usize], probe.height);
            }
        }
        scan::triangle([a, b, c], &[1..reach, 1..reach], |span| {
            for (x, y) in span.columns.clone().map(|x| (x, span.row)) {
                for square in [[x - 1, y - 1], [x, y - 1], [x - 1, y], [x, y]] {
                    lower(&mut lowest, square, span.height(x));
                }
            }
        });
    }
    let origin = cell.bounds();
    let [east, north] = [west + lon_shift(west, origin.west) - origin.west, south - origin.south]
        .map(|degrees| degrees as i64 * STEPS_PER_DEGREE);
    Ok(lowest.into_iter().map(|([x, y], height)| ([x as i64 + east, y as i64 + north], height)).collect())
}
