//! The elevation data along a runway's centre line.

use tg_core::FileError;

use super::dem::Dem;
use crate::geometry::{Axis, Projection, Xy};
use crate::layout::patches::Strip;

const STEPS: u32 = 20;

/// No runway is steeper, as rise over run. The steepest in use have about 0.2.
const STEEPEST_RUNWAY: f64 = 0.25;

/// An even slope strays from a straight line by less than this share of its rise. A cliff under a runway strays more.
const MAX_UNEVENNESS: f64 = 0.1;

/// Metres off the ground at which the ends of a runway that keeps to the limit show that it is an altiport.
const ALTIPORT_LIFT: f64 = 5.0;

pub(super) struct RunwayProfile {
    axis: Axis,
    length: f64,
    /// At equal steps, from one end to the other.
    heights: Vec<f64>,
}

/// Points at equal steps along a runway.
pub(super) fn stations(Strip { axis, length, .. }: Strip) -> impl Iterator<Item = Xy> + use<> {
    (0..=STEPS).map(move |step| axis.at(length * f64::from(step) / f64::from(STEPS), 0.0))
}

impl RunwayProfile {
    /// `None` unless the data has land under all of the runway.
    pub(super) fn of(strip: Strip, projection: &Projection, dem: &mut Dem) -> Result<Option<Self>, FileError> {
        let heights = stations(strip).map(|at| dem.land(projection.place(at))).collect::<Result<Option<_>, _>>()?;
        Ok(heights.map(|heights| Self { axis: strip.axis, length: strip.length, heights }))
    }

    /// Each height, with its distance past the middle of the runway.
    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..)
            .zip(&self.heights)
            .map(|(step, &height)| ((f64::from(step) / f64::from(STEPS) - 0.5) * self.length, height))
    }

    /// The rise over run of the straight line that fits best.
    pub(super) fn slope(&self) -> f64 {
        self.points().map(|(run, height)| run * height).sum::<f64>()
            / self.points().map(|(run, _)| run * run).sum::<f64>()
    }

    /// The gradient along the runway, if the ground climbs evenly and far more steeply than `max_slope`.
    pub(super) fn altiport_gradient(&self, max_slope: f64) -> Option<Xy> {
        let (slope, count) = (self.slope(), self.heights.len() as f64);
        let mean = self.heights.iter().sum::<f64>() / count;
        let squares = self.points().map(|(run, height)| height - mean - slope * run).map(|stray| stray * stray);
        let is_even = (squares.sum::<f64>() / count).sqrt() < MAX_UNEVENNESS * slope.abs() * self.length;
        let is_steep = (slope.abs() - max_slope) * self.length / 2.0 > ALTIPORT_LIFT;
        (is_even && is_steep && slope.abs() <= STEEPEST_RUNWAY).then_some(self.axis.ahead * slope)
    }

    /// The most metres by which `height` lies above or below the ground.
    pub(super) fn lift(&self, height: impl Fn(Xy) -> f64) -> f64 {
        let lifts = self.points().map(|(run, ground)| height(self.axis.at(run + self.length / 2.0, 0.0)) - ground);
        lifts.map(f64::abs).fold(0.0, f64::max)
    }
}
