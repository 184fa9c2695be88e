//! Sea where there should be land, as when the outline of the land is missing or ends inland.

use std::path::Path;

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, metres_per_degree};
use tg_core::grid::{self, Grid, Ground};
use tg_mesh::btg::Corner;

use super::Finding;
use crate::model::Model;

const SEA: &str = "Ocean";

/// Metres. Coarse data and trees can lift the sea beside a shore almost this far.
const HIGH_GROUND: f64 = 50.0;

/// The sea is compared with the elevation data at this many places along each side of the tile.
const PROBES: usize = 100;

/// The shore and the data never quite agree, so this many places on high ground are forgiven.
const FORGIVEN_PROBES: usize = 20;

/// Judges by the tile's grid if the folder `elevation` has it, and else by the mesh alone.
pub(super) fn finding(
    path: &Path,
    bucket: Bucket,
    model: &Model,
    elevation: Option<&Path>,
) -> Result<Option<Finding>, FileError> {
    let Some(sea) = model.surfaces.iter().find(|surface| surface.material == SEA) else { return Ok(None) };
    let grid = elevation.and_then(|folder| grid::find(folder, bucket)).map(|path| Grid::read(&path)).transpose()?;
    let found = match grid {
        Some(grid) => by_elevation(bucket, model, &sea.triangles, grid),
        None => by_shore(model, &sea.triangles),
    };
    Ok(found.map(|(place, message)| Finding::new("sea", path, Some(place), message)))
}

fn by_elevation(bucket: Bucket, model: &Model, sea: &[[Corner; 3]], grid: Grid) -> Option<(LonLat, String)> {
    let bounds = bucket.bounds();
    let size = [bounds.east - bounds.west, bounds.north - bounds.south].map(|side| side / PROBES as f64);
    // Many sources leave the sea void, and filling that would make it as high as the coast.
    let heights = grid.heights().iter().map(|&height| height.max(0)).collect();
    let ground = Ground::new(Grid::new(grid.columns(), grid.rows(), heights).ok()?)?;
    let probes = (0..PROBES * PROBES).map(|index| {
        let [column, row] = [index / PROBES, index % PROBES].map(|at| at as f64 + 0.5);
        LonLat::new(bounds.west + column * size[0], bounds.south + row * size[1])
    });
    let high: Vec<LonLat> = probes.filter(|&place| ground.height(place) > HIGH_GROUND).collect();
    let levels = model.heights_in(sea, &high);
    let flooded: Vec<LonLat> = high.into_iter().zip(levels).filter_map(|(place, level)| level.map(|_| place)).collect();
    let highest = *flooded.iter().max_by(|&&one, &&other| ground.height(one).total_cmp(&ground.height(other)))?;
    let [east, north] = metres_per_degree(bucket.centre().lat);
    let (km2, metres) = (flooded.len() as f64 * size[0] * east * size[1] * north / 1e6, ground.height(highest));
    let message = format!("{km2:.1} km2 of sea lie where the elevation data has ground of up to {metres:.0} m");
    (flooded.len() > FORGIVEN_PROBES).then_some((highest, message))
}

/// A true coast has some low ground behind it, and a true sea is level.
fn by_shore(model: &Model, sea: &[[Corner; 3]]) -> Option<(LonLat, String)> {
    let mut at_sea: Vec<_> = sea.as_flattened().iter().map(|&corner| model.position(corner)).collect();
    at_sea.sort_by(|one, other| one.height.total_cmp(&other.height));
    let (lowest, highest) = (at_sea.first()?, at_sea.last()?);
    if highest.height > lowest.height + HIGH_GROUND {
        return Some((highest.place, format!("the sea climbs to {:.0} m", highest.height)));
    }

    let mut is_at_sea = vec![false; model.positions.len()];
    sea.as_flattened().iter().for_each(|corner| is_at_sea[corner.vertex as usize] = true);
    let is_wet = |corner: &Corner| is_at_sea[corner.vertex as usize];
    let triangles = model.ground().flat_map(|surface| &surface.triangles);
    let on_shore = triangles.filter(|triangle| triangle.iter().any(is_wet));
    let mut behind: Vec<_> = on_shore.flatten().filter(|at| !is_wet(at)).map(|&at| model.position(at)).collect();
    behind.sort_by(|one, other| one.height.total_cmp(&other.height));
    let (low, middle) = (behind.get(behind.len() / 20)?, behind[behind.len() / 2]);
    let message = format!("all the land behind the shore is high, about {:.0} m; is this sea land?", middle.height);
    (low.height > HIGH_GROUND).then_some((middle.place, message))
}
