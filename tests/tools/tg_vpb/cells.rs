//! Building cells, and looking things up in them.

use tg_core::geodesy::LonLat;
use tg_vpb::{StoredCell, Tile};

use crate::support::{Run, Scratch};
use crate::tg_construct::work::{Sides, TILE};

/// The root file of the cell that holds [`TILE`].
pub(super) const ROOT: &str = "out/vpb/e010n10/e010n12/ws_e010n12.osgb";
pub(super) const SUBFOLDER: &str = "out/vpb/e010n10/e010n12/ws_e010n12_root_L0_X0_Y0";

pub(super) fn run(work: &Scratch, [west, south, east, north]: Sides, options: &str) -> Run {
    let sides = format!("--min-lon={west} --min-lat={south} --max-lon={east} --max-lat={north}");
    work.line(&format!("tg-vpb --work-dir=work --output-dir=out {sides} {options} Ground Cover AirportArea AirportObj"))
}

/// Builds the cell that holds [`TILE`].
#[track_caller]
pub(super) fn build(work: &Scratch, options: &str) -> StoredCell {
    run(work, TILE, options).succeeds();
    StoredCell::read(&work.path(ROOT)).unwrap()
}

/// The tile of a level that holds a place, and the place as shares of its sides.
#[track_caller]
pub(super) fn locate(cell: &StoredCell, level: u8, lon: f64, lat: f64) -> (&Tile, [f64; 2]) {
    let mut tiles = cell.tiles.values().filter(|tile| tile.id.level() == level).map(|tile| {
        let size = tile.bounds.north - tile.bounds.south;
        (tile, [(lon - tile.bounds.west) / size, (lat - tile.bounds.south) / size])
    });
    tiles.find(|(_, shares)| shares.iter().all(|share| (0.0..1.0).contains(share))).unwrap()
}

#[track_caller]
pub(super) fn class(cell: &StoredCell, level: u8, lon: f64, lat: f64) -> u8 {
    let (tile, place) = locate(cell, level, lon, lat);
    tile.class_at(place).0
}

#[track_caller]
pub(super) fn height(cell: &StoredCell, level: u8, lon: f64, lat: f64) -> f64 {
    let (tile, place) = locate(cell, level, lon, lat);
    tile.height_at(place)
}

/// The samples of the finest level, as they are stored.
pub(super) fn samples(cell: &StoredCell) -> impl Iterator<Item = (LonLat, f64)> {
    cell.tiles.values().filter(|tile| tile.id.level() == 6).flat_map(|tile| {
        let degrees = |steps: usize| steps as f64 / 2048.0;
        let place = move |at| LonLat::new(tile.bounds.west + degrees(at % 65), tile.bounds.south + degrees(at / 65));
        tile.heights.values().iter().enumerate().map(move |(at, &height)| (place(at), height.into()))
    })
}
