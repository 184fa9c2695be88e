//! The names of the steps.

use std::fmt;
use std::str::FromStr;

/// A stage of the build. Each needs those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// As `ogr-decode`.
    Vectors,
    /// As `gdalchop` and `terrafit`.
    Elevation,
    /// As `genapts`.
    Airports,
    /// As `tg-construct`.
    Tiles,
}

impl Step {
    pub(crate) const ALL: [Self; 4] = [Self::Vectors, Self::Elevation, Self::Airports, Self::Tiles];
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Vectors => "vectors",
            Self::Elevation => "elevation",
            Self::Airports => "airports",
            Self::Tiles => "tiles",
        })
    }
}

impl FromStr for Step {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let step = Self::ALL.into_iter().find(|step| step.to_string().eq_ignore_ascii_case(name));
        step.ok_or("the steps are vectors, elevation, airports and tiles")
    }
}
