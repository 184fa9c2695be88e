//! The heights of the land, from the elevation grids of a work folder.

use std::path::PathBuf;

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::grid::{self, Grid, Ground};

use crate::plane::unwrapped;

/// Reads each grid when it is first needed.
pub(crate) struct Terrain<'a> {
    /// The first that has a bucket's grid supplies it.
    folders: &'a [PathBuf],
    grids: Vec<(Bucket, Option<Ground>)>,
}

impl<'a> Terrain<'a> {
    pub(crate) fn new(folders: &'a [PathBuf]) -> Self {
        Self { folders, grids: Vec::new() }
    }

    /// Whether there is nowhere to look for a grid.
    pub(crate) fn is_absent(&self) -> bool {
        self.folders.is_empty()
    }

    /// Whether any height so far has come from a grid.
    pub(crate) fn has_found_any(&self) -> bool {
        self.grids.iter().any(|(_, ground)| ground.is_some())
    }

    /// 0 where there is no grid.
    pub(crate) fn height(&mut self, LonLat { lon, lat }: LonLat) -> Result<f64, FileError> {
        let lon = if (-180.0..180.0).contains(&lon) { lon } else { unwrapped(lon, -1e-9) };
        let place = LonLat::new(lon, lat);
        let bucket = Bucket::containing(place);
        let known = match self.grids.iter().rposition(|&(known, _)| known == bucket) {
            Some(known) => known,
            None => {
                let path = self.folders.iter().find_map(|folder| grid::find(folder, bucket));
                self.grids.push((bucket, path.map(|path| Grid::read(&path)).transpose()?.and_then(Ground::new)));
                self.grids.len() - 1
            }
        };
        Ok(self.grids[known].1.as_ref().map_or(0.0, |ground| ground.height(place)))
    }
}
