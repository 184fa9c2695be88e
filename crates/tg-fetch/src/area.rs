//! Boxes on the map, and the squares of whole degrees in which services keep their data.
//!
//! A box that lies across 180° has an `east` beyond that.

use std::collections::BTreeSet;

use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, metres_per_degree, wrap_lon};

/// A square of whole degrees, by its south-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square {
    pub(crate) south: i32,
    /// From -180 to 179.
    pub(crate) west: i32,
}

impl Square {
    /// The squares, `size` degrees a side, that share some area with a box.
    pub(crate) fn covering(bounds: Bounds, size: i32) -> BTreeSet<Self> {
        let steps =
            |low: f64, high: f64| (low / f64::from(size)).floor() as i32..(high / f64::from(size)).ceil() as i32;
        let row = |row: i32| {
            steps(bounds.west, bounds.east)
                .map(move |column| Self { south: row * size, west: (column * size + 180).rem_euclid(360) - 180 })
        };
        steps(bounds.south.max(-90.0), bounds.north.min(90.0)).flat_map(row).collect()
    }

    /// Such as `S34` and `W071`.
    pub(crate) fn names(self) -> [String; 2] {
        [
            format!("{}{:02}", if self.south < 0 { 'S' } else { 'N' }, self.south.abs()),
            format!("{}{:03}", if self.west < 0 { 'W' } else { 'E' }, self.west.abs()),
        ]
    }

    /// The sides of a square of one degree.
    pub(crate) fn bounds(self) -> Bounds {
        let (west, south) = (f64::from(self.west), f64::from(self.south));
        Bounds { west, south, east: west + 1.0, north: south + 1.0 }
    }

    /// The parts of a box that lie in a square of one degree. There are two where the box's ends meet in it.
    pub(crate) fn parts_of(self, bounds: Bounds) -> impl Iterator<Item = Bounds> {
        let square = self.bounds();
        let parts = turns(bounds).map(|turn| Bounds {
            west: turn.west.max(square.west),
            south: turn.south.max(square.south),
            east: turn.east.min(square.east),
            north: turn.north.min(square.north),
        });
        parts.into_iter().filter(|part| part.west < part.east && part.south < part.north)
    }
}

/// A box, and the same box a full turn to the west and to the east.
pub(crate) fn turns(bounds: Bounds) -> [Bounds; 3] {
    [0.0, -360.0, 360.0].map(|turn| Bounds { west: bounds.west + turn, east: bounds.east + turn, ..bounds })
}

pub(crate) fn holds(bounds: Bounds, place: LonLat) -> bool {
    let lon = wrap_lon(place.lon, (bounds.west + bounds.east) / 2.0);
    (bounds.west..=bounds.east).contains(&lon) && (bounds.south..=bounds.north).contains(&place.lat)
}

/// The box with `metres` more on each side. One that reaches a pole goes right round the earth.
pub(crate) fn widened(bounds: Bounds, metres: f64) -> Bounds {
    let high = metres / metres_per_degree((bounds.south + bounds.north) / 2.0)[1];
    let (south, north) = ((bounds.south - high).max(-90.0), (bounds.north + high).min(90.0));
    let wide = metres / metres_per_degree(north.max(-south))[0].abs();
    if bounds.east - bounds.west + 2.0 * wide >= 360.0 {
        return Bounds { west: -180.0, south, east: 180.0, north };
    }
    Bounds { west: bounds.west - wide, south, east: bounds.east + wide, north }
}

/// The box that reaches `metres` each way from a place, to a ten-thousandth of a degree.
pub(crate) fn around(LonLat { lon, lat }: LonLat, metres: f64) -> Bounds {
    let Bounds { west, south, east, north } = widened(Bounds { west: lon, south: lat, east: lon, north: lat }, metres);
    let [west, south, east, north] = [west, south, east, north].map(|degrees| (degrees * 1e4).round() / 1e4);
    Bounds { west, south, east, north }
}

/// The box around every tile that `bounds` reaches into. Tiles are built whole, so this much needs data.
pub(crate) fn whole_tiles(bounds: Bounds) -> Bounds {
    let outwards = |low: f64, high: f64, step: f64| {
        let first = ((low + 180.0) / step).floor();
        [first, ((high + 180.0) / step).ceil().max(first + 1.0)].map(|steps| steps * step - 180.0)
    };
    let [south, north] = outwards(bounds.south, bounds.north, 0.125);
    let width_at = |lat: f64| {
        let tile = Bucket::containing(LonLat::new(0.0, lat)).bounds();
        tile.east - tile.west
    };
    let [west, east] = outwards(bounds.west, bounds.east, width_at(south).max(width_at(north - 0.125)));
    Bounds { west, south, east, north }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_of_whole_tiles_holds_every_tile_and_touches_each_of_its_own_sides() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let centre = LonLat::new(random.f64() * 360.0 - 180.0, random.f64() * 170.0 - 85.0);
            let asked = around(centre, 1000.0 + random.f64() * 80_000.0);
            let whole = whole_tiles(asked);
            let tiles = Bucket::covering(asked).into_iter().map(|bucket| {
                let (tile, shift) = (bucket.bounds(), wrap_lon(bucket.centre().lon, centre.lon) - bucket.centre().lon);
                Bounds { west: tile.west + shift.round(), east: tile.east + shift.round(), ..tile }
            });
            let hull = tiles.reduce(|a, b| Bounds {
                west: a.west.min(b.west),
                south: a.south.min(b.south),
                east: a.east.max(b.east),
                north: a.north.max(b.north),
            });
            assert_eq!(Some(whole), hull, "{asked:?}");
        }
    }

    #[test]
    fn a_box_around_a_pole_goes_round_the_earth() {
        let Bounds { west, south, east, north } = around(LonLat::new(139.0, -89.9), 30_000.0);
        assert_eq!([west, south, east, north], [-180.0, -90.0, 180.0, -89.6314]);
    }
}
