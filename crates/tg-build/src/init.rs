//! A first project file, from the data in a folder.
//!
//! `survey` gives a `finding` for each file, with the help of `names`. `heights` compares the elevation rasters, `area`
//! finds where all overlap, and `text` makes the project file of them.

mod area;
mod finding;
mod heights;
mod names;
mod survey;
mod text;

use std::path::{Path, PathBuf};

use tg_core::report::Reporter;
use tg_core::{FileError, files};

/// The project file that suits a folder of downloads, before it is written.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    text: String,
    choices: Vec<String>,
}

impl Draft {
    /// Looks at every file in and under the folder of `path`. Data that is left out earns a warning.
    pub fn new(path: &Path, reporter: &dyn Reporter) -> Result<Self, FileError> {
        if path.exists() {
            return Err(FileError::invalid(path, "it exists already"));
        }
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let mut findings = survey::survey(folder)?;
        heights::compare(&mut findings);
        let area = area::choose(&mut findings, folder);
        finding::leave_needless_sea(&mut findings);
        findings.iter().filter_map(finding::FileFinding::warning).for_each(|warning| reporter.warn(&warning));
        let area = area.map_err(|fault| FileError::invalid(folder, fault))?;
        let (land, why) = text::land(&findings);
        let mut choices: Vec<String> = findings.iter().filter_map(finding::FileFinding::line).collect();
        choices.extend([format!("the area is {area}"), format!("land = \"{land}\": {why}")]);
        Ok(Self { path: path.to_owned(), text: text::project(&findings, &area), choices })
    }

    /// A line for each file that was taken or is no data, and for the area and the land.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// Writes the file.
    pub fn write(&self) -> Result<(), FileError> {
        files::write(&self.path, self.text.as_bytes())
    }
}

/// Writes the project file `path` from what its folder holds. An existing file is never replaced.
pub fn init(path: &Path, reporter: &dyn Reporter) -> Result<(), FileError> {
    Draft::new(path, reporter)?.write()
}
