//! The terrain on a coarse grid, without its noise and its steep slopes.

use geo::Vector2DOps;
use tg_core::FileError;
use tg_core::geodesy::{LonLat, wrap_lon};

use super::Stations;
use crate::elevation::dem::Dem;
use crate::geometry::{Measured, Projection, Xy};

/// Heights are clamped to this many metres from the airport's level, so that a mountain beside it counts for little.
const MAX_DEVIATION: f64 = 100.0;

/// A slope may pass its limit by this much, so that the smoothing comes to an end.
const SLACK: f64 = 1e-5;

/// The smoothing needs far fewer sweeps, unless the limit is close to 0.
const MOST_SWEEPS: usize = 1000;

pub(super) struct Samples {
    columns: usize,
    /// Row by row.
    points: Vec<Xy>,
    heights: Vec<f64>,
    /// The mean height of the terrain under the airport.
    level: f64,
}

impl Samples {
    pub(super) fn take(
        [x, y]: &[Stations; 2],
        level: f64,
        tilt: Xy,
        projection: &Projection,
        dem: &mut Dem,
    ) -> Result<Self, FileError> {
        let row = |row| (0..=x.cells).map(move |column| Xy { x: x.at(column), y: y.at(row) });
        let points: Vec<_> = (0..=y.cells).flat_map(row).collect();
        let cell = Xy { x: x.spacing(), y: y.spacing() };
        let above_plane = |&at: &Xy| {
            let rise = tilt.dot_product(at);
            Ok(mean_around(at, cell, level + rise, projection, dem)? - rise)
        };
        let heights = points.iter().map(above_plane).collect::<Result<_, FileError>>()?;
        Ok(Self { columns: x.cells + 1, points, heights, level })
    }

    /// Wherever two neighbours are too steep, moves the one that is farther from the airport's level.
    pub(super) fn limit_slopes(&mut self, max_slope: f64) {
        let Self { columns, ref points, ref mut heights, level } = *self;
        let neighbours = |index: usize| {
            let has_east = index % columns + 1 < columns;
            let all = [has_east.then_some(1), Some(columns), has_east.then_some(columns + 1)];
            all.into_iter().flatten().map(move |step| index + step).filter(|&other| other < points.len())
        };
        let pair = |one: usize, other: usize| (one, other, (points[one] - points[other]).length());
        let pairs: Vec<_> =
            (0..points.len()).flat_map(|one| neighbours(one).map(move |other| pair(one, other))).collect();
        for _ in 0..MOST_SWEEPS {
            let mut has_moved = false;
            for &(one, other, run) in &pairs {
                if (heights[one] - heights[other]).abs() > (max_slope + SLACK) * run {
                    let is_one_farther = (heights[one] - level).abs() > (heights[other] - level).abs();
                    let (moved, kept) = if is_one_farther { (one, other) } else { (other, one) };
                    heights[moved] = heights[kept] + (max_slope * run).copysign(heights[moved] - heights[kept]);
                    has_moved = true;
                }
            }
            if !has_moved {
                break;
            }
        }
    }

    pub(super) fn into_points(self) -> impl Iterator<Item = (Xy, f64)> {
        self.points.into_iter().zip(self.heights)
    }
}

/// The mean of 11 by 11 heights over a cell centred on `at`.
fn mean_around(at: Xy, cell: Xy, level: f64, projection: &Projection, dem: &mut Dem) -> Result<f64, FileError> {
    // Over one cell the projection is nearly linear, which saves nearly all the trigonometry.
    let centre = projection.place(at);
    let [across, up] = [Xy { y: 0.0, ..cell }, Xy { x: 0.0, ..cell }].map(|side| {
        let place = projection.place(at + side / 10.0);
        Xy { x: wrap_lon(place.lon, centre.lon) - centre.lon, y: place.lat - centre.lat }
    });
    let mut sum = 0.0;
    for column in -5..=5 {
        for row in -5..=5 {
            let degrees = across * f64::from(column) + up * f64::from(row);
            let height = dem.height(LonLat::new(centre.lon + degrees.x, centre.lat + degrees.y))?;
            sum += height.clamp(level - MAX_DEVIATION, level + MAX_DEVIATION);
        }
    }
    Ok(sum / 121.0)
}
