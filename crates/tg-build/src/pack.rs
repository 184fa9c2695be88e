//! The finished scenery as one zip archive.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tg_core::{FileError, files};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::Project;
use crate::scenery::{self, CREDITS, VPB};

/// The folders that FlightGear reads. Only these are packed, since the scenery's folder may hold the sources too.
const FOLDERS: [&str; 12] = [
    "Airports",
    "Buildings",
    "Details",
    "Models",
    "NavData",
    "Objects",
    "Orthophotos",
    "Pylons",
    "Roads",
    "Terrain",
    "Trees",
    VPB,
];

/// Files beside them are packed if their names start with one of these, in any letter case.
const DOCUMENTS: [&str; 5] = ["copying", "credits", "licence", "license", "readme"];

/// By this an archive is known as one that may be replaced.
const COMMENT: &str = "FlightGear scenery, packed by tg-build";

/// Packs the scenery as it was last built, and gives the number of files. The same files give the same bytes.
pub fn pack(project: &Project, archive: &Path) -> Result<usize, FileError> {
    let terrain = &project.output_dir;
    let root = scenery::root(terrain)
        .ok_or_else(|| FileError::invalid(terrain, "FlightGear finds tiles only in a folder named Terrain"))?;
    if !(terrain.is_dir() || root.join(VPB).is_dir()) || !root.join(CREDITS).is_file() {
        return Err(FileError::invalid(root, "there is no finished scenery here; build the project first"));
    }
    if archive.exists() && !is_ours(archive) {
        return Err(FileError::invalid(archive, "tg-build did not write this file; move it, or give another --output"));
    }
    let members = members(root, archive)?;
    files::write_with(archive, |draft| {
        let mut zip = ZipWriter::new(io::BufWriter::new(draft));
        zip.set_comment(COMMENT);
        for (name, path) in &members {
            let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
            let mut file = File::open(path).map_err(named)?;
            // Tiles are compressed already, and a stored file has the same bytes with any version of a compressor.
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Stored)
                .last_modified_time(DateTime::default())
                .unix_permissions(0o644)
                .large_file(file.metadata()?.len() >= u32::MAX.into());
            zip.start_file(name, options)?;
            io::copy(&mut file, &mut zip)?;
        }
        io::Write::flush(&mut zip.finish()?)
    })?;
    Ok(members.len())
}

fn is_ours(archive: &Path) -> bool {
    let opened = File::open(archive).ok().and_then(|file| ZipArchive::new(file).ok());
    opened.is_some_and(|archive| archive.comment() == COMMENT.as_bytes())
}

/// Each file to pack with its name in the archive, sorted by that.
fn members(root: &Path, archive: &Path) -> Result<Vec<(String, PathBuf)>, FileError> {
    let (mut members, itself) = (Vec::new(), archive.canonicalize().ok());
    for entry in files::list(root)? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        let is_document = entry.is_file() && DOCUMENTS.iter().any(|start| name.to_ascii_lowercase().starts_with(start));
        if !is_document && !FOLDERS.contains(&&*name) {
            continue;
        }
        for path in files::walk_visible(&entry)? {
            let parts: Option<Vec<&str>> =
                path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_str()).collect();
            let name = parts.ok_or_else(|| FileError::invalid(&path, "an archive cannot hold this name"))?.join("/");
            if itself.is_none() || path.canonicalize().ok() != itself {
                members.push((name, path));
            }
        }
    }
    members.sort();
    Ok(members)
}
