//! The digital elevation model (DEM): the heights in the elevation grids of a work folder.

use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, wrap_lon};
use tg_core::grid::{self, Axis, Grid, Ground};

/// An airport below sea level may have real land this many metres lower than itself.
const DEEPEST_LAND: f64 = 10.0;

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
    grids: Vec<(Bucket, Option<Loaded>)>,
    /// The elevation that the airport's first row states.
    stated: f64,
}

struct Loaded {
    ground: Ground,
    /// The grid as it is stored, if it has voids.
    unfilled: Option<Grid>,
}

impl Loaded {
    fn read(path: &Path) -> Result<Option<Self>, FileError> {
        let grid = Grid::read(path)?;
        let unfilled = grid.heights().iter().any(|&height| grid::is_void(height)).then(|| grid.clone());
        Ok(Ground::with_fine(grid, path)?.map(|ground| Self { ground, unfilled }))
    }

    /// Whether the nearest sample is void.
    fn is_void(&self, place: LonLat) -> bool {
        let nearest = |axis: Axis, degrees: f64| {
            (((degrees - axis.degrees(0)) * 3600.0 / f64::from(axis.step)).round() as usize)
                .min(axis.count as usize - 1)
        };
        self.unfilled.as_ref().is_some_and(|grid| {
            let index =
                nearest(grid.columns(), place.lon) * grid.rows().count as usize + nearest(grid.rows(), place.lat);
            grid::is_void(grid.heights()[index])
        })
    }
}

impl<'a> Dem<'a> {
    pub(crate) fn new(folders: &'a [PathBuf], stated: f64) -> Self {
        Self { folders, grids: Vec::new(), stated }
    }

    pub(crate) fn stated(&self) -> f64 {
        self.stated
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

    /// The height in the data, sea bed included. `None` where there is no grid.
    pub(crate) fn data(&mut self, place: LonLat) -> Result<Option<f64>, FileError> {
        let place = wrapped(place);
        Ok(self.ground(place)?.map(|loaded| loaded.ground.height(place)))
    }

    /// Data below this height shows the sea bed.
    pub(crate) fn lowest_land(&self) -> f64 {
        if self.stated < 0.0 { self.stated - DEEPEST_LAND } else { 0.0 }
    }

    /// The height in the data, unless that is sea bed.
    pub(crate) fn land(&mut self, place: LonLat) -> Result<Option<f64>, FileError> {
        Ok(self.data(place)?.filter(|&height| height >= self.lowest_land()))
    }

    /// The height in the data, with the sea filled in.
    pub(crate) fn above_sea_bed(&mut self, place: LonLat) -> Result<Option<f64>, FileError> {
        Ok(self.data(place)?.map(|height| height.max(self.lowest_land())))
    }

    /// The height of the land, or the stated elevation where the data has none.
    pub(crate) fn height(&mut self, place: LonLat) -> Result<f64, FileError> {
        Ok(self.land(place)?.unwrap_or(self.stated))
    }

    /// Whether the data has only sea, voids or nothing at these places. Many data sets show the sea as 0.
    pub(crate) fn is_blank(&mut self, places: &[LonLat]) -> Result<bool, FileError> {
        // A stated 0 often means that nobody knew, and then filled voids are the better guess.
        let (lowest, is_unknown) = (self.lowest_land(), self.stated == 0.0);
        for place in places.iter().copied().map(wrapped) {
            let has_land =
                |loaded: &Loaded| (is_unknown || !loaded.is_void(place)) && loaded.ground.height(place) > lowest;
            if self.ground(place)?.is_some_and(has_land) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn ground(&mut self, place: LonLat) -> Result<Option<&Loaded>, FileError> {
        let bucket = Bucket::containing(place);
        let known = match self.grids.iter().rposition(|&(known, _)| known == bucket) {
            Some(known) => known,
            None => {
                let path = self.folders.iter().find_map(|folder| grid::find(folder, bucket));
                self.grids.push((bucket, path.map(|path| Loaded::read(&path)).transpose()?.flatten()));
                self.grids.len() - 1
            }
        };
        Ok(self.grids[known].1.as_ref())
    }
}

fn wrapped(LonLat { lon, lat }: LonLat) -> LonLat {
    LonLat::new(if (-180.0..180.0).contains(&lon) { lon } else { wrap_lon(lon, -1e-9) }, lat)
}
