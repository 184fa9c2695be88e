//! How far apart two surfaces are, however each is cut into triangles.

use std::fmt;

use serde::Serialize;
use tg_core::geodesy::LonLat;

use crate::extent::bounds_of;
use crate::model::Model;
use crate::rounded;

/// Places each way at which the mean is taken.
const LATTICE_SIDE: u32 = 200;

/// The new height less the old, where both have ground.
#[derive(Debug, Serialize)]
pub(super) struct HeightChange {
    /// The size of the largest change, at a vertex of either surface or on the lattice.
    max_m: f64,
    lon: f64,
    lat: f64,
    /// Over the lattice, with its sign.
    mean_m: f64,
    rms_m: f64,
}

impl HeightChange {
    pub(super) fn between(old: &Model, new: &Model) -> Option<Self> {
        let vertices = || old.positions.iter().chain(&new.positions).map(|position| position.place);
        let bounds = bounds_of(vertices())?;
        let along = |low: f64, high: f64| {
            (0..LATTICE_SIDE).map(move |step| low + (high - low) * (f64::from(step) + 0.5) / f64::from(LATTICE_SIDE))
        };
        let lattice = along(bounds.west, bounds.east)
            .flat_map(|lon| along(bounds.south, bounds.north).map(move |lat| LonLat::new(lon, lat)));
        let places: Vec<LonLat> = lattice.chain(vertices()).collect();

        let (before, after) = rayon::join(|| old.heights_at(&places), || new.heights_at(&places));
        let rises: Vec<Option<f64>> = before.into_iter().zip(after).map(|(old, new)| Some(new? - old?)).collect();
        let sizes = rises.iter().zip(&places).filter_map(|(rise, place)| Some(((*rise)?.abs(), place)));
        let (max, place) = sizes.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let even = || rises[..LATTICE_SIDE.pow(2) as usize].iter().flatten();
        let count = even().count().max(1) as f64;
        Some(Self {
            max_m: rounded(max, 2),
            lon: rounded(place.lon, 7),
            lat: rounded(place.lat, 7),
            mean_m: rounded(even().sum::<f64>() / count, 2),
            rms_m: rounded((even().map(|rise| rise * rise).sum::<f64>() / count).sqrt(), 2),
        })
    }
}

impl fmt::Display for HeightChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { max_m, lon, lat, mean_m, rms_m } = self;
        if *max_m == 0.0 {
            return formatter.write_str("heights are the same");
        }
        write!(formatter, "heights differ by up to {max_m} m at {lon} {lat}; mean {mean_m:+} m, rms {rms_m} m")
    }
}
