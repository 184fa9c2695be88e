//! Noticing sea over high ground: the sign that the land's outline is missing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::grid::{Grid, is_void};
use tg_core::lattice::Point;
use tg_mesh::Mesh;

use crate::area::{Owner, triangles_of};
use crate::geometry::{Scale, point_between};
use crate::heights::Elevation;
use crate::input::{Class, Inputs, Land};

/// Heights in metres, each with the square metres of a tile's sea that may lie over higher ground. Elevation data
/// blurs a steep shore, so there is always some.
const LIMITS: [(f64, f64); 2] = [(50.0, 0.5e6), (10.0, 10e6)];

/// Metres between samples of the ground.
const SAMPLE_SPACING: f64 = 200.0;
const MAX_SAMPLES_ALONG_SIDE: f64 = 64.0;

/// Square metres of a tile's sea over ground that is higher than each of the limits.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HighSea([f64; 2]);

impl HighSea {
    pub(crate) fn of(mesh: &Mesh<Owner>, elevation: &Elevation, scale: Scale) -> Self {
        let mut high_sea = Self::default();
        for [a, b, c] in triangles_of(mesh, |class| class == Class::Sea).map(|triangle| mesh.corners(triangle)) {
            let area = scale.area([a, b, c]);
            let steps = (area.sqrt() / SAMPLE_SPACING).clamp(1.0, MAX_SAMPLES_ALONG_SIDE) as u32;
            let shares = || (0..steps).map(|step| (f64::from(step) + 0.5) / f64::from(steps));
            for (across, outward) in shares().flat_map(|across| shares().map(move |outward| (across, outward))) {
                let point = point_between(a, point_between(b, c, across), outward.sqrt());
                high_sea.add(elevation.height_or_sea(point), area / f64::from(steps * steps));
            }
        }
        high_sea
    }

    /// For a tile that is not built.
    pub(crate) fn of_open_sea(bucket: Bucket, inputs: &Inputs) -> Result<Self, FileError> {
        let mut high_sea = Self::default();
        if let Some(grid) = inputs.grid.as_deref().map(Grid::read).transpose()? {
            let [low, high] = bucket.corners();
            let area = 2.0 * Scale::of(bucket).area([low, Point::new(high.x, low.y), high]);
            for &height in grid.heights().iter().filter(|&&height| height > 0 && !is_void(height)) {
                high_sea.add(height.into(), area / grid.heights().len() as f64);
            }
        }
        Ok(high_sea)
    }

    fn add(&mut self, height: f64, area: f64) {
        for (sum, _) in self.0.iter_mut().zip(LIMITS).filter(|(_, (limit, _))| height > *limit) {
            *sum += area;
        }
    }

    pub(crate) fn is_suspect(self) -> bool {
        self.0.into_iter().zip(LIMITS).any(|(area, (_, allowed))| area > allowed)
    }
}

/// One warning for all suspect tiles of a run, if there are any.
pub(crate) fn warning(suspects: &BTreeMap<Bucket, HighSea>, land: Land) -> Option<String> {
    let (worst, _) = suspects.iter().max_by(|one, other| one.1.0[1].total_cmp(&other.1.0[1]))?;
    let cure = match land {
        Land::Polygons => "If that is land, add polygons for it, or set land = \"coast\" or \"all\"",
        _ => {
            "If that is land, see that the coastline has the land on its left and nothing cuts it, or set land = \"all\""
        }
    };
    Some(format!(
        "{:.1} km2 of sea lie over high ground, most of it in tile {worst} at {:.2} {:.2} (tiles: {}). \
         {cure} under [tiles] in the project file (tg-construct: --land)",
        suspects.values().map(|high_sea| high_sea.0[1]).sum::<f64>() / 1e6,
        worst.centre().lon,
        worst.centre().lat,
        suspects.len(),
    ))
}
