//! Coastline ways to polygons of land and sea, bucket by bucket.
//!
//! An extract holds only a piece of the world's coast, so the sides are given only where that piece can tell them.
//! `tg-construct` decides the rest by the land cover and the elevation.

mod cell;
mod coastline;
#[cfg(test)]
mod tests;

use tg_core::bucket::Bucket;
use tg_core::lattice::Point;
use tg_core::polygon::Role;

use self::cell::Cell;
pub(crate) use self::coastline::Coastline;

/// A bucket with a loose end is judged in cells, this many along each side: about 280 m.
const CELLS_PER_SIDE: i64 = 50;

/// Rings, to be read by the even-odd rule.
pub(crate) type Rings = Vec<Vec<Point>>;

/// What the coastline says of the parts of a bucket. It says nothing of the parts that are left out.
pub(crate) fn sides(coastline: &Coastline, bucket: Bucket) -> [(Role, Rings); 3] {
    let whole = Cell::of(bucket);
    let (mut land, mut sea, mut inland) = (Rings::new(), Rings::new(), Rings::new());
    let mut cells = vec![whole];
    while let Some(cell) = cells.pop() {
        let segments = coastline.segments_in(cell.corners());
        if !segments.is_empty() {
            let is_corner_on_land = |corner| coastline.side_of(corner).is_some_and(|side| side.is_land);
            if let Some(rings) = cell.land(&segments, is_corner_on_land) {
                sea.extend(rings.iter().cloned().chain([cell.ring()]));
                land.extend(rings);
                continue;
            } else if cell == whole {
                cells.extend(whole.divided(CELLS_PER_SIDE));
                continue;
            }
        }
        match coastline.side_of(cell.centre()).map(|side| (side.is_land, side.is_certain && segments.is_empty())) {
            Some((true, true)) => land.push(cell.ring()),
            Some((true, false)) => inland.push(cell.ring()),
            Some((false, true)) => sea.push(cell.ring()),
            _ => {}
        }
    }
    [(Role::Coastline, land), (Role::Offshore, sea), (Role::Inland, inland)]
}
