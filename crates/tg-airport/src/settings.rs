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
    /// The time of writing that is stored in models, in Unix seconds.
    pub date: u32,
}

impl Settings {
    /// TerraGear's defaults.
    pub fn new(work: &Path) -> Self {
        let elevation = ELEVATION_FOLDERS.iter().map(|name| work.join(name)).collect();
        Self { work: work.to_owned(), elevation, max_slope: 0.02, date: 0 }
    }
}
