//! How airports are built.

use std::path::{Path, PathBuf};

/// The folders, under the work folder, in which TerraGear looks for elevation grids.
const ELEVATION_FOLDERS: [&str; 12] = [
    "SRTM2-Africa-3",
    "SRTM2-Australia-3",
    "SRTM2-Eurasia-3",
    "SRTM2-Islands-3",
    "SRTM2-North_America-3",
    "SRTM2-South_America-3",
    "DEM-USGS-3",
    "SRTM-1",
    "SRTM-3",
    "SRTM-30",
    "SRTMGL1",
    "SRTMGL3",
];

/// The width of the grass around an airport, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margin(f64);

/// A margin that is negative or too wide.
#[derive(Debug, thiserror::Error)]
#[error("a margin is from 0 to {} m, not {}", Margin::MAX, .0)]
pub struct MarginError(f64);

impl Margin {
    /// Curves are simplified before they are grown, so a narrower margin would cut into a pavement.
    const MIN: f64 = 0.5;
    /// An airport's list of buckets leaves room for this much.
    const MAX: f64 = 200.0;

    pub(crate) fn metres(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Margin {
    type Error = MarginError;

    fn try_from(metres: f64) -> Result<Self, MarginError> {
        if (0.0..=Self::MAX).contains(&metres) { Ok(Self(metres.max(Self::MIN))) } else { Err(MarginError(metres)) }
    }
}

/// How airports are built.
///
/// ```
/// let mut settings = tg_airport::Settings::new("work".as_ref());
/// settings.elevation.insert(0, "work/Copernicus".into());
/// settings.max_slope = 0.03;
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The folder that gets `AirportObj` and `AirportArea`.
    pub work: PathBuf,
    /// The folders of elevation grids. The first that has a bucket's grid supplies it; with none, an airport lies at
    /// its stated elevation.
    pub elevation: Vec<PathBuf>,
    /// The steepest grade along a runway, as rise over run.
    pub max_slope: f64,
    /// Whether a runway on an even slope far steeper than `max_slope` keeps that slope.
    pub keeps_altiports: bool,
    /// What differs for single airports, each with its id in any letter case.
    pub overrides: Vec<(String, Overrides)>,
    /// How far the airport's own ground extends beyond its pavements and boundary. `None` gives TerraGear's margins.
    pub margin: Option<Margin>,
    /// The time of writing that is stored in models, in Unix seconds.
    pub date: u32,
}

impl Settings {
    /// TerraGear's defaults.
    pub fn new(work: &Path) -> Self {
        let elevation = ELEVATION_FOLDERS.iter().map(|name| work.join(name)).collect();
        Self {
            work: work.to_owned(),
            elevation,
            max_slope: 0.02,
            keeps_altiports: false,
            overrides: Vec::new(),
            margin: None,
            date: 0,
        }
    }

    /// What differs for the airport with this id.
    pub fn overrides_of(&self, id: &str) -> Overrides {
        self.overrides.iter().find(|(known, _)| known.eq_ignore_ascii_case(id)).map(|&(_, own)| own).unwrap_or_default()
    }

    pub(crate) fn margin_of(&self, id: &str) -> Option<Margin> {
        self.overrides_of(id).margin.or(self.margin)
    }
}

/// The settings of one airport. `None` leaves one as it is for all.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// The steepest grade along a runway, as rise over run. It holds for an altiport too.
    pub max_slope: Option<f64>,
    /// How far its own ground extends beyond its pavements and boundary.
    pub margin: Option<Margin>,
    /// The height of its centre, in metres.
    pub height: Option<f64>,
    /// Whether all its ground is level, whatever its rows say.
    pub is_flat: Option<bool>,
}

impl Overrides {
    /// The heights that an airport may be given, in metres.
    pub const HEIGHTS: std::ops::RangeInclusive<f64> = -500.0..=9000.0;

    pub(crate) fn shapes_surface(self) -> bool {
        self.max_slope.is_some() || self.height.is_some() || self.is_flat.is_some()
    }
}
