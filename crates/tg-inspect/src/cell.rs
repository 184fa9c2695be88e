//! The ground of a tile of World Scenery 3.0. Places on it are shares of its width and height, from the south-west.

use std::collections::BTreeMap;

use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, Position, metres_per_degree};
use tg_vpb::{LandClass, StoredCell, Tile};

use crate::extent::Extent;

pub(crate) fn place_on(tile: &Tile, [across, up]: [f64; 2]) -> LonLat {
    let Bounds { west, south, east, north } = tile.bounds;
    LonLat::new(west + (east - west) * across, south + (north - south) * up)
}

/// Its samples, row by row.
pub(crate) fn positions(tile: &Tile) -> impl Iterator<Item = Position> {
    let side = tile.heights.width();
    let place = move |index: usize| [index % side, index / side].map(|steps| steps as f64 / (side - 1) as f64);
    (0..).zip(tile.heights.values()).map(move |(index, &height)| place_on(tile, place(index)).at_height(height.into()))
}

/// The box around its tiles that are not all sea, or else all of it.
pub(crate) fn land_bounds(stored: &StoredCell) -> Bounds {
    let ashore = stored.leaves().filter(|tile| !is_open_sea(tile));
    ashore.map(|tile| tile.bounds).collect::<Extent>().bounds().unwrap_or(stored.cell.bounds())
}

pub(crate) fn is_open_sea(tile: &Tile) -> bool {
    tile.classes.values().iter().all(|class| class.is_water() && class.is_at_sea_level())
}

/// The class that shows at a place. The water raster lies over the classes, and does not tell sea from lake.
pub(crate) fn class_shown(tile: &Tile, place: [f64; 2]) -> LandClass {
    const LAKE: LandClass = LandClass(41);
    let class = tile.class_at(place);
    if !class.is_water() && tile.water.as_ref().is_some_and(|water| water.is_water(place)) { LAKE } else { class }
}

/// Adds the area of each class of a tile, by its pixels.
pub(crate) fn add_km2(tile: &Tile, areas: &mut BTreeMap<LandClass, f64>) {
    let (side, classes) = (tile.classes.width(), tile.classes.values());
    let degrees = (tile.bounds.north - tile.bounds.south) / side as f64;
    for (row, pixels) in classes.chunks(side).enumerate() {
        let [east, north] = metres_per_degree(tile.bounds.south + (row as f64 + 0.5) * degrees);
        for run in pixels.chunk_by(PartialEq::eq) {
            *areas.entry(run[0]).or_default() += run.len() as f64 * east * north * degrees * degrees / 1e6;
        }
    }
}
