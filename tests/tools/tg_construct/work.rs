//! Made-up work folders.

use std::collections::BTreeMap;
use std::ops::Deref;

use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::LonLat;
use tg_core::polygon::{self, LineTexture, Polygon, Ring, Texture};

use super::scenery::Scenery;
use crate::support::{Run, Scratch};

/// West, south, east and north.
pub(crate) type Sides = [f64; 4];

pub(crate) const TILE: Sides = [10.0, 12.0, 10.125, 12.125];
pub(super) const TWO_TILES: Sides = [10.0, 12.0, 10.25, 12.125];

pub(super) fn tiles([west, south, east, north]: Sides) -> Vec<Bucket> {
    Bucket::covering(Bounds { west, south, east, north })
}

pub(super) fn grown([west, south, east, north]: Sides, by: f64) -> Sides {
    [west - by, (south - by).max(-90.0), east + by, (north + by).min(90.0)]
}

pub(crate) fn rectangle([west, south, east, north]: Sides) -> Vec<(f64, f64)> {
    vec![(west, south), (east, south), (east, north), (west, north)]
}

/// Repeats every degree, so it has no step at longitude 180.
pub(crate) fn hills(lon: f64, lat: f64) -> f64 {
    600.0 + 150.0 * (lon * 14.0 * std::f64::consts::TAU).sin() * (lat * 110.0).cos()
}

pub(crate) struct Work(Scratch);

impl Deref for Work {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Work {
    pub(crate) fn new() -> Self {
        Self(Scratch::new())
    }

    /// Fitted ground, with land all over it and a little beyond.
    pub(crate) fn with_land(sides: Sides, height: impl Fn(f64, f64) -> f64) -> Self {
        let work = Self::new();
        work.ground(sides, height);
        work.area("Default", &rectangle(grown(sides, 0.01)));
        work
    }

    pub(crate) fn ground(&self, sides: Sides, height: impl Fn(f64, f64) -> f64) {
        self.write_grids("work/Ground", &tiles(sides), |place| height(place.lon, place.lat));
        self.line("terrafit -e 5 -x 300 work/Ground").succeeds();
    }

    pub(crate) fn area(&self, area_type: &str, corners: &[(f64, f64)]) {
        let ring = Ring {
            points: corners.iter().map(|&(lon, lat)| LonLat::new(lon, lat).at_height(0.0)).collect(),
            is_hole: false,
        };
        self.store([Polygon::new(area_type.into(), vec![ring], Texture::Geographic { centre_lat: 0.0 })]);
    }

    pub(crate) fn road(&self, area_type: &str, width: f64, places: &[(f64, f64)]) {
        let places: Vec<_> = places.iter().map(|&(lon, lat)| LonLat::new(lon, lat)).collect();
        self.store(polygon::stroke(&places, width, LineTexture::Along, &area_type.into()).unwrap());
    }

    fn store(&self, polygons: impl IntoIterator<Item = Polygon>) {
        let mut parts: BTreeMap<Bucket, Vec<Polygon>> = BTreeMap::new();
        for whole in polygons {
            for (bucket, part) in polygon::chop(&whole).unwrap() {
                parts.entry(bucket).or_default().push(part);
            }
        }
        for (bucket, polygons) in parts {
            polygon::append(&self.path("work/Cover"), bucket, &polygons).unwrap();
        }
    }

    /// Runs with a share directory of the output's own. `options` are separated by spaces.
    pub(crate) fn construct(&self, [west, south, east, north]: Sides, output: &str, options: &str) -> Run {
        let sides = format!("--min-lon={west} --min-lat={south} --max-lon={east} --max-lat={north}");
        let folders = format!("--work-dir=work --share-dir=share-{output} --output-dir={output}");
        self.line(&format!("tg-construct {folders} {sides} {options} Ground Cover AirportArea AirportObj"))
    }

    /// Expects each tile, built on its own, to be as it is in `out`.
    #[track_caller]
    pub(super) fn assert_same_alone(&self, sides: Sides) {
        for bucket in tiles(sides).into_iter().rev() {
            let folders = format!("--work-dir=work --share-dir={bucket} --output-dir=alone");
            self.line(&format!("tg-construct {folders} --threads=1 --tile-id={bucket} Cover Ground")).succeeds();
        }
        self.assert_same("alone", "out");
    }

    /// Builds the box into `out`, and expects every tile and no crack.
    #[track_caller]
    pub(super) fn build(&self, sides: Sides, options: &str) -> Scenery {
        self.construct(sides, "out", options).succeeds();
        let scenery = Scenery::read(&self.path("out"));
        assert_eq!(scenery.tiles, tiles(sides));
        scenery.assert_watertight();
        scenery
    }
}

/// Random fields, lakes and roads. Half of their points lie on a coarse grid that holds the tiles' sides and corners.
pub(super) fn scatter(work: &Work, [west, south, east, north]: Sides, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for area_type in ["Town", "Scrub", "Lake", "Road", "Stream", "DryCrop", "Ocean", "Road"] {
        let mut fraction = || if random.bool() { random.f64() } else { f64::from(random.u8(0..=4)) / 4.0 };
        let places: Vec<_> =
            (0..4).map(|_| (west + fraction() * (east - west), south + fraction() * (north - south))).collect();
        if matches!(area_type, "Road" | "Stream") {
            work.road(
                area_type,
                40.0,
                &places.iter().map(|&(lon, lat)| (lon, lat.clamp(-89.99, 89.99))).collect::<Vec<_>>(),
            );
        } else {
            work.area(area_type, &places);
        }
    }
}
