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
    /// The folders of elevation grids. The first that has a bucket's grid supplies it; with none, the height is 0.
    pub elevation: Vec<PathBuf>,
    /// The steepest grade along a runway, as rise over run.
    pub max_slope: f64,
    /// How far the airport's own ground extends beyond its pavements and boundary. `None` gives TerraGear's margins.
    pub margin: Option<Margin>,
    /// The time of writing that is stored in models, in Unix seconds.
    pub date: u32,
}

impl Settings {
    /// TerraGear's defaults.
    pub fn new(work: &Path) -> Self {
        let elevation = ELEVATION_FOLDERS.iter().map(|name| work.join(name)).collect();
        Self { work: work.to_owned(), elevation, max_slope: 0.02, margin: None, date: 0 }
    }
}
