//! The names that can be handed to GDAL.

use std::path::Path;

/// Refuses a path that is not UTF-8, which would reach GDAL as the name of some other file.
pub(crate) fn check(path: &Path) -> Result<(), String> {
    match path.to_str() {
        Some(_) => Ok(()),
        None => Err("the path is not UTF-8, as GDAL needs it to be; rename the file or its folder".into()),
    }
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
