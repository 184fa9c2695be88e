//! The scenery folder, which holds `Terrain` and is what FlightGear is given.

use std::path::{Path, PathBuf};

use tg_core::FileError;

use crate::Project;
use crate::signature::{self, Author};

pub(crate) const CREDITS: &str = "CREDITS.txt";

/// The folder of World Scenery 3.0, laid out like `Terrain`.
pub(crate) const VPB: &str = "vpb";

/// `None` unless the tiles' folder is named `Terrain`. FlightGear would not find them, and the parent may be any folder.
pub(crate) fn root(output_dir: &Path) -> Option<&Path> {
    let parent = output_dir.parent().filter(|_| output_dir.ends_with("Terrain"))?;
    Some(if parent == "" { Path::new(".") } else { parent })
}

/// [`VPB`], beside `Terrain`. A project that makes World Scenery 3.0 must have it.
pub(crate) fn vpb(project: &Project) -> Result<Option<PathBuf>, FileError> {
    match root(&project.output_dir) {
        None if project.formats.has_ws3() => {
            let fault = "the format ws3 needs an output folder named Terrain, and writes vpb beside it";
            Err(FileError::invalid(&project.output_dir, fault))
        }
        root => Ok(root.map(|root| root.join(VPB))),
    }
}

/// Whether a build wrote this apt.dat beside `output_dir`. Read back as a source, it would undo edits to the real one.
pub(crate) fn is_own_apt_dat(path: &Path, output_dir: &Path) -> bool {
    let real = |folder: &Path| folder.canonicalize().ok();
    let own_folder = root(output_dir).and_then(|root| real(&root.join("NavData").join("apt")));
    own_folder.is_some()
        && own_folder == path.parent().and_then(real)
        && matches!(signature::author(path), Ok(Author::Ours))
}
