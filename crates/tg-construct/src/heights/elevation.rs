//! The elevation data of one tile: its grid, and the cliff lines across which it is not interpolated.

use rustc_hash::FxHashMap;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::grid::{Axis, FineGrid, Grid, Ground};
use tg_core::lattice::Point;
use tg_core::{FileError, polygon};

use super::banks::TileBanks;
use crate::geometry::{lerp, twice_area};
use crate::input::Inputs;

/// A column and a row of the grid.
type Cell = [u32; 2];

/// Without a grid, all heights are 0.
pub(crate) struct Elevation {
    ground: Option<Ground>,
    cliffs: FxHashMap<Cell, Vec<[Point; 2]>>,
    pub(crate) banks: TileBanks,
}

impl Elevation {
    pub(crate) fn read(bucket: Bucket, inputs: &Inputs) -> Result<Self, FileError> {
        let banks = TileBanks::read(bucket, &inputs.banks)?;
        let mut elevation = Self { ground: None, cliffs: FxHashMap::default(), banks };
        let Some(path) = &inputs.grid else { return Ok(elevation) };
        let grid = Grid::read(path)?;
        let holds = |axis: Axis, degrees: f64| (axis.degrees(0)..=axis.degrees(axis.count - 1)).contains(&degrees);
        if !(holds(grid.columns(), bucket.centre().lon) && holds(grid.rows(), bucket.centre().lat)) {
            return Err(FileError::invalid(path, format!("the grid does not lie in tile {bucket}")));
        }
        let [low, high] = bucket.corners();
        let in_tile = |place| Point::nearest(place).clamped(low, high);
        for path in &inputs.cliffs {
            for line in polygon::read(path)?.iter().flat_map(|polygon| &polygon.rings) {
                for pair in line.points.windows(2) {
                    elevation.add_cliff(&grid, [in_tile(pair[0].place), in_tile(pair[1].place)]);
                }
            }
        }
        Ok(Self { ground: Ground::with_fine(grid, path)?, ..elevation })
    }

    fn add_cliff(&mut self, grid: &Grid, ends: [Point; 2]) {
        let [one, other] = ends.map(|end| cell_of(grid, end));
        for column in one[0].min(other[0])..=one[0].max(other[0]) {
            for row in one[1].min(other[1])..=one[1].max(other[1]) {
                self.cliffs.entry([column, row]).or_default().push(ends);
            }
        }
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.ground.as_ref().map(Ground::grid)
    }

    /// The fine grid, if the heights come from one.
    pub(crate) fn fine(&self) -> Option<&FineGrid> {
        self.ground.as_ref()?.fine()
    }

    /// The ground, with the banks around airports.
    pub(crate) fn height(&self, point: Point) -> f64 {
        self.banks.height(point, self.data_height(point))
    }

    /// The ground as the data has it.
    pub(crate) fn data_height(&self, point: Point) -> f64 {
        let Some(ground) = &self.ground else { return 0.0 };
        let beside_cliff = if self.cliffs.is_empty() { None } else { self.height_beside_cliff(ground, point) };
        beside_cliff.unwrap_or_else(|| ground.height(point.lon_lat()))
    }

    /// Interpolates between the cell's corners on the point's own side of every cliff. `None` if those are all or none.
    fn height_beside_cliff(&self, ground: &Ground, point: Point) -> Option<f64> {
        let (grid, cell) = (ground.grid(), cell_of(ground.grid(), point));
        let cliffs = self.cliffs.get(&cell)?;
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[east, north]| {
            Point::nearest(LonLat::new(grid.columns().degrees(cell[0] + east), grid.rows().degrees(cell[1] + north)))
        });
        let separates = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
            twice_area([a, b, c]).signum() * twice_area([a, b, d]).signum() < 0
        };
        let is_on_own_side = |&corner: &Point| {
            !cliffs.iter().any(|&cliff| separates(cliff, [point, corner]) && separates([point, corner], cliff))
        };
        let height = |corner: Point| ground.height(corner.lon_lat());
        match corners.into_iter().filter(is_on_own_side).collect::<Vec<_>>()[..] {
            [a] => Some(height(a)),
            [a, b] => {
                let dot = |to: Point| ((b.x - a.x) * (to.x - a.x) + (b.y - a.y) * (to.y - a.y)) as f64;
                Some(lerp(height(a), height(b), dot(point) / dot(b)))
            }
            [a, b, c] => {
                let share = |corner, one, other| height(corner) * twice_area([point, one, other]) as f64;
                Some((share(a, b, c) + share(b, c, a) + share(c, a, b)) / twice_area([a, b, c]) as f64)
            }
            _ => None,
        }
    }
}

fn cell_of(grid: &Grid, point: Point) -> Cell {
    let place = point.lon_lat();
    [(grid.columns(), place.lon), (grid.rows(), place.lat)].map(|(axis, degrees)| {
        (((degrees - axis.degrees(0)) * 3600.0 / f64::from(axis.step)) as u32).min(axis.count - 2)
    })
}
