//! What a check looks for.

use std::path::PathBuf;

use super::materials::KnownMaterials;

/// What a check looks for, beyond the faults of meshes and files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckSettings {
    /// Any other material is a fault. Without a list, one that FlightGear lacks is a warning.
    pub materials: Option<KnownMaterials>,
    /// A folder of grids to compare the sea with.
    pub elevation: Option<PathBuf>,
    /// What becomes of warnings.
    pub warnings: Warnings,
}

/// What becomes of walls, spikes, sea over high ground and materials that FlightGear lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// They are not looked for.
    Skip,
    /// They are found, but leave the scenery sound.
    #[default]
    Report,
    /// They are faults like any other.
    Fail,
}
