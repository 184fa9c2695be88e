//! Choosing a site's surface: level, sloping as an altiport does, or fitted within the slope limit.

use std::fmt;

use tg_core::FileError;

use super::dem::Dem;
use super::profile::{self, RunwayProfile};
use super::surface::Surface;
use crate::apt_dat::airport::Airport;
use crate::geometry::{Projection, Xy};
use crate::layout::PlanMesh;
use crate::layout::patches::Strip;
use crate::settings::{Overrides, Settings};

/// A runway that the slope limit puts more metres than this off the ground is worth a warning.
const NOTABLE_LIFT: f64 = 10.0;

/// However steeply a runway may climb, it slopes no more than this from side to side.
const MAX_CROSS_SLOPE: f64 = 0.03;

/// What the user should know about a site's heights.
#[derive(Clone, Copy)]
pub(crate) enum Remark {
    Lifted { metres: f64, max_slope: f64, ground_slope: f64 },
    Stated { metres: f64 },
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Lifted { metres, max_slope, ground_slope } => write!(
                formatter,
                "the slope limit of {max_slope} puts a runway up to {metres:.0} m off the ground, whose slope is \
                 {ground_slope:.2}; if it is an altiport, raise its max-slope"
            ),
            Self::Stated { metres } => write!(
                formatter,
                "the elevation data has sea or voids under it, so it lies at its stated elevation of {metres:.0} m"
            ),
        }
    }
}

/// How a site is graded. Its largest airport decides.
pub(crate) struct Grading<'a> {
    airports: &'a [&'a Airport],
    projection: &'a Projection,
    overrides: Overrides,
    max_slope: f64,
    keeps_altiport: bool,
    /// The height of a site that is level throughout.
    level: Option<f64>,
    /// Whether the data says nothing about the ground under its runways.
    is_blank: bool,
}

impl<'a> Grading<'a> {
    /// `airports` come largest first, and `overrides` are those of the first.
    pub(crate) fn new(
        airports: &'a [&'a Airport],
        overrides: Overrides,
        settings: &Settings,
        projection: &'a Projection,
        dem: &mut Dem,
    ) -> Result<Self, FileError> {
        let largest = airports[0];
        let runways = largest.runways.iter().flat_map(|runway| profile::stations(Strip::new(runway, projection)));
        let mut places: Vec<_> = runways.map(|at| projection.place(at)).collect();
        if places.is_empty() {
            places = largest.landmarks();
        }
        let is_blank = dem.is_blank(&places)?;
        let level = if is_blank {
            Some(dem.stated())
        } else if overrides.is_flat.unwrap_or(largest.is_flat) {
            Some(places.iter().map(|&place| dem.height(place)).sum::<Result<f64, _>>()? / places.len() as f64)
        } else {
            None
        };
        let max_slope = overrides.max_slope.unwrap_or(settings.max_slope);
        let keeps_altiport = settings.keeps_altiports && overrides.max_slope.is_none();
        Ok(Self { airports, projection, overrides, max_slope, keeps_altiport, level, is_blank })
    }

    pub(crate) fn is_level(&self) -> bool {
        self.level.is_some()
    }

    /// The surface over `vertices` and `lights`. The level of the airport is taken from `vertices`.
    pub(crate) fn surface(
        &self,
        vertices: &[Xy],
        lights: impl Iterator<Item = Xy>,
        plan: &PlanMesh,
        dem: &mut Dem,
    ) -> Result<(Surface, Option<Remark>), FileError> {
        let (mut surface, remark) = match self.level {
            Some(metres) => (Surface::level(metres), self.is_blank.then_some(Remark::Stated { metres })),
            None => self.fit(vertices, lights, plan, dem)?,
        };
        let Some(height) = self.overrides.height else { return Ok((surface, remark)) };
        surface.raise(height - surface.height(Xy::zero()));
        Ok((surface, None))
    }

    fn fit(
        &self,
        vertices: &[Xy],
        lights: impl Iterator<Item = Xy>,
        plan: &PlanMesh,
        dem: &mut Dem,
    ) -> Result<(Surface, Option<Remark>), FileError> {
        let &Self { airports, projection, max_slope, .. } = self;
        let runways = airports.iter().flat_map(|airport| &airport.runways);
        let mut strips: Vec<_> = runways.map(|runway| Strip::new(runway, projection)).collect();
        let limits = self.limits(&strips);
        strips.sort_by(|one, other| other.length.total_cmp(&one.length));
        let profiles =
            strips.iter().map(|&strip| RunwayProfile::of(strip, projection, dem)).collect::<Result<Vec<_>, _>>()?;
        let longest = profiles.first().and_then(Option::as_ref).filter(|_| self.keeps_altiport);
        let tilt = longest.and_then(|profile| profile.altiport_gradient(max_slope)).unwrap_or_default();

        let mut surface = Surface::fit(vertices, lights, tilt, projection, dem, max_slope)?;
        surface.limit_grades(limits, plan, max_slope);
        let limited =
            profiles.iter().flatten().filter(|profile| profile.slope().abs() > max_slope && tilt == Xy::zero());
        let lifts = limited.map(|profile| (profile.lift(|at| surface.height(at)), profile.slope().abs()));
        let worst = lifts.max_by(|one, other| one.0.total_cmp(&other.0)).filter(|&(metres, _)| metres > NOTABLE_LIFT);
        Ok((surface, worst.map(|(metres, ground_slope)| Remark::Lifted { metres, max_slope, ground_slope })))
    }

    /// Rectangles, each with the share of the slope limit that holds from its first corner towards its last.
    fn limits(&self, strips: &[Strip]) -> Vec<([Xy; 4], f64)> {
        let turned = |[a, b, c, d]: [Xy; 4]| [b, c, d, a];
        let runways = strips.iter().map(|strip| strip.grown(0.0, 0.0));
        let helipads = self.airports.iter().flat_map(|airport| &airport.helipads);
        let helipads = helipads.map(|helipad| self.projection.corners(helipad.rectangle));
        let along = runways.clone().chain(helipads.flat_map(|corners| [corners, turned(corners)]));
        let across = runways.filter(|_| self.max_slope > MAX_CROSS_SLOPE).map(turned);
        along
            .map(|corners| (corners, 1.0))
            .chain(across.map(|corners| (corners, MAX_CROSS_SLOPE / self.max_slope)))
            .collect()
    }
}
