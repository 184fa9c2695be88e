//! The names that can be handed to GDAL.

use std::path::Path;

use crate::messages::Failure;

/// Refuses a path that is not UTF-8, which would reach GDAL as the name of some other file.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    path.to_str().map(drop).ok_or(Failure::NotUtf8)
}
