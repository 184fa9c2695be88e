//! The height and slope of the ground along a tile's sides.

use serde::{Deserialize, Serialize};
use tg_core::lattice::UNITS_PER_DEGREE;

use crate::geometry::{Along, Offset, Perimeter, lerp};
use crate::heights::Elevation;

/// Metres to each side over which a slope is measured: about what a vertex's triangles span.
const SLOPE_RADIUS: f64 = 150.0;

/// The height, the rise per metre to the east, and that to the north.
pub(super) type Sample = [f64; 3];

/// Samples at equal steps around the perimeter. They coincide with the grid's samples.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Profile(Vec<[f32; 3]>);

impl Profile {
    pub(super) fn new(perimeter: &Perimeter, elevation: &Elevation) -> Option<Self> {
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
        Some(Self(samples.collect()))
    }

    pub(super) fn at(&self, perimeter: &Perimeter, along: Along) -> Sample {
        let (scaled, count) = (along.0 * self.0.len() as i64, self.0.len());
        let (index, fraction) =
            ((scaled / perimeter.length()) as usize, (scaled % perimeter.length()) as f64 / perimeter.length() as f64);
        [0, 1, 2].map(|part| lerp(self.0[index][part].into(), self.0[(index + 1) % count][part].into(), fraction))
    }
}
