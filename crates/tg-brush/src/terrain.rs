//! The triangles of a surface.

use tg_core::fit::Sample;
use tg_core::report::Reporter;

use crate::game::Profile;
use crate::geometry::{Bounds, Point, dot, minus, normal};
use crate::heights::{Heights, vertex};
use crate::textures::TextureNames;
use crate::{Error, Settings, decimate};

/// Three vertices, anticlockwise with H to the right and V up.
pub(crate) type Triangle = [Sample; 3];

/// A surface that is ready to be written as a map or as a picture.
#[derive(Debug)]
pub struct Terrain {
    pub(crate) settings: Settings,
    pub(crate) profile: &'static Profile,
    pub(crate) textures: TextureNames,
    pub(crate) heights: Heights,
    pub(crate) triangles: Vec<Triangle>,
}

impl Terrain {
    /// Checks `settings` and makes their surface. Settings that have no effect earn a warning.
    pub fn new(settings: &Settings, reporter: &dyn Reporter) -> Result<Self, Error> {
        let profile = settings.game.profile()?;
        let mut settings = settings.in_effect(profile, reporter)?;
        let textures = settings.textures.entry(settings.game).or_default().names(profile)?;
        let heights = Heights::new(&settings)?;
        let triangles =
            if settings.decimate > 0.0 { decimate::triangles(&heights, &settings)? } else { regular(heights.cells()) };
        Ok(Self { settings, profile, textures, heights, triangles })
    }

    pub(crate) fn corners(&self, triangle: Triangle) -> [Point; 3] {
        triangle.map(|vertex| self.heights.point(vertex))
    }

    pub(crate) fn is_steep(&self, corners: [Point; 3]) -> bool {
        // A slope of exactly the angle must not tip over it by rounding.
        const SLACK_DEGREES: f64 = 1e-9;
        let [h, v, facing] = normal(corners);
        let limit = self.settings.steep_angle;
        limit > 0.0 && libm::atan2((h * h + v * v).sqrt(), facing).to_degrees() > limit + SLACK_DEGREES
    }

    /// A rise that no triangle passes within the H and V of `area`, and close to the highest that one reaches.
    pub(crate) fn rise_within(&self, mut area: Bounds) -> i32 {
        (area.min[2], area.max[2]) = (i32::MIN, i32::MAX);
        let highest = |&triangle: &Triangle| {
            let corners = self.corners(triangle);
            let bounds = Bounds::around(corners).filter(|bounds| bounds.meets(area))?;
            let slope = normal(corners);
            let uphill = |axis: usize| if slope[axis] < 0.0 { area.max[axis] } else { area.min[axis] };
            let offset = minus([uphill(0), uphill(1), 0], corners[0]).map(f64::from);
            Some(bounds.max[2].min((-dot(slope, offset) / slope[2]).ceil() as i32))
        };
        self.triangles.iter().filter_map(highest).max().unwrap_or(0)
    }
}

/// The edges of a triangle, each with the corner opposite.
pub(crate) fn edges([a, b, c]: Triangle) -> [Triangle; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Two triangles to a cell, with the cuts alternating like a chequerboard.
fn regular([across, up]: [usize; 2]) -> Vec<Triangle> {
    let halves = |(i, j): (usize, usize)| {
        let [a, b, c, d] = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
        if (i + j) % 2 == 1 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    (0..across).flat_map(|i| (0..up).map(move |j| (i, j))).flat_map(halves).collect()
}
