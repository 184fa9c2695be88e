//! Values that a rule cannot use.

pub(super) const MAX_NAME_BYTES: usize = 255;

/// Why a value is no width or no area type.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ValueError {
    /// This text is no number with a known unit.
    #[error("{0:?} is no width")]
    NoWidth(String),
    /// This many metres are too few or too many.
    #[error("{0} m is outside the limits of 0.01 m and 1000 km")]
    OutOfRange(f64),
    /// An area type has this many bytes.
    #[error("an area type of {0} bytes is longer than the limit of {MAX_NAME_BYTES}")]
    LongAreaType(usize),
    /// This area type could not be the name of a folder.
    #[error("the area type {0:?} is empty, starts with a dot, or holds a slash or a control character")]
    UnfitAreaType(String),
}
