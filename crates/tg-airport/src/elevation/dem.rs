//! The digital elevation model (DEM): the heights in the elevation grids of a work folder.

use std::path::PathBuf;

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, wrap_lon};
use tg_core::grid::{self, Ground};

/// How much of an airport's ground has elevation grids.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Whole,
    /// A part, with one of the buckets that have none.
    Lacks(Bucket),
    Nothing,
}

/// Reads each grid when it is first needed.
pub(crate) struct Dem<'a> {
    /// The first that has a bucket's grid supplies it.
    folders: &'a [PathBuf],
    grids: Vec<(Bucket, Option<Ground>)>,
}

impl<'a> Dem<'a> {
    pub(crate) fn new(folders: &'a [PathBuf]) -> Self {
        Self { folders, grids: Vec::new() }
    }

    /// Whether there is no folder of grids at all.
    pub(crate) fn is_absent(&self) -> bool {
        self.folders.is_empty()
    }

    /// Whether all, some or none of `places` have a grid.
    pub(crate) fn coverage(&mut self, places: impl IntoIterator<Item = LonLat>) -> Result<Coverage, FileError> {
        let (mut has_any, mut gap) = (false, None);
        for place in places.into_iter().map(wrapped) {
            match self.ground(place)? {
                Some(_) => has_any = true,
                None => gap = Some(Bucket::containing(place)),
            }
        }
        Ok(if has_any { gap.map_or(Coverage::Whole, Coverage::Lacks) } else { Coverage::Nothing })
    }

    /// 0 where there is no grid.
    pub(crate) fn height(&mut self, place: LonLat) -> Result<f64, FileError> {
        let place = wrapped(place);
        Ok(self.ground(place)?.map_or(0.0, |ground| ground.height(place)))
    }

    fn ground(&mut self, place: LonLat) -> Result<Option<&Ground>, FileError> {
        let bucket = Bucket::containing(place);
        let known = match self.grids.iter().rposition(|&(known, _)| known == bucket) {
            Some(known) => known,
            None => {
                let path = self.folders.iter().find_map(|folder| grid::find(folder, bucket));
                self.grids.push((bucket, path.map(|path| Ground::read(&path)).transpose()?.flatten()));
                self.grids.len() - 1
            }
        };
        Ok(self.grids[known].1.as_ref())
    }
}

fn wrapped(LonLat { lon, lat }: LonLat) -> LonLat {
    LonLat::new(if (-180.0..180.0).contains(&lon) { lon } else { wrap_lon(lon, -1e-9) }, lat)
}
