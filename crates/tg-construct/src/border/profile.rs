//! The height and slope of the ground along a tile's sides.

use serde::{Deserialize, Serialize};
use tg_core::lattice::{Point, UNITS_PER_DEGREE};

use crate::geometry::{Along, Offset, Perimeter, lerp};
use crate::heights::Elevation;

/// Metres to each side over which a slope is measured: about what a vertex's triangles span.
const SLOPE_RADIUS: f64 = 150.0;

/// The height, the rise per metre to the east, and that to the north.
pub(super) type Sample = [f64; 3];

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Profile {
    /// At equal steps around the perimeter. They coincide with the grid's samples.
    samples: Vec<[f32; 3]>,
    /// The heights of the tile's vertices at cliffs, which drop between two samples. Sorted.
    at_cliffs: Vec<(Along, f32)>,
}

impl Profile {
    pub(super) fn new(perimeter: &Perimeter, elevation: &Elevation, vertices: &[Point]) -> Option<Self> {
        let (grid, scale, [low, high]) = (elevation.grid()?, perimeter.scale(), perimeter.bucket.corners());
        let lengths = [grid.columns().step, grid.rows().step, 450];
        let arc_seconds = (1..=30).rev().find(|step| lengths.iter().all(|length| length % step == 0)).unwrap_or(1);
        let fine_steps = elevation.fine().into_iter().flat_map(|fine| fine.axes()).map(|axis| axis.step());
        let parts = fine_steps.map(|step| (f64::from(arc_seconds) / step - 0.01).ceil() as i64).max().unwrap_or(1);
        let count = parts * (perimeter.length() * 3600 / UNITS_PER_DEGREE / i64::from(arc_seconds));
        let samples = (0..count).map(|index| {
            let point = perimeter.point(Along((2 * index * perimeter.length() + count) / (2 * count)));
            let slope = |east: f64, north: f64| {
                let [behind, ahead] = [-SLOPE_RADIUS, SLOPE_RADIUS]
                    .map(|metres| scale.moved(point, Offset(east * metres, north * metres)).clamped(low, high));
                (elevation.height(ahead) - elevation.height(behind)) / scale.distance(behind, ahead)
            };
            [elevation.data_height(point), slope(1.0, 0.0), slope(0.0, 1.0)].map(|value| value as f32)
        });
        let at_cliff = |&point: &Point| {
            let along = perimeter.along(point)?;
            elevation.cliffs()?.reaches(point).then(|| (along, elevation.data_height(point) as f32))
        };
        let mut at_cliffs: Vec<_> = vertices.iter().filter_map(at_cliff).collect();
        at_cliffs.sort_by_key(|&(along, _)| along);
        Some(Self { samples: samples.collect(), at_cliffs })
    }

    pub(super) fn at(&self, perimeter: &Perimeter, along: Along) -> Sample {
        // Places are counted in a unit that both a grid step and the step between samples are a whole number of.
        let (count, step) = (self.samples.len(), perimeter.length());
        let (place, start) = (along.0 * count as i64, along.0 * count as i64 / step * step);
        let [before, after] = [0, 1].map(|next| self.samples[((start / step) as usize + next) % count].map(f64::from));
        let [_, east, north] =
            [0, 1, 2].map(|part| lerp(before[part], after[part], (place - start) as f64 / step as f64));
        let (behind, ahead) = self.at_cliffs.split_at(self.at_cliffs.partition_point(|&(other, _)| other <= along));
        let knot = |&(along, height): &(Along, f32)| (along.0 * count as i64, f64::from(height));
        let low = behind.last().map(knot).filter(|knot| knot.0 >= start).unwrap_or((start, before[0]));
        let high = ahead.first().map(knot).filter(|knot| knot.0 < start + step).unwrap_or((start + step, after[0]));
        [lerp(low.1, high.1, (place - low.0) as f64 / (high.0 - low.0) as f64), east, north]
    }
}
