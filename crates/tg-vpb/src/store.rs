//! A cell's files on the disk: loose, or with the tree in one archive.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::{FileError, files, gzip};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::cell::Cell;
use crate::lines::list;

/// All that a cell consists of: names, each with its content.
pub(crate) struct CellFiles {
    /// The root is last.
    pub(crate) tree: Vec<(String, Vec<u8>)>,
    pub(crate) lines: Vec<(String, String)>,
}

impl CellFiles {
    /// Writes the files, removes any others that the cell had, and gives the paths.
    pub(crate) fn write(&self, cell: Cell, vpb: &Path, is_zipped: bool) -> Result<Vec<PathBuf>, FileError> {
        let (folder, mut written) = (cell.folder(vpb), Vec::new());
        for (name, text) in &self.lines {
            let path = folder.join(name);
            let write = if files::has_extension(&path, &["gz"]) { gzip::write } else { files::write };
            write(&path, text.as_bytes())?;
            written.push(path);
        }
        if is_zipped {
            files::write_with(&cell.archive(vpb), |file| self.zip(file))?;
            written.push(cell.archive(vpb));
        } else if let Some((root, others)) = self.tree.split_last() {
            let write = |folder: &Path, (name, bytes): &(String, Vec<u8>)| renew(folder.join(name), bytes);
            let subfolder = folder.join(cell.subfolder_name());
            written.extend(others.par_iter().map(|file| write(&subfolder, file)).collect::<Result<Vec<_>, _>>()?);
            written.push(write(&folder, root)?);
        }
        remove_others(cell, vpb, &written)?;
        Ok(written)
    }

    fn zip(&self, file: &mut fs::File) -> io::Result<()> {
        let mut archive = ZipWriter::new(io::BufWriter::new(file));
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(2))
            .last_modified_time(DateTime::default());
        for (name, bytes) in &self.tree {
            archive.start_file(name, options)?;
            archive.write_all(bytes)?;
        }
        archive.finish()?.flush()
    }
}

/// Spares a file that has these bytes, so that after an edit only the few that changed need to be handed on.
fn renew(path: PathBuf, bytes: &[u8]) -> Result<PathBuf, FileError> {
    if !fs::read(&path).is_ok_and(|found| found == bytes) {
        files::write(&path, bytes)?;
    }
    Ok(path)
}

/// Removes a cell from the folder `vpb`, loose or zipped, with its lines. Files of other names stay.
pub fn remove(cell: Cell, vpb: &Path) -> Result<(), FileError> {
    remove_others(cell, vpb, &[])
}

fn remove_others(cell: Cell, vpb: &Path, kept: &[PathBuf]) -> Result<(), FileError> {
    let (folder, kept, prefix) = (cell.folder(vpb), BTreeSet::from_iter(kept), format!("ws_{cell}_L"));
    let subfolder = folder.join(cell.subfolder_name());
    let is_of_tree = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix));
    let roots = [folder.join(cell.root_name()), cell.archive(vpb)].into_iter();
    let lines = files::list(&folder)?.into_iter().filter(|path| list::is_ours(path));
    for path in roots.chain(lines).chain(files::list(&subfolder)?.into_iter().filter(is_of_tree)) {
        if !kept.contains(&path) {
            files::remove(&path)?;
        }
    }
    // This fails on a folder that is not empty, which is right. Those above are shared with other cells' writers.
    let _ = [subfolder, folder].map(fs::remove_dir);
    Ok(())
}
