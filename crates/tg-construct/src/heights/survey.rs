//! Samples of the ground under water and along its shore, and the level that they show.

use serde::{Deserialize, Serialize};
use tg_core::lattice::Point;

use super::elevation::Elevation;
use crate::geometry::{Scale, point_between};

/// Metres between samples along a shore.
const SHORE_SPACING: f64 = 50.0;
const MAX_SAMPLES_ALONG_SHORE: f64 = 128.0;

/// Metres between samples of an area.
const AREA_SPACING: f64 = 100.0;
const MAX_ROWS: f64 = 32.0;

/// Metres within which the heights of a water surface agree.
const FLAT: f64 = 0.5;

/// Metres by which elevation data, blurring steep banks, may lift even the lowest part of a shore.
const BLUR: f64 = 15.0;

const QUANTILES: usize = 15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sounding {
    pub(super) point: Point,
    pub(super) height: f64,
    /// The metres of shore or the square metres that it stands for.
    pub(super) weight: f64,
}

impl Sounding {
    /// In parts of a triangle that have equal areas: rows parallel to one side, each with two more parts than the last.
    pub(super) fn within([a, b, c]: [Point; 3], elevation: &Elevation, scale: Scale) -> impl Iterator<Item = Self> {
        let whole = scale.area([a, b, c]);
        let rows = (whole.sqrt() / AREA_SPACING).clamp(1.0, MAX_ROWS) as u32;
        (0..rows).flat_map(move |row| {
            let [left, right] =
                [b, c].map(|corner| point_between(a, corner, (f64::from(row) + 2.0 / 3.0) / f64::from(rows)));
            (0..=2 * row).map(move |part| {
                let point = point_between(left, right, (f64::from(part) + 0.5) / f64::from(2 * row + 1));
                Self { point, height: elevation.data_height(point), weight: whole / f64::from(rows * rows) }
            })
        })
    }

    pub(super) fn along([from, to]: [Point; 2], elevation: &Elevation, scale: Scale) -> impl Iterator<Item = Self> {
        let whole = scale.distance(from, to);
        let count = (whole / SHORE_SPACING).clamp(1.0, MAX_SAMPLES_ALONG_SHORE) as u32;
        (0..count).map(move |part| {
            let point = point_between(from, to, (f64::from(part) + 0.5) / f64::from(count));
            Self { point, height: elevation.data_height(point), weight: whole / f64::from(count) }
        })
    }
}

/// How some heights are distributed, in few enough numbers to pass from tile to tile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Spread {
    quantiles: [f32; QUANTILES],
    pub(super) weight: f64,
}

impl Spread {
    /// `None` for no soundings.
    pub(super) fn of<'a>(soundings: impl IntoIterator<Item = &'a Sounding>) -> Option<Self> {
        Self::weighted(soundings.into_iter().map(|sounding| (sounding.height as f32, sounding.weight)).collect())
    }

    fn joined(parts: impl Iterator<Item = Self>) -> Option<Self> {
        let samples = |part: Self| part.quantiles.map(|height| (height, part.weight / QUANTILES as f64));
        Self::weighted(parts.flat_map(samples).collect())
    }

    fn weighted(mut samples: Vec<(f32, f64)>) -> Option<Self> {
        samples.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (weight, last) = (samples.iter().map(|sample| sample.1).sum::<f64>(), samples.len().checked_sub(1)?);
        let (mut index, mut below) = (0, 0.0);
        let quantiles = std::array::from_fn(|quantile| {
            while index < last && below + samples[index].1 < weight * (quantile as f64 + 0.5) / QUANTILES as f64 {
                (index, below) = (index + 1, below + samples[index].1);
            }
            samples[index].0
        });
        Some(Self { quantiles, weight })
    }

    /// The height that about `share` of the weight lies below.
    pub(super) fn at(&self, share: f64) -> f64 {
        self.quantiles[((share * QUANTILES as f64) as usize).min(QUANTILES - 1)].into()
    }
}

/// The ground under a body of water and along its shore.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Basin {
    pub(super) floor: Spread,
    pub(super) shore: Option<Spread>,
}

impl Basin {
    pub(super) fn new(floor: &[Sounding], shore: &[Sounding]) -> Option<Self> {
        Some(Self { floor: Spread::of(floor)?, shore: Spread::of(shore) })
    }

    pub(crate) fn joined(parts: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let floor = Spread::joined(parts.clone().map(|part| part.floor))?;
        Some(Self { floor, shore: Spread::joined(parts.filter_map(|part| part.shore)) })
    }

    /// Whether the data shows the water itself: flat, and no lower than the shore allows.
    pub(super) fn shows_surface(&self) -> bool {
        let median = self.floor.at(0.5);
        median - self.floor.at(0.1) <= FLAT && self.shore.is_none_or(|shore| shore.at(0.0) - median <= BLUR)
    }

    /// The height of the water. Over a bed it is a low part of the shore, since banks lift the rest.
    pub(crate) fn level(&self) -> f64 {
        self.floor_or_shore(0.5, 0.25)
    }

    /// The least that the level can be, however noisy the data is.
    pub(super) fn least_level(&self) -> f64 {
        self.floor_or_shore(0.1, 0.0)
    }

    fn floor_or_shore(&self, floor_share: f64, shore_share: f64) -> f64 {
        let floor = self.floor.at(floor_share);
        self.shore.filter(|_| !self.shows_surface()).map_or(floor, |shore| shore.at(shore_share).max(floor))
    }

    /// Square metres of water.
    pub(crate) fn area(&self) -> f64 {
        self.floor.weight
    }

    /// Metres of shore.
    pub(super) fn shore_length(&self) -> f64 {
        self.shore.map_or(0.0, |shore| shore.weight)
    }
}
