//! What can be wrong with a file, an airport or a row.

use std::ops::RangeInclusive;

pub(super) const VERSIONS: RangeInclusive<u32> = 810..=1200;
pub(super) const MAX_ID_BYTES: usize = 64;

/// Why a file cannot be read at all.
#[derive(Debug, thiserror::Error)]
pub(super) enum FileFault {
    #[error("not an apt.dat file: it has neither a version line nor an airport")]
    NotAptDat,
    #[error("line {line}: version {version} is not one of {} to {}", VERSIONS.start(), VERSIONS.end())]
    Version { line: usize, version: u32 },
}

/// Why an airport cannot be built, though each of its rows can be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AirportFault {
    #[error("the row ends before the id")]
    NoId,
    #[error("an id is up to {MAX_ID_BYTES} letters, digits, '-', '_' and '.', and starts with no '.'")]
    BadId,
    #[error("its model would take the name of a terrain tile")]
    IdOfTile,
    #[error("it has no runway, helipad, pavement or boundary")]
    NoGround,
    #[error("a part of it lies {km:.0} km from its centre, and the limit is {limit_km} km")]
    TooWide { km: f64, limit_km: f64 },
    #[error("its edges and lines add up to more than the limit of {limit_km} km")]
    TooLong { limit_km: f64 },
}

/// A warning or an error about one line, in words for the user.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) line: usize,
    pub(crate) cause: String,
}
