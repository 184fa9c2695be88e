//! The `scenery.toml` that builds the fetched files.

mod merge;

use std::fmt::Write;
use std::io;
use std::path::Path;

use tg_core::report::Reporter;
use tg_core::{FileError, files, text};

use crate::lock::Lock;
use crate::services::DataKind;

const FILE_NAME: &str = "scenery.toml";

/// Writes the project file, or carries into it what has changed since the `earlier` run. Gives its text.
pub(crate) fn update(
    folder: &Path,
    earlier: Option<&Lock>,
    lock: &Lock,
    reporter: &dyn Reporter,
) -> Result<String, FileError> {
    let (path, new) = (folder.join(FILE_NAME), settings(lock));
    let current = match std::fs::read(&path) {
        Ok(bytes) => text::decode(&bytes).into_owned(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return files::write(&path, new.as_bytes()).map(|()| new);
        }
        Err(error) => return Err(FileError::read(&path, error)),
    };
    let updated = match earlier.map(settings) {
        _ if current == new => return Ok(current),
        Some(old) if old == new => return Ok(current),
        Some(old) if old == current => new,
        Some(old) => {
            let merged = merge::merge(&old, &new, &current).map_err(|fault| FileError::invalid(&path, fault))?;
            for (key, value) in merged.conflicts {
                reporter
                    .warn(&format_args!("{}: {key} was edited, and stays; the downloads suit {value}", path.display()));
            }
            if current.contains("\r\n") { merged.text.replace("\r\n", "\n").replace('\n', "\r\n") } else { merged.text }
        }
        None => {
            let path = path.display();
            reporter
                .warn(&format_args!("{path} was there before, and stays; the downloads suit these settings:\n{new}"));
            return Ok(current);
        }
    };
    if updated != current {
        files::write(&path, updated.as_bytes())?;
    }
    Ok(updated)
}

/// The project file for a lock's files. File names hold nothing that needs escaping.
fn settings(lock: &Lock) -> String {
    let paths = |kind: DataKind| -> Vec<String> {
        let files = lock.files.iter().map(|locked| &locked.file);
        files.filter(|file| file.service.kind() == kind).map(|file| format!("\"{}\"", file.path())).collect()
    };
    let [west, south, east, north] = lock.area;
    let mut text = format!(
        "# Written by tg-fetch, which keeps your edits when it runs again. Paths start at this file's folder.\n\n\
         # Degrees. Every tile that the box reaches into is built.\n\
         [area]\nwest = {west:?}\nsouth = {south:?}\neast = {east:?}\nnorth = {north:?}\n\
         margin = 0 # nothing was fetched beyond the tiles\n"
    );
    let mut add = |table: std::fmt::Arguments| _ = writeln!(text, "\n{table}");
    if !paths(DataKind::Elevation).is_empty() {
        let folder = DataKind::Elevation.folder();
        add(format_args!("[elevation]\nfiles = [\"{folder}\"]\nmax-nodes = 30000\nmax-error = 5 # metres"));
    }
    if !paths(DataKind::Airports).is_empty() {
        add(format_args!("[airports]\nfiles = [\"{}/*.dat\"]", DataKind::Airports.folder()));
    }
    for (kind, keys) in
        [(DataKind::LandCover, "rules = \"worldcover\""), (DataKind::Osm, "rules = \"osm\"\nover = true")]
    {
        match &paths(kind)[..] {
            [] => {}
            [path] => add(format_args!("[[vectors]]\nsource = {path}\n{keys}")),
            paths => add(format_args!("[[vectors]]\nsource = [\n  {},\n]\n{keys}", paths.join(",\n  "))),
        }
    }
    add(format_args!("[tiles]\nland = \"coast\" # coastlines decide, then land cover, then elevation"));
    text
}
