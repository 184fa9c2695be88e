//! What a run reads, and where it writes.

use std::path::PathBuf;

use crate::Priorities;

/// The settings of [`construct`](crate::construct).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The folders of grids, polygons and airports. The first that has a tile's grid supplies it.
    pub load_dirs: Vec<PathBuf>,
    /// Where the tiles' folders go.
    pub output_dir: PathBuf,
    /// Which area type shows where polygons overlap.
    pub priorities: Priorities,
    /// Whether lakes, streams and roads also show where no land lies under them.
    pub ignores_landmass: bool,
    /// Finished scenery that the new tiles must meet.
    pub match_dir: Option<PathBuf>,
    /// Where to keep what spares work in later runs.
    pub cache: Option<Cache>,
    /// The time of writing to store in the tiles, in Unix seconds.
    pub time: u32,
}

impl Settings {
    /// The built-in priorities, a land mask, nothing to match and no cache.
    pub fn new(load_dirs: Vec<PathBuf>, output_dir: PathBuf) -> Self {
        Self {
            load_dirs,
            output_dir,
            priorities: Priorities::default(),
            ignores_landmass: false,
            match_dir: None,
            cache: None,
            time: 0,
        }
    }
}

/// A folder of intermediate results. It never changes the output, and may be deleted or shared between processes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cache {
    /// The folder.
    pub folder: PathBuf,
    /// Identifies the program's code. What other code stored is not used.
    pub program: String,
    /// Whether to leave a tile alone whose files are known to be what would be written.
    pub keeps_current_tiles: bool,
}

impl Cache {
    /// A cache with which every tile is still written.
    pub fn new(folder: PathBuf, program: &str) -> Self {
        Self { folder, program: program.to_owned(), keeps_current_tiles: false }
    }
}
