//! Polygon files and finished tiles to any format that OGR writes.

mod error;
mod input;
mod item;
mod old_text;
mod staging;
mod writer;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::report::Reporter;
use tg_core::{FileError, files};

use crate::messages::Messages;
use crate::names;
use crate::secrets::Secrets;
use input::Input;
use staging::Staging;
use writer::Writer;

/// How the output is laid out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The name of a GDAL driver.
    pub format: String,
    /// Whether each material gets a layer of its own, in place of the one layer `default`.
    pub split: bool,
}

impl Options {
    /// One layer in the format of this GDAL driver.
    pub fn new(format: String) -> Self {
        Self { format, split: false }
    }
}

/// Writes the shapes in `paths`, and in the folders among them, to `output`. Returns the number of features.
///
/// An input that cannot be read is reported, and the others are still written. If none can be read, or on an error,
/// the files at `output` stay as they were.
pub fn export(output: &Path, paths: &[PathBuf], options: &Options, reporter: &dyn Reporter) -> Result<u64, FileError> {
    let secrets = Secrets::of(&output.to_string_lossy());
    let fault = |cause: &dyn Display| {
        FileError::invalid(Path::new(&secrets.hide(&output.to_string_lossy())), secrets.hide(&cause.to_string()))
    };
    names::check(output).map_err(|cause| fault(&cause))?;
    let messages = Messages::listen().map_err(|cause| fault(&cause))?;
    let driver = writer::driver(&options.format).map_err(|cause| fault(&cause))?;
    let (inputs, mut has_failed) = find_inputs(paths, reporter);
    let staging = Staging::new(output)?;
    // This path is absolute, so it holds the name of the current folder too.
    names::check(staging.path()).map_err(|cause| fault(&cause))?;
    let mut writer =
        Writer::create(&driver, staging.path(), options.split, &messages).map_err(|cause| fault(&cause))?;
    reporter.begin("files", inputs.len() as u64);
    for few in inputs.chunks(rayon::current_num_threads()) {
        for (input, items) in few.iter().zip(few.par_iter().map(Input::read).collect::<Vec<_>>()) {
            match items {
                Ok(items) => {
                    items.iter().try_for_each(|item| writer.add(item, &input.path)).map_err(|cause| fault(&cause))?
                }
                Err(error) if input.may_be_foreign() => reporter.warn(&format_args!("{error}; skipped")),
                Err(error) => {
                    has_failed = true;
                    reporter.fail(&error);
                }
            }
            reporter.advance(1);
        }
    }
    let features = writer.finish().map_err(|cause| fault(&cause))?;
    messages.take_warnings().into_iter().for_each(|warning| reporter.warn(&fault(&warning)));
    if features > 0 || !has_failed {
        staging.publish()?;
    }
    Ok(features)
}

/// The files to read, and whether a path could not be listed.
fn find_inputs(paths: &[PathBuf], reporter: &dyn Reporter) -> (Vec<Input>, bool) {
    let (mut inputs, mut has_failed) = (Vec::new(), false);
    for root in paths {
        match files::walk(root) {
            Ok(found) => inputs.extend(found.into_iter().filter_map(|path| Input::new(path, root))),
            Err(error) => {
                has_failed = true;
                reporter.fail(&error);
            }
        }
    }
    (inputs, has_failed)
}
