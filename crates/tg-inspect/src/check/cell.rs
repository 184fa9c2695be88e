//! The faults of a cell of World Scenery 3.0.

use std::collections::BTreeMap;
use std::path::Path;

use tg_core::FileError;
use tg_core::geodesy::LonLat;
use tg_vpb::{Cell, StoredCell, Tile};

use super::{Finding, Warnings};
use crate::cell::place_on;
use crate::extent::centre_of;

pub(super) fn findings(path: &Path, warnings: Warnings) -> Result<Vec<Finding>, FileError> {
    let stored = StoredCell::read(path)?;
    let (cell, mut found) = (stored.cell, unknown_classes(path, &stored, warnings));
    // A root file lies two folders down in vpb, and an archive one.
    let whole = std::path::absolute(path).map_err(|error| FileError::read(path, error))?;
    let vpb = whole.ancestors().skip(2).take(2).find(|vpb| cell.find(vpb).is_some());
    if vpb.is_none() && whole.ancestors().any(|folder| folder.ends_with("vpb")) {
        let message = "FlightGear looks for this cell in another folder";
        found.push(Finding::new("misplaced", path, Some(centre_of(cell.bounds())), message));
    }
    for is_north in [false, true] {
        // A neighbour that cannot be read is reported in its own turn.
        let beyond = cell.beside(i8::from(!is_north), i8::from(is_north)).zip(vpb);
        let beyond = beyond.and_then(|(cell, vpb): (Cell, _)| StoredCell::read(&cell.find(vpb)?).ok());
        for tile in stored.tiles.values() {
            let (next, is_beyond) = tile.id.next(is_north);
            let next = if is_beyond { beyond.as_ref() } else { Some(&stored) }.and_then(|cell| cell.tiles.get(&next));
            found.extend(next.and_then(|next| crack(path, tile, next, is_north)));
        }
    }
    Ok(found)
}

/// One finding for each class that FlightGear has no material for, where it is first used.
fn unknown_classes(path: &Path, stored: &StoredCell, warnings: Warnings) -> Vec<Finding> {
    let mut places: BTreeMap<_, LonLat> = BTreeMap::new();
    for tile in stored.leaves().filter(|_| warnings != Warnings::Skip) {
        for run in tile.classes.values().chunk_by(PartialEq::eq) {
            places.entry(run[0]).or_insert_with(|| centre_of(tile.bounds));
        }
    }
    let unknown = places.into_iter().filter(|(class, _)| class.material().is_none());
    let finding = |(class, place): (tg_vpb::LandClass, _)| {
        let message = format!("FlightGear 2024.1 has no material for land class {}", class.0);
        let mut finding = Finding::new("material", path, Some(place), message);
        finding.is_warning = warnings == Warnings::Report;
        finding
    };
    unknown.map(finding).collect()
}

/// The greatest step between a tile and the next of its level. The sea does not count, as FlightGear puts it at 0.
fn crack(path: &Path, tile: &Tile, next: &Tile, is_north: bool) -> Option<Finding> {
    let steps = tile.heights.width() - 1;
    let on_side = |across: f64, along: f64| if is_north { [along, across] } else { [across, along] };
    let is_sea = |tile: &Tile, place| tile.class_at(place).is_at_sea_level();
    let step = |sample: usize| {
        let [own, other] = [1.0, 0.0].map(|across| on_side(across, sample as f64 / steps as f64));
        let step = (tile.height_at(own) - next.height_at(other)).abs();
        (step > 0.0 && !is_sea(tile, own) && !is_sea(next, other)).then_some((step, own))
    };
    let (step, place) = (0..=steps).filter_map(step).max_by(|one, other| one.0.total_cmp(&other.0))?;
    let message =
        format!("tile {} is {step:.2} m off the next to the {}", tile.id, if is_north { "north" } else { "east" });
    Some(Finding::new("crack", path, Some(place_on(tile, place)), message))
}
